"""The browsers that are paired. Each holds a token, of which only the hash is stored."""

import contextlib
import hashlib
import secrets
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from pydantic import BaseModel

from maxd.common.files import write_atomically
from maxd.common.versioned import DamagedFile, read_versioned
from maxd.errors import MaxdError
from maxd.page.refusal import Refusal

FILE, FORMAT = "browsers.json", 1
MOST_BROWSERS, LONGEST_NAME = 50, 60
DAY = 86400
TRIES_A_DAY = 10


class Browser(BaseModel):
    id: str
    token_hash: str
    name: str
    paired: float
    seen: float
    """To the day, which spares the disk."""


class Stored(BaseModel):
    format: int = FORMAT
    browsers: list[Browser] = []
    tries: list[float] = []
    """When a code or the button was asked for, and nobody was paired by it. The server forgets all else when idle."""


def hash_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Browsers:
    """A change that cannot be saved raises, and lets nobody in."""

    def __init__(self, folder: Path, now: Callable[[], float] = time.time) -> None:
        self._file, self._now = folder / FILE, now
        self.on_change: Callable[[], None] = lambda: None
        try:
            self._stored = read_versioned(self._file, Stored, "format", FORMAT) or Stored()
        except DamagedFile:  # every browser has to pair again
            self._stored = Stored()

    @property
    def all(self) -> list[Browser]:
        return self._stored.browsers

    def holder_of(self, token: str) -> Browser | None:
        wanted = hash_of(token)
        browser = next((each for each in self.all if secrets.compare_digest(each.token_hash, wanted)), None)
        if browser and abs(self._now() - browser.seen) > DAY:
            browser.seen = self._now()
            with contextlib.suppress(MaxdError):
                self._save(self._stored)
        return browser

    def add(self, name: str, successful_try: float | None = None) -> str:
        """Returns its token. Beyond the limit, the browser goes that has been away longest."""
        token, name = secrets.token_urlsafe(32), "".join(filter(str.isprintable, name))[:LONGEST_NAME]
        new = Browser(
            id=secrets.token_hex(8), token_hash=hash_of(token), name=name, paired=self._now(), seen=self._now()
        )
        others = sorted(self.all, key=lambda browser: browser.seen)[1 - MOST_BROWSERS :]
        self._save(Stored(browsers=[*others, new], tries=[at for at in self._stored.tries if at != successful_try]))
        return token

    def remove(self, id: str) -> None:
        """It is out at once, even if that cannot be saved."""
        self._stored.browsers = [browser for browser in self.all if browser.id != id]
        self.on_change()
        self._save(self._stored)

    def check_may_try(self) -> None:
        if len(self._recent_tries()) >= TRIES_A_DAY:
            raise Refusal("too_many_tries", HTTPStatus.TOO_MANY_REQUESTS)

    def count_try(self) -> float:
        self.check_may_try()
        self._save(Stored(browsers=self.all, tries=[*self._recent_tries(), now := self._now()]))
        return now

    def _recent_tries(self) -> list[float]:
        return [at for at in self._stored.tries if abs(self._now() - at) < DAY]

    def _save(self, stored: Stored) -> None:
        try:
            write_atomically(self._file, stored.model_dump_json().encode())
        except OSError as error:
            raise MaxdError(f"the list of browsers cannot be saved: {error.strerror}") from None
        self._stored = stored
        self.on_change()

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
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Browser(BaseModel):
    id: str
    token_hash: str
    name: str
    paired: float
    seen: float
    """To the day, which spares the disk."""
    is_on_the_device: bool = False
    """Any other browser's token is refused there, in case an agent has got hold of it."""


class Stored(BaseModel):
    format: int = FORMAT
    browsers: list[Browser] = []
    tries: list[float] = []
    """When a code or the button was asked for, and nobody was paired by it. The server forgets all else when idle."""
    boot: str = ""
    """The tries count for this boot alone. So an owner whom a stranger has locked out can pull the plug."""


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
        if self._stored.boot != (boot := BOOT_ID.read_text().strip()):
            self._stored.tries, self._stored.boot = [], boot

    @property
    def all(self) -> list[Browser]:
        return self._stored.browsers

    def holder_of(self, token: str) -> Browser | None:
        wanted = hash_of(token)
        browser = next((each for each in self.all if secrets.compare_digest(each.token_hash, wanted)), None)
        if browser and abs(self._now() - browser.seen) > DAY:
            browser.seen = self._now()
            with contextlib.suppress(MaxdError):
                self._save()
        return browser

    def add(self, name: str, successful_try: float | None = None, *, is_on_the_device: bool = False) -> str:
        """Returns its token. Beyond the limit, the browser goes that has been away longest."""
        token, name = secrets.token_urlsafe(32), "".join(filter(str.isprintable, name))[:LONGEST_NAME]
        new = Browser(
            id=secrets.token_hex(8), token_hash=hash_of(token), name=name, paired=self._now(), seen=self._now()
        )
        new.is_on_the_device = is_on_the_device
        others = sorted(self.all, key=lambda browser: browser.seen)[1 - MOST_BROWSERS :]
        self._save(browsers=[*others, new], tries=[at for at in self._stored.tries if at != successful_try])
        return token

    def remove(self, id: str) -> None:
        """It is out at once, even if that cannot be saved."""
        self._stored.browsers = [browser for browser in self.all if browser.id != id]
        self.on_change()
        self._save()

    def check_may_try(self) -> None:
        if len(self._recent_tries()) >= TRIES_A_DAY:
            raise Refusal("too_many_tries", HTTPStatus.TOO_MANY_REQUESTS)

    def count_try(self) -> float:
        self.check_may_try()
        self._save(tries=[*self._recent_tries(), now := self._now()])
        return now

    def _recent_tries(self) -> list[float]:
        return [at for at in self._stored.tries if abs(self._now() - at) < DAY]

    def _save(self, **changes: object) -> None:
        stored = self._stored.model_copy(update=changes)
        try:
            write_atomically(self._file, stored.model_dump_json().encode())
        except OSError as error:
            raise MaxdError(f"the list of browsers cannot be saved: {error.strerror}") from None
        self._stored = stored
        self.on_change()

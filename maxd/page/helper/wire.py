"""One line of JSON comes in. Lines of progress go out, and then one with the outcome."""

import contextlib
import json
import re
import select
import socket
import time
from collections.abc import Iterable, Iterator
from typing import Any

from maxd.errors import MaxdError

LONGEST_REQUEST, PATIENCE = 1 << 16, 10  # bytes, seconds
PROGRESS_SECONDS = 0.25
ADDRESS = re.compile(r"(?P<scheme>https?://)(?P<account>\S*@)?(?P<place>[^\s?#]*)(?P<query>[?#]\S*)?", re.IGNORECASE)
HIDDEN = "\N{HORIZONTAL ELLIPSIS}"


class Wire:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        connection.settimeout(PATIENCE)

    def request(self) -> bytes:
        with self._connection.makefile("rb") as file:
            return file.readline(LONGEST_REQUEST)

    def send(self, **message: Any) -> None:
        """A change that has begun is finished, even if nobody listens any more."""
        with contextlib.suppress(OSError):
            self._connection.sendall(json.dumps(self._without_secrets(message)).encode() + b"\n")

    def check_still_wanted(self) -> None:
        """The page gives up by closing its side."""
        if select.select([self._connection], [], [], 0)[0]:
            raise MaxdError("it was cancelled, so the set-up is as it was")

    def track[Item](
        self, items: Iterable[Item], /, *, description: str, total: float | None, phrase: str
    ) -> Iterator[Item]:
        told = -PROGRESS_SECONDS
        for done, item in enumerate(items):
            if time.monotonic() - told >= PROGRESS_SECONDS:
                told = time.monotonic()
                self.check_still_wanted()
                self.send(stage="training", phrase=phrase, step=description, done=done, total=total)
            yield item

    def _without_secrets(self, value: Any) -> Any:
        """No message has a key. But an address, which an error may quote, can have a password or a token in it."""
        if isinstance(value, dict):
            return {key: self._without_secrets(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self._without_secrets, value))
        return ADDRESS.sub(_without_password, value) if isinstance(value, str) else value


def _without_password(address: re.Match[str]) -> str:
    account, query = (address[part] or "" for part in ("account", "query"))
    return f"{address['scheme']}{account and HIDDEN + '@'}{address['place']}{query and query[0] + HIDDEN}"

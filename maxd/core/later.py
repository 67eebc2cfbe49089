"""Work that nobody waits for, kept from coming between an agent's request and its next call."""

import asyncio
import contextlib
from collections.abc import Callable

DELAY = 0.005


class Later:
    """Runs each piece of work a moment after it was given, in order."""

    def __init__(self) -> None:
        self._due: list[Callable[[], object]] = []

    def do(self, work: Callable[[], object]) -> None:
        if not self._due:
            asyncio.get_running_loop().call_later(DELAY, self.flush)
        self._due.append(work)

    def flush(self) -> None:
        due, self._due = self._due, []
        with contextlib.ExitStack() as stack:  # a log that cannot be written must not cost a deadline its timer
            for work in reversed(due):
                stack.callback(work)

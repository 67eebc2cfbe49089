"""A part that is missing or fails is one line in the log, and is tried again while the others carry on."""

import asyncio
import errno
from collections.abc import Awaitable, Callable

import structlog

log = structlog.get_logger()

FIRST_RETRY, LAST_RETRY = 0.25, 4.0
FAILURES = (OSError, ValueError)  # gpiod and pyusb raise the second for a line or a library that is not there


class Trouble:
    def __init__(self, part: str) -> None:
        self._part, self._reason, self._pause = part, "", FIRST_RETRY

    def report(self, reason: str) -> None:
        if reason != self._reason:
            log.warning("panel_fault", part=self._part, reason=reason)
        self._reason = reason

    def clear(self) -> None:
        if self._reason:
            log.info("panel_ok", part=self._part)
        self._reason, self._pause = "", FIRST_RETRY

    async def persist(self, work: Callable[[], Awaitable[None]]) -> None:
        """Runs `work` again whenever it fails. It calls `clear` once its device works."""
        while True:
            try:
                await work()
            except FAILURES as error:
                self.report(explain(error))
            await asyncio.sleep(self._pause)
            self._pause = min(LAST_RETRY, self._pause * 2)


def explain(error: Exception) -> str:
    denied = isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EPERM)
    return f"{error}: install maxd's udev rules, and run in the group maxd_panel" if denied else str(error)

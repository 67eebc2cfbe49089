"""Timers on disk. The file holds lengths and times, and nothing that was said."""

import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from maxd.sdk import DamagedFile, printable, read_versioned, write_atomically

log = logging.getLogger(__name__)

FORMAT = 1


@dataclass(eq=False)
class Timer:
    length: float
    due: float
    """By the monotonic clock: a board with no clock of its own has its time set while it runs."""

    @property
    def left(self) -> float:
        return self.due - time.monotonic()


class Entry(BaseModel):
    length: FiniteFloat
    rings_at: FiniteFloat


class File(BaseModel):
    format: int
    timers: list[Entry]


def load(path: Path) -> list[Timer]:
    try:
        file = read_versioned(path, File, "format", FORMAT)
    except DamagedFile:
        try:
            fate = f"it is kept as {path.replace(path.with_suffix('.damaged')).name}"
        except OSError as error:
            fate = f"it cannot be set aside ({error.strerror})"
        log.error("%s", printable(f"{path} is damaged, so its timers will not ring: {fate}"))
        return []
    entries = file.timers if file else []
    # A clock that starts in the past must not make a timer longer than it ever was.
    return [Timer(e.length, time.monotonic() + min(e.length, e.rings_at - time.time())) for e in entries]


def save(path: Path, timers: Iterable[Timer]) -> None:
    """A full disk must not keep a timer from ringing, so failure is only logged."""
    entries = [Entry(length=timer.length, rings_at=time.time() + timer.left) for timer in timers]
    try:
        write_atomically(path, File(format=FORMAT, timers=entries).model_dump_json().encode())
    except OSError as error:
        log.error("%s", printable(f"cannot write {path} ({error.strerror}): timers will not survive a restart"))

"""A small file of the daemon's that survives a power cut, and is written rarely."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import structlog
from pydantic import BaseModel

from maxd.common.files import UNAVAILABLE, write_atomically
from maxd.common.versioned import DamagedFile, read_versioned
from maxd.core.clock import Alarm, Clock
from maxd.errors import MaxdError, NotSaved

log = structlog.get_logger()


VERSION = 1
RETRY_SECONDS = 2.0


def _check_available(path: Path) -> None:
    """A partition that is missing is not a device that has stored nothing."""
    with contextlib.suppress(OSError):
        raise MaxdError(f"cannot read {path}: {path.with_name(UNAVAILABLE).read_text()}")


class StoredFile[Model: BaseModel]:
    """The owner changes its data, calls `changed`, and awaits `saved` if the change must not be lost.

    A write that fails is tried again until it succeeds. A file that could not be read is left alone: for good if it
    may be whole, as one from a later release is, and until `replace_damaged` if it is not.
    """

    def __init__(self, path: Path, model: type[Model], current: Callable[[], Model], clock: Clock) -> None:
        self._path, self._current = path, current
        self._due = Alarm(clock, self._write_soon)
        self._thread = ThreadPoolExecutor(1)  # an SD card's fsync must not hold up focus
        self._writing: asyncio.Task[bool] | None = None
        # Changes are numbered, and each of these is the latest of its kind.
        self._change = self._urgent_change = self._saved_change = 0
        self._write_problem = ""
        self.unreadable: MaxdError | None = None
        self.loaded: Model | None = None
        try:
            _check_available(path)
            self.loaded = read_versioned(path, model, "version", VERSION)
        except MaxdError as error:
            self.unreadable = error
            log.error("file_unreadable", reason=str(error))

    @property
    def damaged(self) -> bool:
        return isinstance(self.unreadable, DamagedFile)

    @property
    def problem(self) -> str:
        return str(self.unreadable or self._write_problem)

    @property
    def revision(self) -> int:
        return self._change

    def replace_damaged(self) -> None:
        if self.damaged:
            self.unreadable = None

    def changed(self, save_within: float = 0) -> None:
        """Without `save_within`, the change is urgent."""
        self._change += 1
        if save_within:
            self._due.ring_within(save_within)
        else:
            self._urgent_change = self._change
            self._write_soon()

    async def saved(self) -> None:
        """Returns once every urgent change so far is on disk, or raises `NotSaved`."""
        wanted = self._urgent_change
        while self._saved_change < wanted:
            if not (writing := self._write_soon()) or not await asyncio.shield(writing):
                raise NotSaved(f"this is in force now, but a restart would undo it, because {self.problem}")

    def close(self) -> None:
        self._due.cancel()
        if self._writing:
            self._writing.cancel()
        self._thread.shutdown()
        if self._saved_change < self._change and not self.unreadable:
            with contextlib.suppress(OSError):
                write_atomically(self._path, self._content())

    def _content(self) -> bytes:
        return self._current().model_dump_json().encode()

    def _write_soon(self) -> asyncio.Task[bool] | None:
        if self._writing:
            self._due.ring_within(RETRY_SECONDS)  # the write that is under way may lack the latest change
        elif self._saved_change < self._change and not self.unreadable:
            self._writing = asyncio.create_task(self._write())
        return self._writing

    async def _write(self) -> bool:
        change = self._change
        try:
            await asyncio.wrap_future(self._thread.submit(write_atomically, self._path, self._content()))
        except OSError as error:
            if not self._write_problem:
                log.error("file_not_saved", path=str(self._path), reason=error.strerror)
            self._write_problem = f"{self._path} cannot be saved: {error.strerror}"
            self._due.ring_within(RETRY_SECONDS)
        else:
            self._saved_change, self._write_problem = change, ""
        self._writing = None
        return not self._write_problem

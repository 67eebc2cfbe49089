"""A small file of the daemon's that survives a power cut, and is written rarely."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Generic, TypeVar

import structlog
from pydantic import BaseModel, ValidationError

from maxd.common.files import write_atomically

log = structlog.get_logger()

Model = TypeVar("Model", bound=BaseModel)


class StoredFile(Generic[Model]):
    def __init__(self, path: Path, current: Callable[[], Model]) -> None:
        self._path, self._current = path, current
        self._timer: asyncio.TimerHandle | None = None
        self._writer = ThreadPoolExecutor(1)  # in order, and an SD card's fsync does not hold up focus
        self._queued: Future[None] | None = None
        self.problem = ""

    def load(self, model: type[Model], if_damaged: str) -> Model | None:
        """None if there is no file, or if it is damaged, which sets `problem`."""
        try:
            return model.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError):
            self.problem = f"{self._path} is damaged, so {if_damaged}"
            log.error("file_damaged", reason=self.problem)
            return None

    def save_within(self, seconds: float) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(seconds, self.save)

    def save(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._queued:
            self._queued.cancel()
        self._timer, self.problem = None, ""
        self._queued = self._writer.submit(self._write, self._current().model_dump_json().encode())

    def close(self) -> None:
        if self._timer:
            self.save()
        self._writer.shutdown()

    def _write(self, data: bytes) -> None:
        try:
            write_atomically(self._path, data)
        except OSError as error:
            self.problem = f"{self._path} cannot be saved: {error.strerror}"
            log.error("file_not_saved", reason=self.problem)

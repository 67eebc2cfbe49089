"""Volume and mute, kept across restarts and power cuts."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import structlog
from pydantic import BaseModel, ValidationError

from maxd.focus.machine import DEFAULT_VOLUME
from maxd.policy.fields import Fraction
from maxd.storage import write_atomically

log = structlog.get_logger()

VOLUME_DELAY = 5.0  # a user turning a knob costs the SD card one write


class Stored(BaseModel):
    version: Literal[1]
    volume: Fraction
    muted: bool


class Settings:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "settings.json"
        self._timer: asyncio.TimerHandle | None = None
        self._writer = ThreadPoolExecutor(1)  # in order, and an SD card's fsync does not hold up focus
        self.volume, self.muted, self.problem = DEFAULT_VOLUME, False, ""
        try:
            stored = Stored.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return
        except (OSError, ValidationError):
            # The user may have muted, so that is the only safe guess.
            self.muted, self.problem = True, f"{self._path} is damaged, so the microphone is muted: run maxd unmute"
            log.error("settings_damaged", reason=self.problem)
        else:
            self.volume, self.muted = stored.volume, stored.muted

    def keep(self, volume: float, muted: bool) -> None:
        if muted != self.muted:
            self.volume, self.muted = volume, muted
            self._save()
        elif volume != self.volume:
            self.volume = volume
            self._timer = self._timer or asyncio.get_running_loop().call_later(VOLUME_DELAY, self._save)

    def flush(self) -> None:
        if self._timer:
            self._save()
        self._writer.shutdown()

    def _save(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self.problem = None, ""
        self._writer.submit(self._write, Stored(version=1, volume=self.volume, muted=self.muted))

    def _write(self, stored: Stored) -> None:
        if (stored.volume, stored.muted) != (self.volume, self.muted) and not self._timer:
            return  # a newer write is queued behind this one
        try:
            write_atomically(self._path, stored.model_dump_json().encode())
        except OSError as error:
            self.problem = f"volume and mute cannot be saved in {self._path}: {error.strerror}"
            log.error("settings_not_saved", reason=self.problem)

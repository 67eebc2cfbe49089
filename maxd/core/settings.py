"""Volume and mute, kept across restarts and power cuts."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from maxd.common.stored import StoredFile
from maxd.focus.machine import DEFAULT_VOLUME
from maxd.policy.fields import Fraction

VOLUME_DELAY = 5.0  # a user turning a knob costs the SD card one write


class Stored(BaseModel):
    version: Literal[1]
    volume: Fraction
    muted: bool


class Settings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = StoredFile(
            folder / "settings.json", lambda: Stored(version=1, volume=self.volume, muted=self.muted)
        )
        stored = self.file.load(Stored, if_damaged="the microphone is muted: run maxd unmute")
        self.volume: float = stored.volume if stored else DEFAULT_VOLUME
        # The user may have muted, so that is the only safe guess about a damaged file.
        self.muted: bool = stored.muted if stored else bool(self.problem)

    @property
    def problem(self) -> str:
        return self.file.problem

    def keep(self, volume: float, muted: bool) -> None:
        if muted != self.muted:
            self.volume, self.muted = volume, muted
            self.file.save()
        elif volume != self.volume:
            self.volume = volume
            self.file.save_within(VOLUME_DELAY)

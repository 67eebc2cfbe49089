"""Removes the device's own playback from the microphone. `canceller.py` opens with how it works."""

from maxd.hearing.echo.canceller import Canceller

__all__ = ["Canceller"]

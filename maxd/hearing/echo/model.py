"""One account of how playback becomes echo: a position in the playback, a loudspeaker and a room."""

import numpy as np

from maxd.hearing.echo import loudspeaker, room
from maxd.hearing.echo.drift import Tracker
from maxd.hearing.echo.reference import Reference
from maxd.hearing.echo.signals import BLOCK, Samples, Spectra

_FROM_MIDDLE = np.arange(-BLOCK // 2, BLOCK // 2, dtype=np.float32)
_SLOPE = (1j * room.OMEGA).astype(np.complex64)
POST = 1


class Model:
    def __init__(self, reference: Reference, path: room.Room, tracker: Tracker, position: float) -> None:
        self._reference = reference
        self.room = path
        self.tracker = tracker
        self.position = position  # in the playback, of the room's first tap as the block begins
        self._frames = np.zeros((1 + loudspeaker.CURVES, 2, room.PARTS, room.BINS), np.complex64)
        self._stereo = 0  # how many more blocks the side channel matters for
        self._stale = True
        self.proven = False

    def advance(self) -> None:
        self.position += BLOCK * (1 + self.tracker.drift)

    def move(self, position: float) -> None:
        self.position = position
        self._stale = True

    def predict(self, heard: Samples) -> Samples:
        """`heard` less the echo that was expected in it. Call `learn` next."""
        for age in reversed(range(room.PARTS if self._stale else 1)):
            self._push(self.position - age * BLOCK * (1 + self.tracker.drift))
        self._stale = False
        echoes = self.room.echo(self._played())
        echo = self.tracker.weights @ echoes
        self._effects = room.block(np.vstack([echo * _SLOPE, echo, echoes[1:]]))
        # Drift also stretches the block itself, by too little to need resampling.
        estimate = self._effects[1] + np.float32(self.tracker.drift) * _FROM_MIDDLE * self._effects[0]
        self._error = heard - estimate
        if np.abs(heard).max() > 0.99:
            # A saturated sample says only that the sound was at least that loud.
            hidden = (np.abs(heard) > 0.99) & (self._error * heard < 0)
            self._error[hidden] = 0
            self._effects[:, hidden] = 0
        return self._error

    def learn(self) -> Samples:
        """Learns from the block just predicted, and returns what is left of it."""
        spectra = room.spectrum(np.vstack([self._error, self._effects]))
        error, effects = spectra[0], spectra[1:]
        frames = self._played()
        driven = (self.tracker.weights @ frames.reshape(len(frames), -1)).reshape(frames.shape[1:])
        step = self.tracker.update(effects, error, self.room.expected(driven, error))
        self.position += float(step[0])
        self.room.weights *= 1 + step[1]
        learnt = self.room.learn(driven, error - step @ effects)
        return self._error - step @ self._effects - POST * learnt

    def sweep(self, start: int, length: int) -> Samples:
        """The echo of `length` samples of playback from `start`, less the room's faint tail."""
        taps = self.room.taps(parts=2)
        before = taps.shape[1]
        size = -(-(before + length) // 2048) * 2048
        played = loudspeaker.mid_and_side(self._reference.read(start - before, before + length))
        echo = (room.forward(played, size) * room.forward(taps[: len(played)], size)).sum(0)
        return np.fft.irfft(echo)[before : before + length] * np.float32(size * size)

    def _played(self) -> Spectra:
        return self._frames[:, : 2 if self._stereo else 1]

    def _push(self, position: float) -> None:
        whole = round(position)
        played = self._reference.read(whole - room.NOW.start, room.FRAME)
        self._stereo = room.PARTS + 1 if len(played) == 2 else max(self._stereo - 1, 0)
        frames = self._played()
        frames[:, :, 1:] = frames[:, :, :-1]
        frames[:, 1:, 0] = 0
        spectra = room.forward(loudspeaker.mid_and_side(loudspeaker.curves(played)))
        frames[:, : len(played), 0] = spectra * np.exp(_SLOPE * np.float32(position - whole))

"""One account of how playback becomes echo: a position in the playback, a loudspeaker and a room."""

import numpy as np

from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.echo import loudspeaker, room_filter
from maxd.hearing.echo.reference import Reference
from maxd.hearing.echo.signals import Spectra, backward, energy, fast_size, forward
from maxd.hearing.echo.tracker import Tracker

_FROM_MIDDLE = np.arange(-HOP // 2, HOP // 2, dtype=np.float32)
_OMEGA = np.linspace(0, np.pi, room_filter.BINS, dtype=np.float32)
_SLOPE = (1j * _OMEGA).astype(np.complex64)  # multiplying a spectrum by this differentiates
# Cut edges spread over all frequencies alike, and would pass for strong evidence that a voice is echo.
_TAPER = np.sin(np.pi / 2 * np.minimum((HOP / 2 - abs(_FROM_MIDDLE + 0.5)) / 48, 1)) ** 2
FULL_SCALE = 0.99
SETTLED = 100  # hops
ENOUGH = 0.001  # of the energy heard: 30 dB down, the echo troubles nobody, and work can be saved


class Model:
    """Each hop: `advance`, `predict` (again after a `move`), `learn`."""

    def __init__(self, reference: Reference, room: room_filter.RoomFilter, tracker: Tracker, position: float) -> None:
        self.tracker = tracker
        self.position = position  # in the playback, of the room's first tap as the hop begins; fractional
        self._reference = reference
        self._room = room
        self._frames = np.zeros((loudspeaker.TERMS, 2, room_filter.PARTS, room_filter.BINS), np.complex64)
        self._stereo = 0  # for how many more hops the side channel matters
        self._stale = True
        self._error: Floats = np.zeros(HOP, np.float32)
        self._hops = 0
        self._rested = 0
        self._paid = True  # whether the last learning halved the error

    def advance(self) -> None:
        self.position += HOP * (1 + self.tracker.drift)

    def move(self, position: float) -> None:
        self.position = position
        self.tracker.retime(within=0.2)
        self._hops = min(self._hops, SETTLED - 8)  # no rest while the timing is refined
        self._stale = True

    def predict(self, heard: Floats) -> Floats:
        """`heard` less the echo that was expected in it."""
        for age in reversed(range(room_filter.PARTS if self._stale else 1)):
            self._push(self.position - age * HOP * (1 + self.tracker.drift))
        self._stale = False
        echoes = self._room.echo(self._played())
        echo = self.tracker.weights @ echoes
        self._effects = room_filter.waveform(np.vstack([echo * _SLOPE, echo, echoes[1:]]))
        # Drift also stretches the hop itself, by too little to need resampling.
        error: Floats = heard - self._effects[1] - self.tracker.drift * _FROM_MIDDLE * self._effects[0]
        self._error = error
        self._enough = ENOUGH * energy(heard)
        if np.abs(heard).max() > FULL_SCALE:
            # A saturated sample says only that the sound was at least that loud.
            hidden = (np.abs(heard) > FULL_SCALE) & (self._error * heard < 0)
            self._error[hidden] = 0
            self._effects[:, hidden] = 0
        return error

    def learn(self) -> Floats:
        """Learns from the hop just predicted, and returns what is then left of it."""
        self.tracker.wander()
        self._hops += 1
        if self._may_rest():
            self._rested += 1
            return self._error
        spectra = room_filter.spectrum(np.vstack([self._error, self._effects]) * _TAPER)
        error, effects = spectra[0], spectra[1:]
        frames = self._played()
        driven = (self.tracker.weights @ frames.reshape(len(frames), -1)).reshape(frames.shape[1:])
        step = self.tracker.update(effects, error, self._room.expect(driven, error))
        self.position += float(step[0])
        self._room.amplify(max(1 + float(step[1]), 0.1))
        left = self._room.learn(driven, error - step @ effects, self._error - step @ self._effects, self._enough)
        self._rested, self._paid = 0, energy(left) < 0.5 * energy(self._error)
        return left

    def sweep(self, start: int, length: int) -> Floats:
        """Roughly the echo at `length` positions from `start`: no loudspeaker, and only the room's first 160 ms."""
        before = 2 * HOP
        played = loudspeaker.mid_and_side(self._reference.read(start - before, before + length))
        size = fast_size(before + length)
        echo = (forward(played, size) * forward(self._room.taps(len(played), parts=2), size)).sum(0)
        return backward(echo)[before : before + length] * np.float32(size * size)

    def _may_rest(self) -> bool:
        """Learning is most of the cost, so a settled model that has little to gain skips a hop, or in stereo two."""
        if self._hops < SETTLED or self._rested >= (2 if self._stereo else 1):
            return False
        error, echo = energy(self._error), self._effects[1]
        holds_echo = float(self._error @ echo) ** 2 > 0.1 * error * energy(echo)
        return error < self._enough or not (self._paid or holds_echo)

    def _played(self) -> Spectra:
        return self._frames[:, : 2 if self._stereo else 1]

    def _push(self, position: float) -> None:
        whole = round(position)
        played = self._reference.read(whole - room_filter.NOW.start, room_filter.FRAME)
        self._stereo = room_filter.PARTS + 1 if len(played) == 2 else max(self._stereo - 1, 0)
        frames = self._played()
        frames[:, :, 1:] = frames[:, :, :-1]
        frames[:, 1:, 0] = 0
        angle = _OMEGA * (position - whole)
        spectra = forward(loudspeaker.mid_and_side(loudspeaker.terms(played)), room_filter.FRAME)
        frames[:, : len(played), 0] = spectra * (np.cos(angle) + 1j * np.sin(angle))

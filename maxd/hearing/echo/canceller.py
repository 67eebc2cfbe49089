"""The echo canceller."""

import math
from collections import deque

import numpy as np

from maxd.hearing.echo import delay, loudspeaker, room
from maxd.hearing.echo.drift import Tracker
from maxd.hearing.echo.reference import Clock, Reference
from maxd.hearing.echo.signals import BLOCK, MS, Samples, energy

LEAD = 6 * MS
EARLIEST, LATEST = -100 * MS, 400 * MS


class Canceller:
    def __init__(self) -> None:
        self.reduction = 0.0
        self._reference = Reference()
        self._clock = Clock(9)
        self._count = 0
        self._cursor = 0.0
        self._lag = 0.0
        self._tracker = Tracker()
        self._room: room.Room | None = None
        self._heard: deque[Samples] = deque(maxlen=6)
        self._frames = np.zeros((1 + loudspeaker.CURVES, 2, room.PARTS, room.BINS), np.complex64)
        self._stereo = 0

    def play(self, samples: Samples, position: int, time: float) -> None:
        self._reference.add(samples, position, time)

    def cancel(self, samples: Samples, time: float) -> Samples:
        self._count += BLOCK
        self._clock.stamp(self._count, time)
        self._cursor += BLOCK * (1 + self._tracker.drift)
        if not self._reference:
            return samples
        stamped = self._count + self._clock.origin - self._reference.clock.origin
        self._reference.drop_before(stamped - 32000)
        if not self._reference.sounds(stamped - LATEST - room.TAPS, stamped + BLOCK):
            self._heard.clear()
            return samples
        if abs(stamped - self._lag - self._cursor) > 100 * MS:
            self._cursor = stamped - self._lag
        self._heard.append(samples.copy())
        if self._room is None or (self.reduction < 3 and self._count // BLOCK % 4 == 0):
            heard = np.concatenate(self._heard)
            start = round(stamped) + BLOCK - len(heard) - LATEST
            played = self._reference.read(start, len(heard) + LATEST - EARLIEST).mean(0)
            index, score = delay.direct_sound(played, heard)
            cursor = start + index + len(heard) - BLOCK + LEAD
            if score > 9 and (self._room is None or abs(cursor - self._cursor) > LEAD):
                self._cursor, self._lag = cursor, stamped - cursor
                self._room = room.Room(energy(heard) / energy(played[index : index + len(heard)]))
                self._frames[:] = 0
                for age in range(len(self._heard) - 1, 0, -1):
                    self._cursor = cursor - age * BLOCK
                    self._step(self._room, self._heard[-1 - age])
                self._cursor = cursor
        if self._room is None:
            return samples
        out = self._step(self._room, samples)
        self._lag += 0.02 * (stamped - self._cursor - self._lag)
        self.reduction += 0.1 * (10 * math.log10(energy(samples) / energy(out)) - self.reduction)
        return out

    def _step(self, path: room.Room, heard: Samples) -> Samples:
        whole = round(self._cursor)
        played = self._reference.read(whole - room.NOW.start, room.FRAME)
        spectra = room.forward(loudspeaker.mid_and_side(loudspeaker.curves(played)))
        self._frames[:, :, 1:] = self._frames[:, :, :-1]
        self._frames[:, 1, 0] = 0
        self._frames[:, : len(played), 0] = spectra * np.exp(1j * room.OMEGA * np.float32(self._cursor - whole))
        self._stereo = room.PARTS if len(played) == 2 else max(self._stereo - 1, 0)
        frames = self._frames[:, : 2 if self._stereo else 1]
        weights = self._tracker.weights
        echoes = path.echo(frames)
        echo = (echoes * weights[:, None]).sum(0)
        effects = room.backward(np.vstack([echo * 1j * room.OMEGA, echo, echoes[1:]]))[:, room.NOW]
        stretch = np.float32(self._tracker.drift) * np.arange(-BLOCK // 2, BLOCK // 2, dtype=np.float32)
        error = heard - effects[1] - stretch * effects[0]
        spectra = room.spectrum(np.vstack([error, effects]))
        drive = (frames * weights[:, None, None, None]).sum(0)
        step = self._tracker.update(spectra[1:], spectra[0], path.expected(drive, spectra[0])).astype(np.float32)
        self._cursor += float(step[0])
        path.weights *= 1 + step[1]
        path.learn(drive, spectra[0] - step @ spectra[1:])
        return error - step @ effects

"""Looks for an echo that the model misses: at first, and after the device or its loudspeaker was moved.

It finds the direct sound, trains a new model there on the last few hops, and offers it only if it did better on them.
So a chance match, in repetitive music or a voice, cannot cost what was learnt.
"""

from collections import deque
from copy import deepcopy

import numpy as np

from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.echo import delay
from maxd.hearing.echo.alignment import Alignment
from maxd.hearing.echo.model import Model
from maxd.hearing.echo.reference import Reference
from maxd.hearing.echo.room_filter import DECAYING, RoomFilter
from maxd.hearing.echo.signals import MS, energy
from maxd.hearing.echo.tracker import Tracker

HISTORY = 8  # hops
EVERY = 4  # hops between looks
LEAD = 8 * MS  # taps kept ahead of the direct sound
MAX_GAIN = 1e4
BETTER = 0.8  # the share of the model's error that a rival must stay under
# How far a match must stand out, in standard deviations.
LIKELY, CERTAIN = 9, 20


class EchoSearch:
    def __init__(self, reference: Reference, alignment: Alignment) -> None:
        self._reference, self._alignment = reference, alignment
        self._heard: deque[Floats] = deque(maxlen=HISTORY)
        self._errors: deque[Floats] = deque(maxlen=HISTORY)
        self._wait = 0
        self.misses = 0  # looks that would have found a first echo, had there been one

    def forget(self) -> None:
        """The next hop does not follow on from the last."""
        self._heard.clear()
        self._errors.clear()
        self._wait = 0

    def look(self, heard: Floats, error: Floats, model: Model | None) -> tuple[Model, Floats] | None:
        """A better model than `model`, which left `error` of `heard`, and what that one leaves."""
        self._heard.append(heard.copy())
        self._errors.append(error.copy())
        self._wait -= 1
        if self._wait > 0:
            return None
        early = len(self._heard) < HISTORY
        self._wait = 1 if early and not model else EVERY
        heard, errors = np.concatenate(self._heard), np.concatenate(self._errors)
        if model and (len(self._heard) < EVERY or energy(errors) < 0.1 * energy(heard)):
            return None

        first, last = self._alignment.window()
        start = first + HOP - len(heard)
        played = self._reference.read(start, last - first + len(heard)).mean(0)
        if model and delay.direct_sound(played, errors)[1] < LIKELY:
            self._wait = HISTORY  # the error is no echo: someone is talking
            return None
        index, score = delay.direct_sound(played, heard)
        # A certain first match is taken untested: waiting for a model to prove itself would let the echo through.
        certain = not model and score > CERTAIN and delay.is_broad(played)
        if not certain and (score < LIKELY or (early and not model)):
            self.misses += not (model or early) and delay.is_broad(played)
            return None

        gain = min(energy(heard) / energy(played[index : index + len(heard)]), MAX_GAIN)
        tracker = deepcopy(model.tracker) if model else Tracker()
        tracker.retime(within=0)
        rival = Model(self._reference, RoomFilter(gain, DECAYING), tracker, start + index + LEAD - HOP)
        rival_errors = []
        for hop in self._heard:
            rival.advance()
            rival_errors.append(rival.predict(hop))
            left = rival.learn()
        if not certain and sum(map(energy, rival_errors[-2:])) > BETTER * energy(errors[-2 * HOP :]):
            self._wait = EVERY if energy(errors) > 0.5 * energy(heard) else 2 * HISTORY
            return None
        self._errors = deque(rival_errors, HISTORY)
        self._wait = HISTORY
        return rival, left

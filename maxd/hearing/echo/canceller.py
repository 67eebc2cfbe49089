"""The echo canceller."""

import math
from collections import deque
from copy import deepcopy

import numpy as np

from maxd.hearing.echo import delay
from maxd.hearing.echo.alignment import STAMP_ERROR, Alignment
from maxd.hearing.echo.drift import Tracker
from maxd.hearing.echo.model import Model
from maxd.hearing.echo.reference import Reference
from maxd.hearing.echo.room import TAPS, Room
from maxd.hearing.echo.signals import BLOCK, MS, RATE, Samples, energy

LEAD = 8 * MS  # taps kept ahead of the direct sound
HISTORY = 8
SEARCHES = 12
LOG = lambda *a: None
PRIOR = 1.0
FIRST = 4.0
SURE = 10


class Canceller:
    def __init__(self) -> None:
        self.reduction = 0.0
        self._reference = Reference()
        self._alignment = Alignment(self._reference)
        self._model = Model(self._reference, Room(FIRST, placed=False), Tracker(), 0)
        self._placed = False
        self._history: deque[tuple[Samples, Samples]] = deque(maxlen=HISTORY)
        self._idle = 1
        self._unsure = 0
        self._searches = 0.0
        self._wait = 0

    def play(self, samples: Samples, position: int, time: float) -> None:
        self._reference.add(samples, position, time)

    def cancel(self, samples: Samples, time: float) -> Samples:
        self._alignment.tick(time)
        self._model.advance()
        if not self._audible():
            self._idle += 1
            self.reduction = 0.0
            return samples
        self._anchor()
        error = self._model.predict(samples)
        if self._placed:
            error = self._follow_jump(samples, error)
        out = self._model.learn()
        self._history.append((samples.copy(), error))
        rival = self._start_afresh()
        if rival is not None:
            out = rival
        self.reduction += 0.1 * (10 * math.log10(energy(samples) / energy(out)) - self.reduction)
        return out

    def _audible(self) -> bool:
        if not self._reference:
            return False
        first, last = self._alignment.window()
        self._reference.drop_before(first - HISTORY * BLOCK - TAPS)
        return self._reference.sounds(first - TAPS // 2, last + BLOCK)

    def _anchor(self) -> None:
        if self._idle and not self._placed:
            self._model = Model(self._reference, Room(FIRST, placed=False), Tracker(), self._alignment.stamped + 40 * MS)
            self._history.clear()
            self._idle = self._wait = 0
        if not self._placed:
            return
        model, expected = self._model, self._alignment.expected
        first, last = self._alignment.window()
        astray = abs(model.position - expected) > STAMP_ERROR
        if self._idle or not first <= model.position <= last:
            model.move(expected if astray else model.position)
            if astray or model.tracker.coast(self._idle * BLOCK) > 0.2:
                self._unsure = SEARCHES
            model.tracker.loosen(0.2 if self._placed else 0)
            self._history.clear()
            self._idle, self._searches, self._wait = 0, SEARCHES, 0
        self._astray = astray

    def _follow_jump(self, heard: Samples, error: Samples) -> Samples:
        model = self._model
        self._searches = min(self._searches + 0.25, SEARCHES)
        sharp = delay.sharpen(heard)
        left = energy(delay.sharpen(error))
        if left < 0.05 * energy(sharp):
            self._unsure = max(self._unsure - 4, 0)
            model.proven = True
            self._alignment.found(model.position, 0.05)
            return error
        unsure = self._unsure or self._astray
        model.proven |= left < 0.25 * energy(sharp)
        if self._searches < 1 or not (unsure or model.proven):
            self._unsure = 0
            return error
        self._searches -= 1
        first, last = self._alignment.window()
        echo = delay.sharpen(model.sweep(first, last - first + BLOCK))
        index, best = delay.known_echo(echo, sharp)
        if best < (0.9 if unsure else 0.4) * min(left, energy(sharp)) and abs(first + index - model.position) > 0.2:
            LOG("jump", self._alignment._count / RATE, first + index - model.position, best / left, unsure)
            model.move(first + index)
            model.tracker.loosen(0.2)
            self._unsure = self._unsure or 4
            return model.predict(heard)
        return error

    def _start_afresh(self) -> Samples | None:
        self._wait -= 1
        if self._wait > 0:
            return None
        self._wait = 4 if self._placed or len(self._history) == HISTORY else 1
        heard, errors = map(np.concatenate, zip(*self._history, strict=True))
        if self._placed and (len(self._history) < 4 or energy(errors) < 0.1 * energy(heard)):
            return None
        first, last = self._alignment.window()
        past = len(heard) - BLOCK
        played = self._reference.read(first - past, last - first + len(heard)).mean(0)
        if self._placed and delay.direct_sound(played, errors)[1] < 8:
            return None
        index, score = delay.direct_sound(played, heard)
        if score < (8 if self._placed else SURE):
            return None
        gain = PRIOR * energy(heard) / energy(played[index : index + len(heard)])
        tracker = deepcopy(self._model.tracker) if self._placed else Tracker()
        tracker.loosen(0)
        rival = Model(self._reference, Room(min(gain, 1e4), placed=True), tracker, first - past + index + LEAD - BLOCK)
        history = []
        for block, _ in self._history:
            rival.advance()
            history.append((block, rival.predict(block)))
            out = rival.learn()
        ratio = sum(energy(e) for _, e in history[-2:]) / energy(errors[-2 * BLOCK :])
        LOG("rival", self._alignment._count / RATE, self._alignment.stamped - rival.position, score, ratio)
        if self._placed and ratio > 0.5:
            self._wait = HISTORY
            return None
        self._model, self._placed, self._unsure = rival, True, 0
        self._history.extend(history)
        self._history = deque(history, HISTORY)
        self._alignment.found(rival.position)
        return out

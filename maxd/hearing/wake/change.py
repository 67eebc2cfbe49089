"""Tells a room in which nothing happens, so that the networks can rest."""

from math import log

import numpy as np

from maxd.hearing.arrays import Floats
from maxd.hearing.wake.features import BANDS, FRAMES

GROUPS = (0, 10, 16, 22, 27, BANDS)  # of mel bands: wide enough that steady noise is steady in each
CHANGE = log(10) * 3 / 10  # 3 dB
FOLLOW, FOLLOW_CHANGE = 0.1, 0.6
SILENCE = 1.0  # power far below one step of 16-bit audio


class ChangeDetector:
    """Listens for change rather than for loudness: a whisper counts, and a fan does not, whatever the gain."""

    def __init__(self) -> None:
        members = np.searchsorted(GROUPS, np.arange(BANDS), side="right") - 1
        self._groups = np.tile(np.eye(len(GROUPS) - 1, dtype=np.float32)[members], (FRAMES, 1))
        self._usual = [0.0] * (len(GROUPS) - 1)

    def changed(self, power: Floats) -> bool:
        # For five numbers, plain Python is quicker than numpy.
        changed = False
        for index, value in enumerate(power.dot(self._groups).tolist()):
            change = log(value + SILENCE) - self._usual[index]
            large = not abs(change) <= CHANGE  # so that a NaN counts as a change
            self._usual[index] += (FOLLOW_CHANGE if large else FOLLOW) * change
            changed = changed or large
        return changed

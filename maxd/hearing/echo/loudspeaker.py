"""A small loudspeaker flattens loud peaks, which no linear filter can imitate.

Its output is modelled as the signal plus a weighted sum of fixed curves of the signal. `tracker.py` learns the weights.
"""

import numpy as np

from maxd.hearing.arrays import Floats

KNEES = np.array([0.22, 0.7], np.float32)[:, None, None]
SPREAD = np.array([0.3, 0.8, 0.1])  # how large each curve's weight is likely to be
TERMS = 1 + len(SPREAD)  # numpy transforms four rows for little more than the price of one
_MID_AND_SIDE = np.array([[0.5, 0.5], [0.5, -0.5]], np.float32)


def terms(played: Floats) -> Floats:
    """(TERMS, channels, samples): the signal, what soft clipping at each knee takes off it, and a lopsided curve."""
    out = np.empty((TERMS, *played.shape), np.float32)
    out[0] = played
    out[1:-1] = KNEES * np.tanh(played / KNEES) - played
    out[-1] = played * played
    return out


def mid_and_side(channels: Floats) -> Floats:
    """Left and right are much alike, so filters for them would learn slowly; their sum and difference are not."""
    return channels if channels.shape[-2] == 1 else _MID_AND_SIDE @ channels

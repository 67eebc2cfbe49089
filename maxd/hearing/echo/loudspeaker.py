"""A small loudspeaker flattens loud peaks, which no linear filter can imitate.

Its output is modelled as the signal plus a weighted sum of fixed curves of the signal. The weights are learnt.
"""

import numpy as np

from maxd.hearing.echo.signals import Samples

KNEES = np.array([0.1, 0.3, 0.9], np.float32)[:, None, None]
CURVES = len(KNEES) + 1
SPREAD = np.array([0.1, 0.4, 0.8, 0.1])  # how large each weight is likely to be


def curves(played: Samples) -> Samples:
    """(1 + CURVES, channels, samples): the signal, what soft clipping at each knee takes off it, and a lopsided curve."""
    out = np.empty((1 + CURVES, *played.shape), np.float32)
    out[0] = played
    out[1:-1] = KNEES * np.tanh(played / KNEES) - played
    out[-1] = played * played
    return out


def mid_and_side(channels: Samples) -> Samples:
    """Left and right are much alike, so filters for them would learn slowly; their sum and difference are not."""
    if channels.shape[-2] == 1:
        return channels
    return np.array([[0.5, 0.5], [0.5, -0.5]], np.float32) @ channels

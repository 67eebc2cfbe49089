"""How much what the microphone heard looks like nothing but an echo of what was played."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from maxd.hearing.arrays import Floats, band_powers

EDGES = 40 * np.unique(np.geomspace(3, 100, 30).astype(int))  # of bands, in Hz


def likeness(heard: Floats, played: Floats) -> float:
    """The correlation of the bands' loudness over time, at the best delay. `played` is the longer by the delays to try.

    An echo alone gives about 0.95. With a voice over it that is as loud, it is below 0.8.
    """
    near = _loudness(heard)
    near -= near.mean(axis=1, keepdims=True)
    far = sliding_window_view(_loudness(played), near.shape[1], axis=1)  # band, delay, time
    spread = np.linalg.norm(near, axis=1)
    # Each band counts by how much happens in it, so that one which the loudspeaker cannot play counts for nothing.
    fits = np.vecdot(far, near[:, None]) / (far.std(axis=2) * np.sqrt(near.shape[1]) + 1e-6)
    return float(spread.dot(fits).max() / (spread.dot(spread) + 1e-12))


def _loudness(samples: Floats) -> Floats:
    return band_powers(samples, EDGES).T ** 0.25

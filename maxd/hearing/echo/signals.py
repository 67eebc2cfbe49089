"""The units and array types that the canceller's parts share."""

import numpy as np
from numpy.typing import NDArray

RATE = 16000
MS = RATE // 1000
BLOCK = 80 * MS
TINY = 1e-12

Samples = NDArray[np.float32]
Spectra = NDArray[np.complex64]


def power(spectra: Spectra) -> Samples:
    return np.square(np.abs(spectra))


def energy(samples: Samples) -> float:
    return float(samples @ samples) + TINY


def blur(values: Samples, width: int) -> Samples:
    """The mean of each value's `width` neighbours."""
    return np.correlate(values, np.full(width, 1 / width, np.float32), "same")

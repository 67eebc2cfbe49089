"""The units and array helpers that the canceller's parts share."""

import numpy as np
from numpy.typing import NDArray

from maxd.hearing.arrays import RATE, Floats

MS = RATE // 1000
TINY = 1e-16

Spectra = NDArray[np.complex64]


def is_sound(samples: Floats) -> bool:
    """Neither digital silence nor garbage. One NaN let in would spoil all that was learnt."""
    return bool(1e-7 < np.abs(samples).max() < 100)


def forward(samples: Floats, size: int) -> Spectra:
    """The spectrum divided by `size`. Unscaled, numpy would compute it in double precision, at twice the cost."""
    return np.asarray(np.fft.rfft(samples, size, norm="forward"), np.complex64)


def backward(spectra: Spectra) -> Floats:
    """Undoes `forward`, but for its division."""
    return np.asarray(np.fft.irfft(spectra), np.float32)


def fast_size(length: int) -> int:
    return -(-length // 2048) * 2048


def power(spectra: Spectra) -> Floats:
    squares: Floats = np.square(np.abs(spectra))
    return squares


def energy(samples: Floats) -> float:
    return float(samples @ samples) + TINY


def blur(values: Floats, width: int) -> Floats:
    """The mean of each value's `width` neighbours."""
    return np.correlate(values, np.full(width, 1 / width, np.float32), "same")

"""Finds where in the playback the microphone's sound lies."""

import numpy as np

from maxd.hearing.echo.signals import Samples


def direct_sound(played: Samples, heard: Samples) -> tuple[int, float]:
    """The index in `played` at which `heard` starts, and how many standard deviations that match stands out."""
    size = -(-len(played) // 4096) * 4096
    cross = np.fft.rfft(played, size, norm="ortho") * np.fft.rfft(heard, size, norm="ortho").conj()
    magnitude = np.abs(cross)
    match = np.abs(np.fft.irfft(cross / (magnitude + 1e-3 * magnitude.mean() + 1e-20))[: len(played) - len(heard)])
    best = int(match.argmax())
    return best, float(match[best] / (np.sqrt(np.mean(match**2)) + 1e-20))

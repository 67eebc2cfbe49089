"""Finds where in the playback the microphone's sound lies."""

import numpy as np

from maxd.hearing.echo.room import forward
from maxd.hearing.echo.signals import MS, TINY, Samples, Spectra, energy


def _cross(long: Samples, short: Samples) -> Spectra:
    size = -(-len(long) // 2048) * 2048
    return forward(long, size) * forward(short, size).conj() * np.float32(size * size)


def _faded(samples: Samples) -> Samples:
    """A cut edge would match any onset. The playback is cut where it has been given up to, so zeros are skipped."""
    end = len(samples) - int((samples[::-1] != 0).argmax())
    index = np.arange(len(samples), dtype=np.float32)
    return samples * (np.minimum(index, end - index) / (10 * MS)).clip(0, 1)


def direct_sound(played: Samples, heard: Samples) -> tuple[int, float]:
    """The index in `played` at which `heard` starts, and how many standard deviations that match stands out.

    Needs no knowledge of the room. Every frequency counts alike (GCC-PHAT), which sharpens the peak.
    """
    cross = _cross(_faded(played), _faded(heard))
    magnitude = np.abs(cross)
    match = np.abs(np.fft.irfft(cross / (magnitude + 1e-3 * magnitude.mean() + TINY))[: len(played) - len(heard)])
    best = int(match.argmax())
    # A reflection can be the strongest; the direct sound is the first.
    first = best + int(np.flatnonzero(match[best : best + 30 * MS] >= 0.6 * match[best])[-1])
    return first, float(match[best]) / (energy(match) / len(match)) ** 0.5


def sharpen(samples: Samples) -> Samples:
    """Tilts towards the treble, which tells one position from the next."""
    return samples[1:] - np.float32(0.9) * samples[:-1]


def known_echo(echo: Samples, heard: Samples) -> tuple[float, float]:
    """The index in `echo`, to part of a sample, at which subtracting it leaves least of `heard`, and that energy."""
    places = len(echo) - len(heard)
    running = np.cumsum(np.square(echo), dtype=np.float64)
    left = running[len(heard) :] - running[:places] - 2 * np.fft.irfft(_cross(echo, heard))[1 : places + 1]
    # A tone fits at every period, so compare the dips by their true depth, between the samples.
    dips = np.flatnonzero((left[1:-1] < left[:-2]) & (left[1:-1] <= left[2:])) + 1
    if not len(dips):
        return 0, np.inf
    slope = (left[dips + 1] - left[dips - 1]) / 2
    shift = -slope / (left[dips + 1] + left[dips - 1] - 2 * left[dips])
    depth = left[dips] + slope * shift / 2
    best = depth.argmin()
    return float(dips[best] + shift[best] + 1), max(float(depth[best]) + energy(heard), 0)

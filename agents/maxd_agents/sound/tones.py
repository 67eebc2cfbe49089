"""Sounds that need no speech service, as s16le at `RATE`."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

RATE = 24_000

Samples = NDArray[np.float64]


def hertz(note: float) -> float:
    """Of a MIDI note number."""
    return float(440 * 2 ** ((note - 69) / 12))


@lru_cache(24)
def bell(note: float, seconds: float) -> Samples:
    """A struck note that has died away by its end."""
    t = np.arange(round(seconds * RATE)) / RATE
    phase = 2 * np.pi * hertz(note) * t
    tone = np.sin(phase) + 0.3 * np.sin(2 * phase) * np.exp(-6 * t) + 0.1 * np.sin(3 * phase) * np.exp(-9 * t)
    return np.asarray(tone * np.minimum(1, t / 0.005) * (1 - t / seconds) ** 3)


def strike(notes: Iterable[tuple[float, Samples]], seconds: float) -> Samples:
    """Adds up sounds, each from its time."""
    mix = np.zeros(round(seconds * RATE))
    for start, sound in notes:
        part = mix[round(start * RATE) :][: len(sound)]
        part += sound[: len(part)]
    return mix


def pcm(samples: Samples) -> bytes:
    return np.asarray(samples.clip(-1, 1) * 32767, "<i2").tobytes()


def failure() -> bytes:
    return pcm(0.3 * strike([(0.16 * n, bell(note, 0.4)) for n, note in enumerate([67, 63, 60])], 0.75))


def ring() -> bytes:
    """One round of an alarm. Its rest gives the user's "stop" a chance."""
    return pcm(0.4 * strike([(0.14 * n, bell(note, 0.6)) for n, note in enumerate([84, 88, 91, 96])], 1.4))

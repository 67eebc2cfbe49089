"""Music for a speaker that has none: bells over slow chords, composed a bar at a time."""

import random
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from maxd_agents.sound.tones import RATE, Samples, bell, hertz, pcm, strike

BARS = 64
RELEASE = 0.4  # seconds in which one chord gives way to the next
PATTERNS = ([0, 2, 3, 4, 5, 4, 3, 2], [0, 2, 4, 3, 5, 3, 4, 2], [3, 2, 4, 2, 5, 2, 4, 3], [0, 1, 2, 3, 4, 3, 2, 1])


@dataclass(frozen=True)
class Piece:
    bar_seconds: float
    chords: tuple[tuple[int, int, int], ...]
    """MIDI notes."""
    rate = RATE

    async def __aiter__(self) -> AsyncIterator[bytes]:
        choose, length = random.Random(self.chords[0][0]).choice, round(self.bar_seconds * RATE)
        ringing_on: Samples = np.zeros(0)
        for bar in range(BARS):
            chord = self.chords[bar % len(self.chords)]
            notes = [note + octave for octave in (12, 24) for note in chord]
            melody = [(n * self.bar_seconds / 8, 0.13 * bell(notes[i], 1.1)) for n, i in enumerate(choose(PATTERNS))]
            mix = strike([(0, ringing_on), (0, _pad(chord, self.bar_seconds)), *melody], self.bar_seconds + 1)
            yield pcm(mix[:length])
            ringing_on = mix[length:]
        yield pcm(ringing_on)


@lru_cache(4)
def _pad(chord: tuple[int, int, int], seconds: float) -> Samples:
    t = np.arange(round((seconds + RELEASE) * RATE)) / RATE
    swell = np.sin(np.pi / 2 * np.minimum(1, np.minimum(t, t[-1] - t) / RELEASE))
    return np.asarray(0.05 * swell * sum(np.sin(2 * np.pi * hertz(note) * t) for note in (chord[0] - 12, *chord)))


PIECES = {
    "Morning Light": Piece(2.4, ((60, 64, 67), (55, 59, 62), (57, 60, 64), (53, 57, 60))),
    "Slow River": Piece(3.2, ((57, 60, 64), (53, 57, 60), (55, 60, 64), (55, 59, 62))),
    "Paper Lanterns": Piece(2.0, ((62, 66, 69), (59, 62, 66), (55, 59, 62), (57, 61, 64))),
}

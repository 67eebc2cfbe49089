"""Finds where a wake word ends, for any word and any model.

The moment of a wake says little: models fire from 0.4 s before the end of their word to 0.4 s after it. So there are
two steps.

1. The model is asked. It hears the sound cut off at one hop after another, with silence after the cut. It is surest of
   its word when the cut takes nothing from the word and leaves nothing of the request.
2. From that cut the sound is followed until it has died away, or until something new begins.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from maxd.hearing.arrays import HOP, STEP, Floats, band_powers
from maxd.hearing.wake.detector import Detector
from maxd.hearing.wake.open_engine import hiss

# Asking the model. Lengths are in hops.
CONTEXT, SILENCE = 20, 8  # what it hears before the wake, and after the cut
FURTHEST = 6  # cut from the wake
WORSE = 2  # cuts in a row, which end the search in their direction
LOWEST, HIGHEST = 1e-3, 1 - 1e-4  # beyond these, scores say no more
LATER = 0.45  # by how much surer the model must be for each hop that a cut is later: a lost word is worse than a tail

# Following the sound. Lengths are in frames of 10 ms, and levels in dB.
EDGES = np.array([120, 320, 520, 760, 1480, 2000, 2600, 3400, 4600, 6000, 7800])  # of bands, in Hz
CHIME_BAND = 3  # is left out, since the chime sounds at just this moment
VOWEL, HISS = slice(0, 5), slice(6, None)  # of the other bands
BEFORE = 4  # the cut, where following begins
BLUR = 2  # by which frames smear a sound, and so by which the end is put earlier
LONGEST = 60  # that a word goes on after the cut
GAP = 10  # longer than the silence inside "st" or "ft"
CONSONANTS = 22  # the longest that a request takes to reach its first vowel
TOO_SHORT, PAUSE = 24, 18  # for a request; and a silence that is longer than any between its words
FADED, OVER_NOISE = 24, 5  # under the word, and over the room
RISE, CLICK = 5, 5  # by how much a new sound is louder, and for how long
USUAL_END = 10  # after the cut, since a model is sure of its word before it has faded
DRIFT = 0.6  # by how much a dip must be deeper for each frame that it lies further from there


class EndFinder:
    """For one wake. Its `audio` always begins at the same sample, and grows by whole hops."""

    def __init__(self, detector: Detector, word: str, fired: int) -> None:
        """The model of `word` fired at the end of hop number `fired`, counted from 1."""
        self._detector, self._word, self._fired = detector, word, fired
        self._sureness: dict[int, float] = {}

    def end(self, audio: Floats) -> int | None:
        """The sample at which the word ends, or None if it takes more audio to tell."""
        cut = self._best_cut(audio)
        frame = None if cut is None else _follow(audio, cut * HOP // STEP)
        return None if frame is None else (frame - BLUR) * STEP

    def _best_cut(self, audio: Floats) -> int | None:
        cuts = range(max(1, self._fired - FURTHEST), self._fired + FURTHEST + 1)
        best = self._fired
        while True:
            near = [cut for cut in cuts if abs(cut - best) <= WORSE]
            for cut in near:
                if cut not in self._sureness and cut * HOP <= len(audio):
                    beginning = audio[max(0, self._fired - CONTEXT) * HOP : cut * HOP]
                    self._sureness[cut] = self._ask(beginning) - LATER * cut
            previous, best = best, max(sorted(self._sureness), key=self._sureness.__getitem__)
            if best == previous:
                return best if near[-1] in self._sureness else None

    def _ask(self, beginning: Floats) -> float:
        """The mean log-odds of the word, in the silence after `beginning`."""
        hops = np.concatenate([beginning.reshape(-1, HOP), hiss()[:SILENCE]])
        results = [each for count, hop in enumerate(hops, 1) for each in self._detector.scores(hop, count == len(hops))]
        scores = np.clip([each[self._word] for each in results[-SILENCE:]], LOWEST, HIGHEST)
        return float(np.log(scores / (1 - scores)).mean())


def sound_end(audio: Floats) -> int:
    """The sample since which `audio` has been quiet. It stands for the word's end until that is known."""
    loudness = _decibels(_powers(audio).sum(axis=1))
    loud = loudness[-FURTHEST * HOP // STEP :] >= _quiet(loudness)
    return len(audio) - int(loud[::-1].argmax()) * STEP


def _follow(audio: Floats, cut: int) -> int | None:
    """The frame at which the word ends, given the frame of the best cut."""
    powers = _powers(audio)[: cut + LONGEST]
    loudness = _decibels(powers.sum(axis=1))
    quiet, first = _quiet(loudness[:cut]), cut - BEFORE

    def new_sound(bands: slice) -> int | None:
        levels = _decibels(powers[first:, bands] + 10 ** (quiet / 10) / 5)
        top = int(levels[:BEFORE].mean(axis=1).argmax())
        risen = (levels[top:] - np.minimum.accumulate(levels[top:])).mean(axis=1) > RISE
        return _first_run(risen, CLICK, first + top)

    # A hiss that a gap follows is the word's own, as in "Jarvis". One that a vowel follows is not, as in "stop".
    vowel = new_sound(VOWEL)
    if gap := _first_run(loudness[first:vowel] < quiet, GAP, first):
        return gap
    if len(powers) < cut + (TOO_SHORT + PAUSE if vowel else LONGEST):
        return None
    # The cut can fall just before the word's last vowel, which is then too short to be a request.
    if pause := _first_run(loudness[first : cut + TOO_SHORT + PAUSE] < quiet, PAUSE, first):
        return pause
    frames = np.arange(first, min(vowel or len(powers), new_sound(HISS) or len(powers)))
    dip = int(frames[(loudness[frames] + DRIFT * abs(frames - cut - USUAL_END)).argmin()])
    return max(dip, (vowel or 0) - CONSONANTS)


def _powers(audio: Floats) -> Floats:
    """By frame and band, over 30 ms."""
    powers = np.delete(band_powers(np.pad(np.nan_to_num(audio), (STEP * 3, 0)), EDGES), CHIME_BAND, axis=1)
    smooth: Floats = sliding_window_view(powers, 3, axis=0).mean(axis=2) + 1e-9
    return smooth


def _quiet(loudness: Floats) -> float:
    """The loudness under which the word at the end of `loudness` has faded, or is lost in the room's noise."""
    word, noise = loudness[-100:].max(), np.sort(loudness)[len(loudness) // 4]
    return float(max(word - FADED, min(noise + OVER_NOISE, word - 2 * OVER_NOISE)))


def _first_run(flags: NDArray[np.bool], length: int, offset: int) -> int | None:
    """Where `length` flags in a row are first set, counted from `offset`."""
    if len(flags) >= length and (runs := sliding_window_view(flags, length).all(axis=1)).any():
        return offset + int(runs.argmax())
    return None


def _decibels(powers: Floats) -> Floats:
    levels: Floats = 10 * np.log10(powers)
    return levels

"""The one hearing path, for the sound card, the simulated room and recordings alike.

microphone -> echo canceller -> detector -> trigger -> wake
speaker ---------^--------------> veto -------^
"""

from collections import deque
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from maxd.focus.causes import Wake
from maxd.hearing.arrays import HOP, HOP_SECONDS, RATE, Floats, pcm
from maxd.hearing.detector import Detector
from maxd.hearing.echo import Canceller
from maxd.hearing.trigger import Candidate, Trigger
from maxd.hearing.veto import COMPARED, Veto
from maxd.models import Word

__all__ = ["HOP", "RATE", "Heard", "Hearing", "Wake"]

SPOKEN = 2 * RATE
KEPT_HOPS = 40


@dataclass(frozen=True)
class Heard:
    samples: Floats  # with the echo removed
    scores: dict[str, float]  # the latest; while all are low they change every fourth hop, to the highest of those
    echo_reduction: float  # dB
    wake: Wake | None = None
    since_wake: bytes = b""  # from the end of the word to the end of the hop


class Hearing:
    """Not thread-safe: call it from one thread."""

    def __init__(self, words: Sequence[Word], cancel_echo: bool = True) -> None:
        threadpool_limits(1, "blas")  # on products this small, more threads only spin
        self._detector = Detector(words)
        self._recent: deque[Floats] = deque(maxlen=KEPT_HOPS)
        self._scored: deque[Floats] = deque(maxlen=COMPARED)
        self._veto = Veto(words, self._detector, self._scored)
        self._trigger = Trigger(self._veto)
        self._canceller = Canceller() if cancel_echo else None
        self._scores = dict.fromkeys(self.thresholds, 0.0)
        self._hop = 0

    @property
    def thresholds(self) -> dict[str, float]:
        return self._detector.thresholds

    def set_words(self, words: Sequence[Word]) -> None:
        """Keeps the echo's state and the models that are loaded. Changes nothing if a model cannot be used."""
        self._detector.set_words(words)
        self._veto.set_words(words)
        self._scores = dict.fromkeys(self.thresholds, 0.0)

    def disarm(self, names: Set[str]) -> None:
        """Until the next call, these words are scored, but neither wake nor beat another word."""
        self._trigger.disarmed = frozenset(names)

    def reset(self) -> None:
        """Forgets all that the microphone heard. What was played stays: its echo may be yet to come."""
        self._detector.reset()
        self._trigger.reset()
        self._recent.clear()
        self._scored.clear()
        self._scores = dict.fromkeys(self.thresholds, 0.0)

    def play(self, samples: Floats, position: int, time: float) -> None:
        """Takes (frames, channels) that sounded at `time`, from frame `position` on the speaker's own clock."""
        self._veto.play(samples, position, time)
        if self._canceller:
            self._canceller.play(samples, position, time)

    def hear(self, samples: Floats, time: float) -> Heard:
        """Takes HOP samples, the first of them captured at `time`."""
        scored = samples = samples.copy()
        if self._canceller:
            samples = self._canceller.cancel(samples, time)
            if not self._canceller.guessing:  # a guess can cost the word, and the veto needs no help against an echo
                scored = samples
        self._recent.append(samples)
        self._scored.append(scored)
        self._hop += 1
        end = time + HOP_SECONDS
        if results := self._detector.scores(scored):
            for offset, scores in enumerate(results, 1 - len(results)):
                self._trigger.note(scores, self.thresholds, self._hop + offset, end + offset * HOP_SECONDS)
            self._scores = {word: max(scores[word] for scores in results) for word in self.thresholds}
        winner = self._trigger.decide(self._scores, self.thresholds, self._hop, end)
        reduction = self._canceller.reduction if self._canceller else 0.0
        return Heard(samples, self._scores, reduction, *(self._wake(winner) if winner else ()))

    def _wake(self, winner: Candidate) -> tuple[Wake, bytes]:
        audio = np.concatenate(self._recent)
        late = winner.rise * HOP_SECONDS + self._detector.lateness[winner.word]
        end = max(0, len(audio) - (self._hop - winner.hop) * HOP - round(late * RATE))
        spoken = audio[max(0, end - SPOKEN) : end]
        level = float(10 * np.log10(np.square(spoken[-RATE // 2 :]).sum() / (RATE // 2) + 1e-10))
        return Wake(winner.word, winner.score, level, winner.time - late, pcm(spoken)), pcm(audio[end:])

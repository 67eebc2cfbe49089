"""Turns scores into wakes: one for an utterance, however many hops and models it sets off."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from maxd.hearing.arrays import Scores
from maxd.hearing.wake.veto import Veto

REARM = 12  # hops for which a word has to stay below its threshold before it can wake again
TOGETHER = 6  # hops after a wake in which another word that fires belongs to the same utterance
RIVAL = 0.2  # of its threshold: a word that scores this much may be about to fire too
RIVAL_WAIT = 2  # hops


@dataclass
class Candidate:
    word: str
    hop: int  # in which it first reached its threshold
    time: float  # of that hop's end
    score: float  # its highest so far


class Trigger:
    def __init__(self, veto: Veto) -> None:
        self.disarmed: Set[str] = frozenset()
        self._veto = veto
        self.reset()

    def reset(self) -> None:
        self._candidates: dict[str, Candidate] = {}
        self._spent_until: dict[str, int] = {}
        self._all_spent_until = -1

    def note(self, scores: Scores, thresholds: Mapping[str, float], hop: int, time: float) -> None:
        """Takes the scores of hop number `hop`, which ended at `time`."""
        for word, score in scores.items():
            if word in self._candidates:
                self._candidates[word].score = max(self._candidates[word].score, score)
            elif score >= thresholds[word]:
                if word in self.disarmed or hop <= max(self._all_spent_until, self._spent_until.get(word, -1)):
                    self._spent_until[word] = hop + REARM
                else:
                    self._candidates[word] = Candidate(word, hop, time, score)

    def decide(self, scores: Scores, thresholds: Mapping[str, float], hop: int, time: float) -> Candidate | None:
        """The word that wakes in this hop, if any."""
        if not self._candidates:
            return None
        armed = scores.keys() - self.disarmed
        for word, candidate in list(self._candidates.items()):
            if word not in armed or self._veto.said(word, candidate.time, time):
                del self._candidates[word]
                self._spent_until[word] = hop + REARM
        if not self._candidates:
            return None
        first = next(iter(self._candidates.values()))
        contested = sum(word in self._candidates or scores[word] >= RIVAL * thresholds[word] for word in armed) > 1
        if contested and hop < first.hop + RIVAL_WAIT:
            return None
        # Thresholds differ, so the better word is the one that got further from its threshold towards certainty.
        best = max(
            self._candidates.values(),
            key=lambda each: (each.score - thresholds[each.word]) / max(1 - thresholds[each.word], 1e-6),
        )
        if not self._veto.settled(best.time, time):
            return None
        self._spent_until |= dict.fromkeys(self._candidates, hop + REARM)
        self._all_spent_until, self._candidates = hop + TOGETHER, {}
        return best

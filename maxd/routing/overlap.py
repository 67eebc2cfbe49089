"""Likeness by shared words, for when there is no model or an agent's examples are not embedded yet."""

import math
from collections import Counter, defaultdict

from maxd.language.spelling import words_of
from maxd.routing.evidence import Groups
from maxd.routing.phrases import FILLERS

STEM = 5
# Puts scores on the model's scale, so that one threshold serves both.
POWER = 0.56
# A few small manifests cannot show which words are common everywhere.
FILLER_WEIGHT = 0.4


def _stems(text: str) -> set[str]:
    return {(word.removesuffix("s") if len(word) > 3 else word)[:STEM] for word in words_of(text)}


class Overlap:
    """The cosine between a request and each group of examples, with rare words weighing more."""

    def __init__(self, owners: dict[str, Groups]) -> None:
        counts = {
            (owner, name): Counter(stem for phrase in phrases for stem in _stems(phrase))
            for owner, groups in owners.items()
            for name, phrases in groups.items()
        }
        self._groups, self._fillers = len(counts), _stems(" ".join(FILLERS))
        self._spread = Counter(stem for stems in counts.values() for stem in stems)
        self._examples: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for owner, name in counts:
            for phrase in owners[owner][name]:
                self._examples[" ".join(words_of(phrase))].append((owner, name))
        self._index: dict[str, list[tuple[tuple[str, str], float]]] = defaultdict(list)
        for group, stems in counts.items():
            for stem, weight in self._vector(stems).items():
                self._index[stem].append((group, weight))

    def scores(self, text: str) -> dict[str, dict[str, float]]:
        """By owner and group, for those that share a word. A group's own example scores 1."""
        sums: dict[tuple[str, str], float] = defaultdict(float)
        for stem, weight in self._vector(Counter(_stems(text))).items():
            for group, theirs in self._index.get(stem, ()):
                sums[group] += weight * theirs
        sums |= dict.fromkeys(self._examples.get(" ".join(words_of(text)), ()), 1.0)
        scores: dict[str, dict[str, float]] = defaultdict(dict)
        for (owner, name), cosine in sums.items():
            scores[owner][name] = cosine**POWER
        return scores

    def _vector(self, stems: Counter[str]) -> dict[str, float]:
        weights = {
            stem: count**0.75
            * math.log((self._groups + 10) / (self._spread[stem] + 1))
            * (FILLER_WEIGHT if stem in self._fillers else 1)
            for stem, count in stems.items()
        }
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}

"""Likeness in meaning between a request and each group of examples."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from maxd.routing.encoder import Encoder, Vectors, read_cache, unit, write_cache
from maxd.routing.evidence import Groups

# The centre of an intent's examples is the steadier guide; the nearest one finds an unusual wording.
NEAREST_SHARE = 0.3


class Examples:
    """One owner's groups, embedded."""

    def __init__(self, groups: dict[str, Vectors]) -> None:
        self._names = list(groups)
        self._vectors = np.concatenate(list(groups.values()))
        self._starts = np.cumsum([0, *map(len, groups.values())])[:-1]
        self._centres = unit(np.add.reduceat(self._vectors, self._starts))

    def scores(self, request: Vectors, nearest_share: float = NEAREST_SHARE) -> dict[str, float]:
        nearest = np.maximum.reduceat(self._vectors @ request, self._starts)
        scores = nearest_share * nearest + (1 - nearest_share) * (self._centres @ request)
        return dict(zip(self._names, scores.tolist(), strict=True))


class Meaning:
    def __init__(self, folder: Path, cache: Path | None, problems: dict[str, str]) -> None:
        self.encoder = Encoder(folder)
        self.learnt: dict[str, Examples] = {}
        self._cache, self._problems = cache, problems

    def learn(self, owner: str, groups: Groups) -> Iterator[None]:
        """Pauses after each phrase that was not in the cache, so that requests are answered meanwhile."""
        path = self._cache and self._cache / f"{owner}.npz"
        cached = read_cache(path) if path else {}
        keys = {phrase: self.encoder.key(phrase) for phrases in groups.values() for phrase in phrases}
        vectors = {}
        for phrase, key in keys.items():
            if key in cached:
                vectors[key] = cached[key]
            else:
                vectors[key] = self.encoder.embed(phrase)
                yield
        self.learnt[owner] = Examples(
            {name: np.array([vectors[keys[phrase]] for phrase in phrases]) for name, phrases in groups.items()}
        )
        if path and vectors.keys() != cached.keys():
            try:
                write_cache(path, vectors)
                self._problems.pop("cache", None)
            except OSError as error:
                self._problems["cache"] = f"examples are embedded at every start: {path.parent}: {error.strerror}"

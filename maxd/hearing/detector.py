"""Scores one stream of audio for every word, with one front end for all the words of an engine."""

import random
from collections import deque
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from maxd.errors import MaxdError
from maxd.hearing.arrays import HOP, Floats
from maxd.hearing.features import EMBEDDING, HOPS_SEEN, Embedder, Spectrum, Weights
from maxd.hearing.gate import Gate
from maxd.hearing.heads import LONGEST, Head, load_head
from maxd.hearing.micro import MicroEngine, MicroModel, manifest_of
from maxd.models import Word

THRESHOLD = 0.5
LEAD_IN = 4  # hops from before the gate opened that are heard after all: a word can start softly


@cache
def hiss() -> Floats:
    """Hops of a quiet room. From the standard library, since importing numpy's generators takes time and memory."""
    noise = np.frombuffer(random.Random(0).randbytes((HOPS_SEEN + 2) * HOP), np.int8)
    return (noise.astype(np.float32) * np.float32(4e-6)).reshape(-1, HOP)


class _OpenEngine:
    """openWakeWord. Once all that the models can see is a steady room, more of it changes nothing and is skipped."""

    def __init__(self, weights: Weights, gated: bool) -> None:
        self._spectrum, self._embed, self._gate = Spectrum(weights), Embedder(weights), Gate() if gated else None
        self._embeddings = np.zeros(LONGEST * EMBEDDING, np.float32)
        self._skipped: deque[Floats] = deque(maxlen=LEAD_IN)
        self._steady = 0
        for hop in hiss():  # from a state of zeros, the models fire on anything
            embedding = self._embed(self._spectrum(hop))
        self._embeddings.reshape(LONGEST, EMBEDDING)[:] = embedding

    def advance(self, samples: Floats, reach: int) -> bool:
        """Takes a hop, and says whether models that see `reach` embeddings have anything new to score."""
        power = self._spectrum(samples)
        self._steady = 0 if self._gate is None or self._gate.changed(power) else self._steady + 1
        if self._steady > HOPS_SEEN + reach:
            self._skipped.append(power)
            return False
        while self._skipped:
            self._push(self._skipped.popleft())
        self._push(power)
        return True

    def scores(self, heads: Mapping[str, Head]) -> dict[str, float]:
        return {name: head.score(self._embeddings[-head.length * EMBEDDING :]) for name, head in heads.items()}

    def _push(self, power: Floats) -> None:
        self._embeddings[:-EMBEDDING] = self._embeddings[EMBEDDING:]
        self._embeddings[-EMBEDDING:] = self._embed(power)


class Detector:
    def __init__(self, words: Sequence[Word], gated: bool = True, like: "Detector | None" = None) -> None:
        """Shares the weights that `like` has loaded."""
        self.thresholds: dict[str, float] = {}
        self._gated = gated
        self._weights: Weights | None = like._weights if like else None
        self._loaded: dict[tuple[Path, int], Head] = like._loaded if like else {}
        self._open: _OpenEngine | None = None
        self._micro: MicroEngine | None = None
        self.set_words(words)

    def set_words(self, words: Sequence[Word]) -> None:
        """Changes nothing if a model cannot be used."""
        loaded: dict[tuple[Path, int], Head] = {}
        heads, micros, thresholds = {}, {}, {}
        for word in words:
            try:
                if manifest := manifest_of(word.model):
                    micros[word.name] = MicroModel(manifest)
                else:
                    key = (word.model, word.model.stat().st_mtime_ns)
                    heads[word.name] = loaded[key] = loaded.get(key) or self._loaded.get(key) or load_head(word.model)
            except MaxdError:
                raise
            except Exception as error:  # each runtime has exceptions of its own, with no common base
                cause = " ".join(str(error).split())
                raise MaxdError(f"cannot use the wake word model {word.model}: {cause}") from None
            default = micros[word.name].threshold if word.name in micros else THRESHOLD
            thresholds[word.name] = default if word.threshold is None else word.threshold
        if heads and not self._weights:
            self._weights = Weights()
        self._loaded, self._heads, self._micros, self.thresholds = loaded, heads, micros, thresholds
        self._reach = max((head.length for head in heads.values()), default=0)
        self._start_engines()

    def reset(self) -> None:
        """Forgets all audio."""
        self._open = self._micro = None
        for model in self._micros.values():
            model.reset()
        self._start_engines()

    def scores(self, samples: Floats) -> dict[str, float]:
        scores = dict.fromkeys(self.thresholds, 0.0)
        if self._open and self._open.advance(samples, self._reach):
            scores |= self._open.scores(self._heads)
        if self._micro:
            scores |= self._micro.scores(samples, self._micros)
        return scores

    def _start_engines(self) -> None:
        self._open = (self._open or _OpenEngine(self._weights, self._gated)) if self._heads and self._weights else None
        self._micro = (self._micro or MicroEngine()) if self._micros else None

"""openWakeWord's engine, and the two ways in which it saves work.

It rests while the room is steady. And it works on four hops at a time, which is much cheaper than one by one as the
weights are read once, until a score begins to rise: from then on no hop waits. A score gives one hop's warning but
seldom two, so the first sound after a pause, which is where most wake words are, goes in pairs.
"""

import random
from collections import deque
from collections.abc import Mapping
from functools import cache
from math import log

import numpy as np

from maxd.hearing.arrays import HOP, Floats, Scores
from maxd.hearing.wake.change import ChangeDetector
from maxd.hearing.wake.features import BATCH, EMBEDDING, HOPS_SEEN, Embedder, Spectrum, Weights
from maxd.hearing.wake.heads import LONGEST, Head

REST_AFTER = 10  # steady hops: no model fires this long after its word
FIRST_SOUND = 20  # hops
PRIMING = 3 * BATCH  # hops, enough for one embedding
# A score is rising if it is this many times its model's usual one, which can be anything from 1e-10 to 1e-3.
# Whatever that is, it is not rising below LOW, and always is above HIGH.
RISE, LOW, HIGH = log(20), log(1e-5), log(0.01)
UP, DOWN = 0.04, 0.2  # fixed steps find a low quantile of the scores, which wakes do not drag up


@cache
def hiss() -> Floats:
    """Hops of a quiet room. From the standard library, since importing numpy's generators takes time and memory."""
    noise = np.frombuffer(random.Random(0).randbytes(PRIMING * HOP), np.int8)
    return (noise.astype(np.float32) * np.float32(4e-6)).reshape(-1, HOP)


class OpenEngine:
    def __init__(self, weights: Weights, may_rest: bool) -> None:
        self._spectrum, self._embed, self._change = (
            Spectrum(weights),
            Embedder(weights),
            ChangeDetector() if may_rest else None,
        )
        self._embeddings = np.zeros((LONGEST + BATCH, EMBEDDING), np.float32)
        self._waiting: list[Floats] = []
        self._skipped: deque[Floats] = deque(maxlen=HOPS_SEEN + LONGEST)
        self._usual: dict[str, float] = {}
        self._rising = False
        self.reset()

    def reset(self) -> None:
        """Fills every state with hiss. From a state of zeros, the models fire on anything."""
        for hops in hiss().reshape(-1, BATCH, HOP):
            self._push([self._spectrum(hop) for hop in hops])
        self._embeddings[:] = self._embeddings[-1]
        self._waiting.clear()
        self._skipped.clear()
        self._steady = self._awake = 0

    def scores(self, samples: Floats, heads: Mapping[str, Head], hurry: bool) -> list[Scores]:
        power = self._spectrum(samples)
        changed = self._change is None or self._change.changed(power)
        if self._steady > REST_AFTER and changed:
            self._catch_up(heads)
        self._steady = 0 if changed else self._steady + 1
        if self._steady > REST_AFTER:
            self._skipped.append(power)
            self._awake = 0
            return [dict.fromkeys(heads, 0.0)]
        self._waiting.append(power)
        self._awake += 1
        batch = 2 if self._change and self._awake <= FIRST_SOUND else BATCH
        if len(self._waiting) < batch and not (hurry or self._rising) and self._steady < REST_AFTER:
            return []
        waiting, self._waiting = self._waiting, []
        self._push(waiting)
        return self._score(heads, len(waiting))

    def _catch_up(self, heads: Mapping[str, Head]) -> None:
        """Embeds as much of what was skipped as any model can see, so that resting changes no later score."""
        skipped = list(self._skipped)[-(HOPS_SEEN + max(head.length for head in heads.values())) :]
        for start in range(0, len(skipped), BATCH):
            self._push(skipped[start : start + BATCH])
        self._skipped.clear()

    def _push(self, powers: list[Floats]) -> None:
        self._embeddings[: -len(powers)] = self._embeddings[len(powers) :]
        self._embeddings[-len(powers) :] = self._embed(np.array(powers))

    def _score(self, heads: Mapping[str, Head], hops: int) -> list[Scores]:
        results: list[Scores] = [{} for _ in range(hops)]
        self._rising = False
        windows = {length: self._windows(length, hops) for length in {head.length for head in heads.values()}}
        for name, head in heads.items():
            for result, score in zip(results, head.scores(windows[head.length]), strict=True):
                result[name] = score
            level = log(score) if score > 1e-15 else -35.0
            usual = self._usual.get(name, level)
            self._usual[name] = usual + (UP if level > usual else -DOWN)
            self._rising = self._rising or level > min(max(usual + RISE, LOW), HIGH)
        return results

    def _windows(self, length: int, hops: int) -> Floats:
        ends = range(len(self._embeddings) - hops + 1, len(self._embeddings) + 1)
        return np.array([self._embeddings[end - length : end] for end in ends])

"""Likeness in meaning between a request and each group of examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from maxd.routing.encoder import Encoder, Vectors, read_cache, unit, write_cache
from maxd.routing.evidence import POLICY_OWNERS, SENSITIVE_OWNER, Groups, Match
from maxd.routing.phrases import opening_of

# The centre of an intent's examples is the steadier guide; the nearest one finds an unusual wording.
NEAREST_SHARE, NEAREST_SHARE_IF_BROAD = 0.3, 0.5
# The vote is a ridge regression on the nearest examples of all agents. It discounts what a request shares with many
# of them, such as "how do I", and its cost does not grow with their number.
VOTE_SHARE, VOTERS, RIDGE = 0.25, 48, 0.3
# Intents whose centres are this alike vote for each other, so two agents with the same skill do not split the vote.
TWINS = 0.8
# The model hears little but the object in "play Taylor Swift" or "buy batteries". An opening word that only one
# agent's examples use closes this share of the gap to a full score.
OPENING_SHARE = 0.25
# The model reads only the start of a long request, so overlapping passages of it are checked for sensitive topics too.
PASSAGE_WORDS = 24


class Examples:
    """One owner's groups, embedded."""

    def __init__(self, groups: Groups, vectors: Vectors) -> None:
        sizes = [len(phrases) for phrases in groups.values()]
        self.names = list(groups)
        self.vectors = vectors
        self.group_of = np.repeat(np.arange(len(sizes)), sizes)
        self.starts = np.cumsum([0, *sizes[:-1]])
        self.centres = unit(np.add.reduceat(self.vectors, self.starts))
        self.openings: dict[str, list[int]] = {}
        """By word, the group of each example that opens with it."""
        for group, phrases in enumerate(groups.values()):
            for opening in filter(None, map(opening_of, phrases)):
                self.openings.setdefault(opening, []).append(group)

    def scores(self, request: Vectors, nearest_share: float) -> tuple[Vectors, Vectors]:
        """The likeness of each group, and of each example."""
        each = self.vectors @ request
        nearest = np.maximum.reduceat(each, self.starts)
        groups: Any = nearest_share * nearest + (1 - nearest_share) * (self.centres @ request)
        return groups, each

    def by_name(self, request: Vectors) -> dict[str, float]:
        """The likeness of the one group that has the nearest example."""
        groups, each = self.scores(request, NEAREST_SHARE_IF_BROAD)
        group = self.group_of[each.argmax()]
        return {self.names[group]: float(groups[group])}


class Topics(Examples):
    """Groups too broad to have a telling centre. A ridge regression over all of their examples tells them apart."""

    def __init__(self, groups: Groups, vectors: Vectors) -> None:
        super().__init__(groups, vectors)
        self._weights = _ridge(vectors, np.eye(len(groups))[self.group_of])

    def by_name(self, request: Vectors) -> dict[str, float]:
        shares = np.sqrt(np.clip(_kernel(self.vectors @ request) @ self._weights, 0, 1))  # on the scale of a likeness
        return dict(zip(self.names, shares.tolist(), strict=True))


def _kernel(likeness: Vectors) -> Vectors:
    return np.square(np.maximum(likeness, 0))


def _ridge(vectors: Vectors, targets: Any) -> Vectors:
    weights: Vectors = np.linalg.solve(_kernel(vectors @ vectors.T) + RIDGE * np.eye(len(vectors)), targets)
    return weights


def best_matches(agents: dict[str, Examples], request: Vectors, opening: str) -> dict[str, Match]:
    if not agents:
        return {}
    everyone = list(agents.values())
    by_group, likeness = zip(*(examples.scores(request, NEAREST_SHARE) for examples in everyone), strict=True)
    votes = _votes(everyone, np.concatenate(likeness), [int(scores.argmax()) for scores in by_group])
    uses = sum(len(examples.openings.get(opening, ())) for examples in everyone)
    matches = {}
    for (id, examples), alike, vote in zip(agents.items(), by_group, votes.tolist(), strict=True):
        scores = (1 - VOTE_SHARE) * alike + VOTE_SHARE * vote
        if groups := examples.openings.get(opening):
            scores[groups] += OPENING_SHARE * (len(groups) / uses) ** 2 * (1 - scores[groups])
        best = scores.argmax()
        matches[id] = Match(float(scores[best]), examples.names[best])
    return matches


def _votes(everyone: list[Examples], likeness: Vectors, best: list[int]) -> Vectors:
    """For each agent, from 0 to 1, how much of the request its examples account for."""
    nearest = np.argpartition(-likeness, min(VOTERS, len(likeness) - 1))[:VOTERS]
    firsts = np.cumsum([0, *(len(examples.vectors) for examples in everyone)])
    owners = np.searchsorted(firsts, nearest, side="right") - 1
    voters = [(everyone[owner], row) for owner, row in zip(owners, nearest - firsts[owners], strict=True)]
    vectors = np.array([examples.vectors[row] for examples, row in voters])
    centres = np.array([examples.centres[examples.group_of[row]] for examples, row in voters])
    weights = _ridge(vectors, _kernel(likeness[nearest]))
    candidates = np.array([examples.centres[group] for examples, group in zip(everyone, best, strict=True)])
    backs = (np.arange(len(everyone))[:, None] == owners) | (candidates @ centres.T >= TWINS)
    votes: Vectors = np.clip(backs @ weights, 0, 1)
    return votes


class Meaning:
    def __init__(self, folder: Path, cache: Path | None, problems: dict[str, str]) -> None:
        self.encoder = Encoder(folder)
        self.learnt: dict[str, Examples] = {}
        self._cache, self._problems = cache, problems

    def compare(self, text: str) -> tuple[dict[str, Match], dict[str, dict[str, float]]]:
        """Each agent's best match, and the scores of the policy's groups, which are broader than an intent."""
        request, agents = self.encoder.embed(text), dict(self.learnt)
        policy = {owner: agents.pop(owner).by_name(request) for owner in POLICY_OWNERS if owner in agents}
        if len(words := text.split()) > PASSAGE_WORDS and SENSITIVE_OWNER in policy:
            for start in range(0, len(words) - PASSAGE_WORDS // 2, PASSAGE_WORDS // 2):
                passage = self.encoder.embed(" ".join(words[start : start + PASSAGE_WORDS]))
                for topic, score in self.learnt[SENSITIVE_OWNER].by_name(passage).items():
                    policy[SENSITIVE_OWNER][topic] = max(score, policy[SENSITIVE_OWNER][topic])
        return best_matches(agents, request, opening_of(text)), policy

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
        rows = [vectors[keys[phrase]] for phrases in groups.values() for phrase in phrases]
        self.learnt[owner] = (Topics if owner == SENSITIVE_OWNER else Examples)(groups, np.array(rows))
        if path and vectors.keys() != cached.keys():
            try:
                write_cache(path, vectors)
                self._problems.pop("cache", None)
            except OSError as error:
                self._problems["cache"] = f"examples are embedded at every start: {path.parent}: {error.strerror}"

"""Agents' spoken names, and finding one that a request calls on, however the recogniser spelt it."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from maxd.routing.phrases import COURTESIES, words_of

MAX_WORDS = 5
# How alike a name and what was heard must be. In "ask X to", X is surely a name, so more is forgiven.
SURELY_A_NAME, PERHAPS_A_NAME = 0.75, 0.85

POLITE = r"\W*(?:(?:please|ok|okay|hey|now|(?:can|could|would|will) you|i want to|i['\u2019]d like to|let me)\W+){0,3}"
ASK = re.compile(rf"{POLITE}(?:ask|tell)\W+", re.IGNORECASE)
OPEN = re.compile(rf"{POLITE}(?:open|launch|start|use|(?:talk|speak|switch) (?:to|with))\W+", re.IGNORECASE)
HAIL = re.compile(r"\W*(?P<greeting>(?:hey|hi|ok|okay)\W+)?", re.IGNORECASE)
USING = re.compile(r"\s(?:using|via|with|on)\s", re.IGNORECASE)
WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)?")
# After these, "on the radio" is the request itself.
NEEDS_ITS_OBJECT = {"turn", "switch", "put", "help", "is", "whats"}
JOINERS = {"to", "and"}
OPENERS = {"to", "for", "about", "if", "whether", "what", "whats", "when", "where", "how", "who", "why"}
NOBODY = {"me", "us", "my", "our", "him", "her", "them", "you", "your", "it", "a", "an", "the", *OPENERS}
SAME_SOUND = [("ph", "f"), ("ck|q|c(?![eihy])", "k"), ("c(?!h)|z", "s"), ("x", "ks"), ("y|ee|ea|ie", "i"), ("wh", "w")]


class Called(NamedTuple):
    id: str
    rest: str
    """The request without the words that name the agent."""
    in_passing: bool = False
    """As in "... with Coffee", which may not be meant as a name."""


def sound_of(name: str) -> str:
    """The same for spellings that sound alike, such as "Shoppe" and "shop", or "Tune In" and "TuneIn"."""
    sound = "".join(words_of(name)).removeprefix("the" if name.lower().startswith("the ") else "")
    for spelling, letter in SAME_SOUND:
        sound = re.sub(spelling, letter, sound)
    return re.sub(r"(?<=...)e$", "", re.sub(r"(\D)\1+", r"\1", sound))


class Names:
    """An agent answers to its id and to the names that it was given. No two agents share a sound."""

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._ids = {sound_of(id): id for id in ids}
        self._given: dict[str, str] = {}
        self._owners = self._ids

    def conflict(self, id: str, names: Iterable[str]) -> str | None:
        for name in names:
            if (owner := self._owners.get(sound_of(name), id)) != id:
                return f"the name {name!r} of {id} already belongs to {owner}"
        return None

    def give(self, id: str, names: Iterable[str]) -> None:
        """These replace the names that it had."""
        self._given = {sound: owner for sound, owner in self._given.items() if owner != id}
        self._given |= dict.fromkeys(map(sound_of, names), id)
        self._owners = self._ids | self._given

    def called(self, text: str) -> Called | None:
        found = max(self._readings(text), key=lambda reading: reading[0], default=None)
        return found and found[1]

    def _readings(self, text: str) -> Iterator[tuple[tuple[float, int], Called]]:
        """Each with its rank. A name that ends at "to" beats a longer one, or "Shop to" could take Shop's requests."""
        verb = ASK.match(text) or OPEN.match(text) or HAIL.match(text)
        assert verb
        for heard, after in _beginnings(text[verb.end() :]):
            following = next(iter(words_of(after[:40])), "")
            if verb.re is ASK:
                likeness, id = self._nearest(heard, SURELY_A_NAME if following in OPENERS else PERHAPS_A_NAME)
            elif verb.re is OPEN:
                likeness, id = self._nearest(heard, PERHAPS_A_NAME) if following in {"", *JOINERS} else (0, None)
            else:
                hailed = verb["greeting"] or after.startswith((",", ":"))
                likeness, id = 1, self._given_to(heard) if hailed else None
            if id:
                rest = after.lstrip(" ,.:;!?")
                rest = rest[len(following) :].lstrip(" ,") if following in JOINERS else rest
                yield (likeness, 1000 - len(heard) if following in OPENERS else len(heard)), Called(id, rest or text)
        for using in list(USING.finditer(text))[-1:]:
            if id := self._given_to(text[using.end() :]):
                rest = text[: using.start()]
                whole = NEEDS_ITS_OBJECT.issuperset(words_of(rest)[-1:])
                yield (0, 0), Called(id, text if whole else rest, in_passing=True)

    def _given_to(self, heard: str) -> str | None:
        """Ids are often plain words, as in "I need help with work", so the looser forms take only given names."""
        return None if COURTESIES.issuperset(words_of(heard)) else self._given.get(sound_of(heard))

    def _nearest(self, heard: str, least: float) -> tuple[float, str | None]:
        sound = sound_of(heard)
        if sound in self._owners:
            return 1, self._owners[sound]
        best: dict[str, float] = {}
        matcher = SequenceMatcher(b=sound)
        for name, id in self._owners.items():
            if len(name) > 3 and abs(len(name) - len(sound)) <= 1 + len(name) // 8:
                matcher.set_seq1(name)
                if matcher.quick_ratio() >= least and matcher.ratio() >= least:
                    best[id] = max(matcher.ratio(), best.get(id, 0))
        top = max(best.values(), default=0)
        nearest = [id for id, likeness in best.items() if likeness == top]
        return top, nearest[0] if len(nearest) == 1 else None


def _beginnings(text: str) -> Iterator[tuple[str, str]]:
    """Each run of words at the start that could be a name, with what follows it."""
    words = list(islice(WORD.finditer(text), MAX_WORDS))
    if words and words[0][0].lower() in ("me", "us"):
        return
    for word in words:
        if (heard := text[: word.end()]).lower() not in NOBODY:
            yield heard, text[word.end() :]

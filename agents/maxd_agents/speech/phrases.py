"""How unlike the expected phrases a transcript is. The recogniser subtracts this from a reading's log-likelihood.

It looks at pairs of words, so "cancel all my timers" gains from "cancel all timers" and "list my timers".
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

from maxd.sdk import plain_words

NEW_PAIR, NEW_WORD = 1.5, 4.0
ALIKE, SHORTEST = 0.9, 9  # the likeness, and the length in characters, of a text that is nearly a phrase
AMOUNTS = {"a", "an", "some"}
EDGE, NUMBER = ".", "#"


def words_of(text: str) -> list[str]:
    """All amounts are alike, or the example "ten minutes" would turn two minutes into ten."""
    return [NUMBER if word[-1].isdigit() or word in AMOUNTS else word for word in plain_words(text).split()]


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        sentences = [[EDGE, *words_of(phrase), EDGE] for phrase in phrases]
        self._words = sorted({f"{word} " for words in sentences for word in words})
        self._pairs = sorted({f"{first} {second} " for words in sentences for first, second in pairwise(words)})
        self._by_letters = {"".join(words[1:-1]): " ".join(words[1:-1]) for words in sentences}

    def nearly(self, text: str) -> str | None:
        """The phrase that `text` misses by a letter or two, as "what time is do I have" does."""
        words = words_of(text)
        long_enough = len(" ".join(words)) >= SHORTEST
        close = get_close_matches("".join(words), self._by_letters, 1, ALIKE) if long_enough else []
        return next((self._by_letters[each] for each in close if self._by_letters[each].split() != words), None)

    def cost(self, text: str, *, finished: bool) -> float:
        """The last word of a text that is not `finished` may go on, and costs as little as it could."""
        if not self._words:
            return 0
        words = [f"{word} " for word in (EDGE, *words_of(text), *EDGE * finished)]
        if not finished and text[-1:].isalpha():
            words[-1] = words[-1].rstrip()
        return sum(self._cost_of_second(*pair) for pair in pairwise(words))

    def _cost_of_second(self, first: str, second: str) -> float:
        if not _has(self._words, second):
            return NEW_WORD
        return NEW_PAIR if _has(self._words, first) and not _has(self._pairs, first + second) else 0


def begins(text: str, phrase: str, *, finished: bool) -> bool:
    """Whether `text` is a phrase that `Phrases.nearly` gave, or could still become it."""
    words = " ".join(words_of(text))
    if finished:
        return words == phrase
    return f"{phrase} ".startswith(words if text[-1:].isalnum() or text.endswith("'") else f"{words} ")


@lru_cache(16)
def indexed(phrases: tuple[str, ...]) -> Phrases:
    """An agent sends the same phrases with each request."""
    return Phrases(phrases)


def _has(entries: Sequence[str], beginning: str) -> bool:
    place = bisect_left(entries, beginning)
    return place < len(entries) and entries[place].startswith(beginning)

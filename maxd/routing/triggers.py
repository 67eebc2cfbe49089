"""Other people's patterns, each run on a budget. For the worker's main thread only, since the budget is a signal."""

import re
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from maxd.routing.evidence import Profile
from maxd.routing.phrases import mentions, words_of

# Seconds of CPU for all of one owner's patterns.
TO_COMPILE, TO_SEARCH = 0.5, 0.05


class Overrun(Exception):
    pass


def _overrun(*_: object) -> NoReturn:
    raise Overrun("one of them ran away")


class Triggers:
    """An owner whose pattern runs away loses all of its patterns until it is updated, so it costs the others once."""

    def __init__(self, corrections: list[tuple[str | None, str | None]], problems: dict[str, str]) -> None:
        signal.signal(signal.SIGVTALRM, _overrun)
        self._problems = problems
        self._topics: dict[str, list[str]] = {}
        self._patterns: dict[str, tuple[list[re.Pattern[str]], list[re.Pattern[str]]]] = {}
        self._corrections = [f"correction {number}" for number in range(1, len(corrections) + 1)]
        for owner, (pattern, reply_pattern) in zip(self._corrections, corrections, strict=True):
            self._compile(owner, [pattern or ""], [reply_pattern or ""])

    def update(self, id: str, profile: Profile) -> None:
        self._topics[id] = profile["topics"]
        self._compile(id, profile["patterns"], profile["reply_patterns"])

    def corrections(self, text: str, reply: str) -> list[int]:
        return [index for index, owner in enumerate(self._corrections) if all(self._search(owner, text, reply))]

    def fired(self, text: str, reply: str) -> dict[str, str]:
        """By agent, the reason."""
        words, reasons = words_of(text), {}
        for id, topics in self._topics.items():
            on_request, on_reply = self._search(id, text, reply)
            if on_request:
                reasons[id] = "one of its patterns matches the request"
            elif on_reply and reply:
                reasons[id] = "one of its patterns matches the previous reply"
            elif topics and mentions(words, topics):
                reasons[id] = "the request mentions one of its topics"
        return reasons

    def _compile(self, owner: str, on_request: list[str], on_reply: list[str]) -> None:
        self._problems.pop(f"patterns of {owner}", None)
        self._patterns.pop(owner, None)
        if on_request or on_reply:
            with self._budget(owner, TO_COMPILE), warnings.catch_warnings(action="ignore"):
                first, second = ([re.compile(p, re.IGNORECASE) for p in kind] for kind in (on_request, on_reply))
                self._patterns[owner] = first, second

    def _search(self, owner: str, text: str, reply: str) -> tuple[bool, bool]:
        if owner in self._patterns:
            on_request, on_reply = self._patterns[owner]
            with self._budget(owner, TO_SEARCH):
                return any(p.search(text) for p in on_request), any(p.search(reply) for p in on_reply)
        return False, False

    @contextmanager
    def _budget(self, owner: str, seconds: float) -> Iterator[None]:
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
                yield
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except (Overrun, re.error) as error:
            self._patterns.pop(owner, None)
            self._problems[f"patterns of {owner}"] = f"the patterns of {owner} are off: {error}"

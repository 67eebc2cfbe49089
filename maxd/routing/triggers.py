"""Other people's patterns, each run on a budget. For the worker's main thread only, since the budget is a signal."""

import re
import signal
import warnings
from typing import NoReturn

from maxd.routing.evidence import Profile
from maxd.routing.phrases import mentions, words_of

CPU_SECONDS = 0.05


class Overrun(Exception):
    pass


def _overrun(*_: object) -> NoReturn:
    raise Overrun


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
        try:
            with warnings.catch_warnings(action="ignore"):
                if on_request or on_reply:
                    compiled = [
                        [re.compile(pattern, re.IGNORECASE) for pattern in kind] for kind in (on_request, on_reply)
                    ]
                    self._patterns[owner] = compiled[0], compiled[1]
        except re.error as error:
            self._problems[f"patterns of {owner}"] = f"the patterns of {owner} are off: {error}"

    def _search(self, owner: str, text: str, reply: str) -> tuple[bool, bool]:
        if owner not in self._patterns:
            return False, False
        on_request, on_reply = self._patterns[owner]
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
            found = any(p.search(text) for p in on_request), any(p.search(reply) for p in on_reply)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except Overrun:
            del self._patterns[owner]
            self._problems[f"patterns of {owner}"] = f"the patterns of {owner} are off: one of them ran away"
            return False, False
        return found

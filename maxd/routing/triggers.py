"""Other people's patterns, each run on a budget. For a process's main thread only, since the budget is a signal."""

import re
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from maxd.routing.evidence import PatternPairs

# Seconds of CPU for all of one owner's patterns.
TO_COMPILE, TO_SEARCH = 0.5, 0.05


class Overrun(Exception):
    pass


def _overrun(*_: object) -> NoReturn:
    raise Overrun("one of them ran away")


class Triggers:
    """An owner whose pattern runs away loses all of its patterns until it is updated, so it costs the others once."""

    def __init__(self, problems: dict[str, str], to_search: float = TO_SEARCH) -> None:
        self._problems, self._to_search = problems, to_search
        self._patterns: dict[str, tuple[list[re.Pattern[str]], list[re.Pattern[str]]]] = {}

    def update(self, owner: str, on_request: list[str], on_reply: list[str]) -> None:
        self._problems.pop(f"patterns of {owner}", None)
        self._patterns.pop(owner, None)
        if on_request or on_reply:
            signal.signal(signal.SIGVTALRM, _overrun)
            with self._budget(owner, TO_COMPILE), warnings.catch_warnings(action="ignore"):
                first, second = ([re.compile(p, re.IGNORECASE) for p in kind] for kind in (on_request, on_reply))
                self._patterns[owner] = first, second

    def fired(self, text: str, reply: str) -> dict[str, str]:
        """By owner, the reason."""
        reasons = {}
        for owner in list(self._patterns):
            on_request, on_reply = self.search(owner, text, reply)
            if on_request or (on_reply and reply):
                reasons[owner] = f"one of its patterns matches the {'request' if on_request else 'previous reply'}"
        return reasons

    def search(self, owner: str, text: str, reply: str) -> tuple[bool, bool]:
        if owner in self._patterns:
            on_request, on_reply = self._patterns[owner]
            with self._budget(owner, self._to_search):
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


class Corrections:
    def __init__(self, patterns: PatternPairs, problems: dict[str, str], to_search: float = TO_SEARCH) -> None:
        self._triggers = Triggers(problems, to_search)
        self._owners = [f"correction {number}" for number in range(1, len(patterns) + 1)]
        for owner, (pattern, reply_pattern) in zip(self._owners, patterns, strict=True):
            self._triggers.update(owner, [pattern or ""], [reply_pattern or ""])

    def matching(self, text: str, reply: str) -> list[int]:
        return [index for index, owner in enumerate(self._owners) if all(self._triggers.search(owner, text, reply))]

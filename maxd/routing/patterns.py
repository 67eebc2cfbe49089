"""Other people's regular expressions, run with a cap on time and memory. For the worker's main thread only.

A pattern that passes a cap has no answer for that one request. It stays on, since the request's text may be to blame,
and whoever wrote that text must not be able to turn a pattern off.
"""

import re
import resource
import signal
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from maxd.routing.evidence import CorrectionPatterns

# Seconds of CPU for one agent's patterns, or for one correction.
TO_COMPILE, TO_SEARCH = 0.5, 0.05
SEARCH_BYTES = 16 * 1024 * 1024

Patterns = list[re.Pattern[str]]


class PatternFailed(Exception):
    pass


@contextmanager
def capped_memory() -> Iterator[None]:
    """Within it, the process can grow by `SEARCH_BYTES` and no more."""
    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    cap = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize() + SEARCH_BYTES
    resource.setrlimit(resource.RLIMIT_DATA, (cap if soft == resource.RLIM_INFINITY else min(cap, soft), hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


@contextmanager
def _capped_time(seconds: float) -> Iterator[None]:
    def overrun(*_: object) -> NoReturn:
        raise PatternFailed("it takes too long")

    signal.signal(signal.SIGPROF, overrun)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    except MemoryError:
        raise PatternFailed("it takes too much memory") from None
    except Exception as error:  # `re` also raises RuntimeError and SystemError, on patterns that it has compiled
        raise PatternFailed(str(error)) from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _compile(on_request: Iterable[str], on_reply: Iterable[str]) -> tuple[Patterns, Patterns]:
    with warnings.catch_warnings(action="ignore"), _capped_time(TO_COMPILE):
        first, second = ([re.compile(pattern, re.IGNORECASE) for pattern in kind] for kind in (on_request, on_reply))
    return first, second


class Triggers:
    """The agents' patterns."""

    def __init__(self, problems: dict[str, str]) -> None:
        self._problems = problems
        self._patterns: dict[str, tuple[Patterns, Patterns]] = {}

    def update(self, agent: str, on_request: list[str], on_reply: list[str]) -> None:
        self._problems.pop(f"patterns of {agent}", None)
        self._patterns.pop(agent, None)
        try:
            if on_request or on_reply:
                self._patterns[agent] = _compile(on_request, on_reply)
        except PatternFailed as error:
            self._problems[f"patterns of {agent}"] = f"the patterns of {agent} cannot be compiled: {error}"

    def fired(self, text: str, reply: str, reply_readers: list[str] | None) -> dict[str, str]:
        """By agent, the reason. Being chosen by the reply tells of it, so only `reply_readers` can be, if given."""
        reasons = {}
        for agent, (on_request, on_reply) in self._patterns.items():
            self._problems.pop(f"patterns of {agent}", None)
            reads_reply = reply_readers is None or agent in reply_readers
            try:
                with _capped_time(TO_SEARCH):
                    if any(pattern.search(text) for pattern in on_request):
                        reasons[agent] = "one of its patterns matches the request"
                    elif reply and reads_reply and any(pattern.search(reply) for pattern in on_reply):
                        reasons[agent] = "one of its patterns matches the previous reply"
            except PatternFailed as error:
                self._problems[f"patterns of {agent}"] = f"a pattern of {agent} failed on the last request: {error}"
        return reasons


class Corrections:
    """The patterns of the policy's corrections."""

    def __init__(self, corrections: CorrectionPatterns, problems: dict[str, str]) -> None:
        self._corrections, self._problems = corrections, problems
        self._compiled: dict[int, tuple[Patterns, Patterns]] = {}

    def matching(self, text: str, reply: str) -> list[int] | None:
        """The indexes of those that apply. None if one that can keep a request back could not be run."""
        self._problems.pop("corrections", None)
        found = []
        for index, (pattern, reply_pattern, restricts) in enumerate(self._corrections):
            try:
                if index not in self._compiled:
                    self._compiled[index] = _compile([pattern or ""], [reply_pattern or ""])
                (on_request,), (on_reply,) = self._compiled[index]
                with _capped_time(TO_SEARCH):
                    found += [index] if on_request.search(text) and on_reply.search(reply) else []
            except PatternFailed as error:
                self._problems["corrections"] = f"correction {index + 1} failed on the last request: {error}"
                if restricts:
                    return None
        return found

"""What the daemon needs of a clock. The event loop is one, and tests pass one that they move by hand."""

from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def time(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer: ...


class Alarm:
    """Calls back once, at the earliest of the times that it was set for since it last rang."""

    def __init__(self, clock: Clock, callback: Callable[[], object]) -> None:
        self._clock, self._callback = clock, callback
        self._timer: Timer | None = None
        self._when = float("inf")

    def ring_by(self, when: float) -> None:
        if when < self._when:
            self.cancel()
            self._when, self._timer = when, self._clock.call_at(when, self._ring)

    def ring_within(self, seconds: float) -> None:
        self.ring_by(self._clock.time() + seconds)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._when, self._timer = float("inf"), None

    def _ring(self) -> None:
        self.cancel()
        self._callback()

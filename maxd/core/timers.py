"""The timers and alarms that agents say they keep, for the owner to see. The agents count and ring them."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from maxd.errors import InvalidArgument, LimitExceeded
from maxd.focus.events import Event, Left

MAX_TIMERS = 48  # of one agent; they fit into one call


class TimerKind(StrEnum):
    TIMER = auto()
    ALARM = auto()
    REMINDER = auto()
    SLEEP = auto()


class ListedTimer(NamedTuple):
    id: int
    kind: TimerKind
    due: float | None = None
    """In seconds since 1970. It is None while the timer is paused."""
    paused_with: float | None = None
    weekdays: int | None = None
    """A bit for each day on which it repeats, from Monday up."""
    label: str | None = None


class ListedTimers:
    def __init__(self) -> None:
        self.by_agent: dict[str, list[ListedTimer]] = {}
        self.revision = 0

    def set(self, agent: str, timers: list[ListedTimer]) -> None:
        if len(timers) > MAX_TIMERS:
            raise LimitExceeded(f"an agent may list {MAX_TIMERS} timers")
        if any((timer.due is None) == (timer.paused_with is None) for timer in timers):
            raise InvalidArgument("a timer has either due or paused_with")
        if len({timer.id for timer in timers}) < len(timers):
            raise InvalidArgument("each timer needs an id of its own")
        if timers != self.by_agent.get(agent, []):
            self.by_agent[agent], self.revision = timers, self.revision + 1

    def has(self, agent: str, id: int) -> bool:
        return any(timer.id == id for timer in self.by_agent.get(agent, []))

    def follow(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, Left):
                self.set(event.agent, [])

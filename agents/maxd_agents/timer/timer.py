"""One thing that will be due: a timer, an alarm, a reminder or the sleep timer."""

import itertools
import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from maxd_agents.timer.schedule import Schedule
from maxd_agents.timer.system_clock import SystemClock

TOO_LATE = 3600  # what was due this long ago, while the device was off, would only puzzle the user


class Kind(StrEnum):
    TIMER = "timer"
    ALARM = "alarm"
    REMINDER = "reminder"
    SLEEP = "sleep"


@dataclass(eq=False, repr=False)  # no repr, so that a label cannot reach the log
class Timer:
    """It follows its `schedule` if it has one, and otherwise counts down."""

    clock: SystemClock
    kind: Kind = Kind.TIMER
    label: str = ""
    """A timer's or an alarm's name, or a reminder's text."""
    length: float = 0
    """What a countdown was set for."""
    schedule: Schedule | None = None
    snoozed: bool = False
    paused_with: float | None = None
    due: float = 0
    """By the clock's uptime. With a schedule, it is only what was expected when it was set."""
    rings_at: float | None = None
    """By the wall clock, for what was set before this boot. Only that clock knows how long the device was off, and it
    may learn that later. Until then `due` keeps a clock that is behind from making the timer longer than it was."""
    set_at: float = -math.inf
    """By the clock's uptime, when the user set it. It is not stored."""
    number: int = field(default_factory=itertools.count(1).__next__)
    """What the daemon knows it by. It is not stored either."""

    @property
    def left(self) -> float:
        if self.paused_with is not None:
            return self.paused_with
        if self.schedule:
            return self.next_time.timestamp() - self.clock.wall()
        by_uptime = self.due - self.clock.uptime()
        return by_uptime if self.rings_at is None else min(by_uptime, self.rings_at - self.clock.wall())

    @property
    def next_time(self) -> datetime:
        if self.schedule:
            return self.schedule.next_after(self.clock.wall() - TOO_LATE)
        return datetime.fromtimestamp(self.clock.wall() + self.left)

    @property
    def paused(self) -> bool:
        return self.paused_with is not None

    @property
    def has_rung(self) -> bool:
        """It rings now, or is snoozed."""
        return self.left <= 0 or self.snoozed

    def set(self, when: float | Schedule) -> None:
        """Anew: for so many seconds, or for a time of day."""
        self.snoozed, self.set_at = False, self.clock.uptime()
        if isinstance(when, Schedule):
            self.follow(when)
        else:
            self.length = when
            self.count_down(when)

    def count_down(self, seconds: float) -> None:
        """From now."""
        self.due, self.rings_at, self.paused_with, self.schedule = self.clock.uptime() + seconds, None, None, None

    def follow(self, schedule: Schedule) -> None:
        self.schedule, self.rings_at, self.length = schedule, None, 0
        self.due = self.clock.uptime() + self.left

    def extend(self, seconds: float) -> None:
        """Or shortens it. One that rings gets `seconds` from now."""
        if self.schedule:
            self.follow(self.schedule.moved(timedelta(seconds=seconds)))
        elif self.paused_with is not None:
            self.paused_with += seconds
        elif self.left <= 0:
            self.snooze(seconds)
        else:
            self.due += seconds
            self.rings_at = self.rings_at and self.rings_at + seconds

    def snooze(self, seconds: float) -> None:
        self.count_down(seconds)
        self.snoozed = True

    def pause(self) -> None:
        if self.left > 0:
            self.paused_with = self.left

    def resume(self) -> None:
        if self.paused_with is not None:
            self.count_down(self.paused_with)

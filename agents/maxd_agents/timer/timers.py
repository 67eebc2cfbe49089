"""Keeps the timers, alarms and reminders, and has each ring when it is due.

All that is derived is settled in `_settle`: what rings, what was missed, what is on disk and when to look again. It
runs after each change, when the next timer is due, and once a minute while any is running, since nothing announces a
stepped clock or a new time zone. With no timer running, nothing runs at all.
"""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

from maxd.sdk import Agent, ListedTimer
from maxd_agents.timer import store
from maxd_agents.timer.bell import Bell
from maxd_agents.timer.schedule import DAY, Schedule
from maxd_agents.timer.system_clock import SystemClock
from maxd_agents.timer.timer import TOO_LATE, Kind, Timer

log = logging.getLogger(__name__)

LOOK_AGAIN_SECONDS = 60
TOO_LATE_FOR_SLEEP = 300  # by then, other music may be playing
SMALLEST_STEP = 1


class Timers:
    def __init__(self, agent: Agent, file: Path, snooze: float, clock: SystemClock | None = None) -> None:
        self._agent, self._file, self._snooze = agent, file, snooze
        self.clock, self.bell = clock or SystemClock(), Bell(agent)
        self._timers = store.load(file, self.clock)
        self._ringing: dict[Timer, asyncio.Task[Any]] = {}
        self._jumped_over: dict[Timer, Timer] = {}
        """Those that a step of the clock has moved or dropped, as they were before, in case the step is taken back."""
        self._waiting: asyncio.Task[Any] | None = None
        self._saved_boot_time: float | None = None
        """When the device booted, by the wall clock as the file has it. None if the file is out of date."""
        agent.timers.on_cancel(lambda number: self.cancel(*(timer for timer in self._timers if timer.number == number)))

    @property
    def all(self) -> list[Timer]:
        """The soonest first. Those that ring have nothing `left`."""
        return sorted(self._timers, key=lambda timer: timer.left)

    def of_kind(self, kind: Kind) -> list[Timer]:
        """In the order in which they were set."""
        return [timer for timer in self._timers if timer.kind is kind]

    def restore(self) -> None:
        if self._timers:
            self._settle()

    def add(self, when: float | Schedule, kind: Kind = Kind.TIMER, label: str = "") -> Timer:
        """`when` is in so many seconds, or at a time of day."""
        with self.changing():
            self._timers.append(timer := Timer(self.clock, kind, label))
            timer.set(when)
        return timer

    def cancel(self, *timers: Timer) -> None:
        with self.changing():
            self._timers = [timer for timer in self._timers if timer not in timers]
            self._jumped_over = {timer: before for timer, before in self._jumped_over.items() if timer not in timers}

    def snooze(self, timer: Timer, seconds: float | None = None) -> None:
        with self.changing():
            timer.snooze(seconds or self._snooze)

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        """A timer may be changed only inside this block. Afterwards the change is in force, and on disk."""
        yield
        self._saved_boot_time = None
        self._settle()

    def name_of(self, timer: Timer) -> str:
        return timer.label

    def _list_for_owner(self) -> None:
        self._agent.timers.set([self._listed(timer) for timer in self.all])

    def _listed(self, timer: Timer) -> ListedTimer:
        due = None if timer.paused else max(0, round(self.clock.wall() + timer.left, 1))
        weekdays = timer.schedule.repeats if timer.schedule else ()
        return ListedTimer(timer.number, timer.kind, due, timer.paused_with, weekdays, self.name_of(timer))

    def _settle(self) -> None:
        self.clock.now()  # takes up a new time zone
        self._undo_false_steps()
        for timer in [timer for timer in self._ringing if timer not in self._timers or timer.left > 0]:
            self._ringing.pop(timer).cancel()
        for timer in [timer for timer in self._timers if timer not in self._ringing and timer.left <= 0]:
            self._saved_boot_time = None
            if timer.left > -(TOO_LATE_FOR_SLEEP if timer.kind is Kind.SLEEP else TOO_LATE):
                self._begin_ringing(timer)
            else:
                self._miss(timer)
        self._save_if_out_of_date()
        self._list_for_owner()
        if self._waiting:
            self._waiting.cancel()
        waits = [timer.left for timer in self._timers if timer not in self._ringing and not timer.paused]
        if waits or self._jumped_over:
            self._waiting = self._agent.spawn(self._settle_in(min([*waits, LOOK_AGAIN_SECONDS])))

    async def _settle_in(self, seconds: float) -> None:
        await self.clock.sleep(seconds)
        self._waiting = None
        self._settle()

    def _begin_ringing(self, timer: Timer) -> None:
        if timer.schedule and timer.schedule.repeats:  # it goes on, whatever is done with the copy that rings
            timer.follow(timer.schedule.starting(timer.next_time.date() + DAY))
            self._timers.append(timer := Timer(self.clock, timer.kind, timer.label))
        timer.count_down(0)
        self._ringing[timer] = self._agent.spawn(self._ring(timer))

    async def _ring(self, timer: Timer) -> None:
        await self.bell.ring(timer, partial(self.snooze, timer))
        del self._ringing[timer]
        self.cancel(timer)

    def _undo_false_steps(self) -> None:
        for timer, before in list(self._jumped_over.items()):
            untouched = timer.set_at == before.set_at
            if untouched and before.left > 0:
                self._timers = [*(other for other in self._timers if other is not timer), before]
                self._saved_boot_time = None
            elif untouched and before.due > self.clock.uptime():
                continue
            del self._jumped_over[timer]

    def _miss(self, timer: Timer) -> None:
        self._jumped_over[timer] = copy(timer)
        if timer.schedule and timer.rings_at is None and timer.due > self.clock.uptime():
            # It was set by a clock that was behind, and the wait that the user expected is not over.
            timer.follow(timer.schedule.starting_after(self.clock.now()))
        else:
            self._timers.remove(timer)
            log.warning("%s: one %s was due too long ago to ring now, and is dropped", self._agent.id, timer.kind)

    def _save_if_out_of_date(self) -> None:
        """A step of the clock makes it so, since after a power cut only the wall clock's times are of use."""
        boot_time = self.clock.wall() - self.clock.uptime()
        if self._saved_boot_time is None or abs(boot_time - self._saved_boot_time) > SMALLEST_STEP:
            store.save(self._file, self._timers, self.clock)
            self._saved_boot_time = boot_time

"""Timers that count down and ring."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from maxd.sdk import Agent, ClaimEnded, Denied
from maxd_agents.sound import tones
from maxd_agents.timer import store
from maxd_agents.timer.store import Timer

log = logging.getLogger(__name__)

TOO_LATE = 3600  # a timer that ran out this long before the agent came back would only puzzle the user
RETRY_SECONDS = 1
MOST_RINGING = 8  # the others wait their turn, since the daemon gives an agent only so many streams


class Timers:
    def __init__(self, agent: Agent, file: Path, snooze: float) -> None:
        self._agent, self._file, self._snooze = agent, file, snooze
        self._stored = store.load(file)
        self._tasks: dict[Timer, asyncio.Task[Any]] = {}
        self._bells = asyncio.Semaphore(MOST_RINGING)

    @property
    def all(self) -> list[Timer]:
        """The soonest first. Those that ring have nothing `left`."""
        return sorted(self._tasks, key=lambda timer: timer.due)

    def restore(self) -> None:
        for timer in self._stored:
            if timer.left > -TOO_LATE:
                self._start(timer)
            else:
                log.warning("%s: a timer ran out over an hour ago, while the agent was not running", self._agent.id)
        if len(self._tasks) < len(self._stored):
            store.save(self._file, self._tasks)

    def add(self, length: float) -> None:
        self._start(Timer(length, time.monotonic() + length))
        store.save(self._file, self._tasks)

    def cancel(self, *timers: Timer) -> None:
        for timer in timers:
            if task := self._tasks.pop(timer, None):
                task.cancel()
        store.save(self._file, self._tasks)

    def _start(self, timer: Timer) -> None:
        self._tasks[timer] = self._agent.spawn(self._run(timer))

    async def _run(self, timer: Timer) -> None:
        def snooze() -> None:
            self.add(self._snooze)
            self.cancel(timer)

        await asyncio.sleep(timer.left)
        with contextlib.suppress(ClaimEnded):
            while True:
                with contextlib.suppress(Denied):  # the device is being set up
                    alert = self._agent.activity("alerts", controls={"snooze": snooze}, experience="timer")
                    async with self._bells, alert:
                        await alert.play(_ringing(), tones.RATE)
                await asyncio.sleep(RETRY_SECONDS)
        self.cancel(timer)


async def _ringing() -> AsyncIterator[bytes]:
    sound = tones.ring()
    while True:
        yield sound

"""The timer agent with no daemon: a clock that tests move, the real grammar, and a bell that only takes notes."""

import asyncio
from datetime import datetime

from maxd.language.grammar import understand
from maxd.sdk import Agent, Outcome
from maxd_agents.locale import answer_in, current_language
from maxd_agents.timer.assistant import TimerAssistant
from maxd_agents.timer.system_clock import SystemClock
from maxd_agents.timer.timers import Timers
from tests.clock import FakeClock

HOUR = 3600


class DeviceClock(SystemClock):
    def __init__(self, local_time):
        self._passing, self._boots, self._booted_at = FakeClock(), 0, -50.0
        self._wall_at_zero = datetime.fromisoformat(local_time).timestamp()
        self.sleeps = 0

    def boot_id(self):
        return f"boot {self._boots}"

    def uptime(self):
        return self._passing.now - self._booted_at

    def wall(self):
        return self._wall_at_zero + self._passing.now

    async def sleep(self, seconds):
        self.sleeps += 1
        timer = self._passing.call_at(self._passing.now + seconds, (over := asyncio.Event()).set)
        try:
            await over.wait()
        finally:
            timer.cancel()

    async def advance(self, seconds):
        await asyncio.sleep(0)
        await self._passing.advance(seconds)

    def suspend(self, seconds):
        """Both clocks go on, but nothing runs, and what sleeps does not count it."""
        self._booted_at -= seconds
        self.step(seconds)

    def step(self, seconds):
        self._wall_at_zero += seconds

    def boot(self, off_for):
        """As a board with no clock of its own: it starts with the time at which it went off."""
        self._passing.now += off_for
        self._boots, self._booted_at = self._boots + 1, self._passing.now
        self.step(-off_for)


class Keeper(Agent):
    """It never connects."""

    def __init__(self, rig):
        super().__init__(rig.id)
        self.spawn = rig.spawn


class Rig:
    """Stands in for the `Agent` and the `Conversation` too."""

    id = "timer"

    def __init__(self, file, local_time="2027-01-04 14:00", language="en"):
        answer_in(language)
        self.file, self.clock, self._tasks = file, DeviceClock(local_time), []
        self.rang = []
        """The local time and the label of each that began to ring. The user stops it at once, unless `unheeded`."""
        self.unheeded = False
        self.start()

    def start(self):
        self.stop()
        self.timers = Timers(Keeper(self), self.file, 300, self.clock)
        self.timers.bell.ring = self._ring
        self.assistant = TimerAssistant(self, None, self.timers)
        self.timers.restore()

    def stop(self):
        while self._tasks:
            self._tasks.pop().cancel()

    def power_cut(self, seconds):
        self.stop()
        self.clock.boot(off_for=seconds)
        self.start()

    async def tell(self, request, *replies):
        self._said, self._replies = [], list(replies)
        await self.assistant.understand(request, self)
        return " ".join(self._said)

    async def _ring(self, timer, snooze):
        self.rang.append(f"{self.clock.now():%a %H:%M} {timer.label}".strip())
        if self.unheeded:
            await asyncio.Event().wait()

    @property
    def dialog(self):
        return self

    async def delegate(self, request):
        self._said.append(f"({request.text})")
        return Outcome("finished")

    def spawn(self, work):
        self._tasks.append(task := asyncio.create_task(work))
        return task

    async def others(self):
        return []

    async def meaning_of(self, text, offer=()):
        return understand(text, current_language(), offer)

    async def say(self, text):
        self._said.append(text)

    async def ask(self, question):
        await self.say(question)
        return self._replies.pop(0) if self._replies else ""

    def on_dialog(self, _):
        pass

    on_request = on_bid = declare = on_dialog

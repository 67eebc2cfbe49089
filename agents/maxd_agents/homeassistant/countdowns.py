"""Home Assistant's timers. It says when one is up, but they are counted here too, in case it is away by then.

On disk, each has Home Assistant's id as its label. Their names are kept only in memory.
"""

import asyncio
import contextlib
import logging
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from aioesphomeapi import api_pb2 as api
from pydantic import BaseModel, FiniteFloat

from maxd.sdk import Agent, DamagedFile, MaxdError, plain_words, printable, read_versioned, write_atomically
from maxd_agents.timer.system_clock import SystemClock
from maxd_agents.timer.timer import Timer
from maxd_agents.timer.timers import Timers

log = logging.getLogger(__name__)

GRACE_SECONDS = 2  # Home Assistant's own word normally comes first
SNOOZE_SECONDS = 300
MAX_COUNTED = 100


class EarlierCountdown(BaseModel):
    seconds_left: FiniteFloat
    saved_at: FiniteFloat


class EarlierFile(BaseModel):
    """As maxd 0.2.0 wrote it."""

    format: int
    countdowns: dict[str, EarlierCountdown]


class Disowned(BaseModel):
    format: int = 1
    ids: list[str] = []


class Countdowns(Timers):
    def __init__(self, agent: Agent, folder: Path, clock: SystemClock | None = None) -> None:
        super().__init__(agent, folder / f"timers-{agent.id}.json", SNOOZE_SECONDS, clock)
        self._earlier_file = folder / f"countdowns-{agent.id}.json"
        self._names: dict[Timer, str] = {}
        self._seen = deque((timer.label for timer in self.all), maxlen=2 * MAX_COUNTED)
        """An id that is here and has no timer has rung or been cancelled, whatever Home Assistant says later."""
        self._disowned_file = folder / f"disowned-{agent.id}.json"
        self._disowned: deque[str] = deque(maxlen=MAX_COUNTED)
        with contextlib.suppress(MaxdError):  # at worst, a timer rings twice
            self._disowned += (read_versioned(self._disowned_file, Disowned, "format", 1) or Disowned()).ids
        self.changed = asyncio.Event()

    def restore(self) -> None:
        super().restore()
        self._take_over_earlier_file()
        self.changed.set()

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        with super().changing():
            yield
        self._names = {timer: name for timer, name in self._names.items() if timer in self.all}
        self.changed.set()

    def name_of(self, timer: Timer) -> str:
        return self._names.get(timer, "")

    def has(self, name: str = "", length: float | None = None) -> bool:
        """Whether such a timer may be here. After a restart, any may have that name."""
        name = plain_words(name)
        return any(name in self._names.get(timer, name) and length in (None, timer.length) for timer in self.all)

    def cancel_all(self) -> bool:
        """Says whether any was still running in Home Assistant."""
        running = any(map(_is_running, self.all))
        self.cancel(*self.all)
        return running

    def disown(self, id: str) -> None:
        """For a timer that another agent has set as well. The protocol cannot cancel it in Home Assistant."""
        self._disowned.append(id)
        with contextlib.suppress(OSError):
            write_atomically(self._disowned_file, Disowned(ids=list(self._disowned)).model_dump_json().encode(), 0o600)

    def receive(self, event: api.VoiceAssistantTimerEventResponse) -> None:
        if event.timer_id in self._disowned:
            return
        id, timer = event.timer_id, next((timer for timer in self.all if timer.label == event.timer_id), None)
        if event.event_type == api.VOICE_ASSISTANT_TIMER_CANCELLED:
            self.cancel(*filter(None, [timer]))
        elif event.event_type == api.VOICE_ASSISTANT_TIMER_FINISHED:
            if timer and _is_running(timer):
                with self.changing():
                    timer.count_down(0)
            elif id not in self._seen:
                self._count(id, 0)
        elif timer := timer or self._count(id, event.seconds_left + GRACE_SECONDS):
            with self.changing():
                timer.set(event.seconds_left + GRACE_SECONDS)
                timer.length, self._names[timer] = event.total_seconds, plain_words(event.name)
                if not event.is_active:
                    timer.pause()

    def _count(self, id: str, seconds: float) -> Timer | None:
        if len(self.all) >= MAX_COUNTED:
            return None
        self._seen.append(id)
        return self.add(seconds, label=id)

    def _take_over_earlier_file(self) -> None:
        try:
            if file := read_versioned(self._earlier_file, EarlierFile, "format", 1):
                for id, stored in file.countdowns.items():
                    if id not in self._seen:
                        self._count(id, stored.seconds_left - max(0, self.clock.wall() - stored.saved_at))
                self._earlier_file.unlink()
        except DamagedFile, OSError:
            log.error("%s", printable(f"cannot take over the timers of {self._earlier_file}: remove that file"))


def _is_running(timer: Timer) -> bool:
    return timer.left > 0 and not timer.snoozed

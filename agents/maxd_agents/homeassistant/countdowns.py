"""Home Assistant's timers. It says when one is up, but they are counted here too, in case it is away by then."""

import asyncio
from collections import deque

from aioesphomeapi import api_pb2 as api

from maxd_agents.timer.timers import MOST_RINGING, Timers

GRACE_SECONDS = 2  # Home Assistant's own word normally comes first
MAX_COUNTED = 100


class Countdowns:
    def __init__(self, bells: Timers) -> None:
        self._bells = bells
        self._counting: dict[str, asyncio.TimerHandle] = {}
        self._rung: deque[str] = deque(maxlen=MAX_COUNTED)

    def receive(self, event: api.VoiceAssistantTimerEventResponse) -> None:
        id = event.timer_id
        if countdown := self._counting.pop(id, None):
            countdown.cancel()
        if event.event_type == api.VOICE_ASSISTANT_TIMER_FINISHED:
            self._ring(id)
        elif event.event_type != api.VOICE_ASSISTANT_TIMER_CANCELLED:
            if id in self._rung:  # it has been given more time
                self._rung.remove(id)
            if event.is_active and len(self._counting) < MAX_COUNTED:
                delay = event.seconds_left + GRACE_SECONDS
                self._counting[id] = asyncio.get_running_loop().call_later(delay, self._ring, id)

    def _ring(self, id: str) -> None:
        self._counting.pop(id, None)
        if id not in self._rung and sum(timer.left <= 0 for timer in self._bells.all) < MOST_RINGING:
            self._rung.append(id)
            self._bells.add(0)

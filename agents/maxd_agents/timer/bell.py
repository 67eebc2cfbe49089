"""The sound that a timer makes when it is due."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from maxd.sdk import Activity, Agent, ClaimEnded, Denied
from maxd_agents.sound import tones
from maxd_agents.sound.alert import alert_sound
from maxd_agents.timer.timer import Kind, Timer

RETRY_SECONDS = 1
MOST_RINGING = 8  # the others wait their turn, since the daemon gives an agent only so many streams
ROUNDS_BETWEEN_NAMES = 3
LONGEST_OPENING_SECONDS = 3  # the policy's sound may last a minute, and the label must not wait for that
TIMES_TO_REMIND, SECONDS_BETWEEN_REMINDERS = 3, 6


class Bell:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._places = asyncio.Semaphore(MOST_RINGING)
        self.announce: Callable[[Timer, Activity], Awaitable[bool]] | None = None
        """Says a timer's label as part of its alert. False if there is no speech."""

    async def ring(self, timer: Timer, snooze: Callable[[], object]) -> None:
        """Returns when it is over, or the user has stopped it."""
        with contextlib.suppress(ClaimEnded):
            while True:
                with contextlib.suppress(Denied):  # the device is being set up
                    return await (self._end_music() if timer.kind is Kind.SLEEP else self._alert(timer, snooze))
                await asyncio.sleep(RETRY_SECONDS)

    async def _alert(self, timer: Timer, snooze: Callable[[], object]) -> None:
        async with (
            self._places,
            self._agent.activity("alerts", controls={"snooze": snooze}, experience="timer") as alert,
        ):
            sound = await alert_sound(self._agent)
            if not (timer.label and self.announce):
                return await alert.play(_endless(sound), tones.RATE)
            opening = sound[: 2 * tones.RATE * LONGEST_OPENING_SECONDS]
            await alert.play(opening, tones.RATE)
            reminded = 0
            while True:
                if await self.announce(timer, alert) and timer.kind is Kind.REMINDER:
                    if (reminded := reminded + 1) == TIMES_TO_REMIND:
                        return None
                    await timer.clock.sleep(SECONDS_BETWEEN_REMINDERS)
                    await alert.play(opening, tones.RATE)
                else:  # also for a reminder that cannot be said, which must not pass unnoticed
                    await alert.play(sound * ROUNDS_BETWEEN_NAMES, tones.RATE)

    async def _end_music(self) -> None:
        """Such content ends every other agent's as soon as it is heard, and one soft note is enough for that."""
        async with self._agent.activity("content", replace=True) as content:
            await content.play(tones.pcm(0.05 * tones.bell(67, 1.5)), tones.RATE)


async def _endless(sound: bytes) -> AsyncIterator[bytes]:
    while True:
        yield sound

"""Decides when the player's sound gets a turn at the speaker."""

import asyncio
import contextlib

from maxd.sdk import Agent
from maxd_agents.player.mpris import Remote, Report
from maxd_agents.player.pcm import is_silent
from maxd_agents.player.source import Source
from maxd_agents.player.turn import SILENCE, Turn


class Bridge:
    """A turn that was cut short stays in place until silence or a new Play.

    Else two players would take the speaker from each other for ever, and "stop" would last for one chunk.
    """

    def __init__(self, agent: Agent, source: Source, remote: Remote, *, live: bool) -> None:
        self._agent, self._source, self._remote, self._live = agent, source, remote, live
        self._turn: Turn | None = None
        remote.on_change = self._player_changed

    async def run(self) -> None:
        """Returns when the source has ended, and all of it has been played."""
        chunk, silent, stood_still = None, 0.0, False
        with contextlib.suppress(EOFError):
            while True:
                chunk = await self._source.read(SILENCE if chunk else None)  # idle, there is not even a timer
                if not chunk:
                    silent, stood_still = SILENCE, True
                elif is_silent(chunk):
                    silent += self._source.format.seconds(chunk)
                else:
                    if silent >= SILENCE:
                        self._lift_bar()
                    if stood_still and self._turn:
                        self._turn.set_paused(False)  # a new Play, from a player that may not say so
                    silent, stood_still = 0.0, False
                if chunk:
                    await self._pass_on(chunk)
        if self._turn:
            await self._turn.finish()

    async def _pass_on(self, chunk: bytes) -> None:
        if not self._has_turn(chunk):
            # At playing speed, or a fast player would race through its list unheard.
            await asyncio.sleep(self._source.format.seconds(chunk))
        if self._has_turn(chunk) and self._turn:  # a Play may be announced just after its first sound
            await self._turn.put(chunk)

    def _has_turn(self, chunk: bytes) -> bool:
        if self._turn and self._turn.ended == "finished":
            self._turn = None
        if not self._turn and not is_silent(chunk):
            self._turn = Turn(self._agent, self._remote, self._source.format, live=self._live)
        return bool(self._turn and not self._turn.ended)

    def _lift_bar(self) -> None:
        if self._turn and self._turn.ended:
            self._turn = None

    def _player_changed(self, before: Report, now: Report) -> None:
        if self._turn and not self._turn.ended:
            self._turn.player_changed(before, now)
        elif now.is_new_play(before):
            self._lift_bar()

"""Home Assistant's media player: one URL at a time, as a `content` activity."""

import asyncio
from collections.abc import Callable
from typing import Any

from aioesphomeapi import api_pb2 as api

from maxd.sdk import Activity, Agent
from maxd_agents.sound.decoder import decode_url

RATE, CHANNELS = 48_000, 2


class MediaPlayer:
    def __init__(self, agent: Agent, changed: Callable[[], None]) -> None:
        self._agent, self._changed = agent, changed
        self._activity: Activity | None = None
        self._task: asyncio.Task[Any] | None = None

    @property
    def state(self) -> Any:
        if not self._activity:
            return api.MEDIA_PLAYER_STATE_IDLE
        return api.MEDIA_PLAYER_STATE_PAUSED if self._activity.held else api.MEDIA_PLAYER_STATE_PLAYING

    def play(self, url: str) -> None:
        self.stop()
        self._task = self._agent.spawn(self._play(url))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def hold(self, held: bool) -> None:
        if self._activity and not self._activity.reason:
            await self._activity.hold(held)
            self._changed()

    async def _play(self, url: str) -> None:
        controls = {"pause": lambda: self.hold(True), "resume": lambda: self.hold(False)}
        activity = self._activity = self._agent.activity("content", controls=controls, experience="music")
        self._changed()
        try:
            # The sound comes first, so that a dead URL does not end another player's music.
            async with decode_url(url, RATE, CHANNELS) as sound, activity:
                await activity.play(sound)
        finally:
            if self._activity is activity:
                self._activity = None
                self._changed()

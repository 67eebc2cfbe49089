"""Sends one browser the topics that it wants, as they change. One that is slow gets only the latest of each."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Mapping
from typing import Any

from aiohttp import WSMsgType, web


class Feed:
    def __init__(self, browser: str, socket: web.WebSocketResponse, topics: Mapping[str, Any]) -> None:
        self.browser, self._socket, self._topics = browser, socket, topics
        self.wanted: set[str] = set()
        self._unsent: set[str] = set()
        self._has_news = asyncio.Event()
        self._sender = asyncio.create_task(self._send())

    def tell(self, topic: str) -> None:
        self._unsent.add(topic)
        self._has_news.set()

    def end(self) -> None:
        self._sender.cancel()

    async def run(self, wishes_changed: Callable[[set[str]], None]) -> None:
        """Each message from the browser names all the topics that it wants. `wishes_changed` gets the new ones."""
        reader = asyncio.create_task(self._read(wishes_changed))
        try:
            await asyncio.wait([reader, self._sender], return_when=asyncio.FIRST_COMPLETED)
        finally:
            reader.cancel()
            self._sender.cancel()

    async def _read(self, wishes_changed: Callable[[set[str]], None]) -> None:
        async for message in self._socket:
            wanted = set(message.data.split()) if message.type is WSMsgType.TEXT else set()
            new, self.wanted = wanted - self.wanted, wanted
            wishes_changed(new)
            for topic in new:
                self.tell(topic)

    async def _send(self) -> None:
        with contextlib.suppress(ConnectionError):
            while await self._has_news.wait():
                self._has_news.clear()
                names, self._unsent = self._unsent & self.wanted & self._topics.keys(), set()
                if names:
                    await self._socket.send_json({"now": time.time(), **{name: self._topics[name] for name in names}})

"""An agent's voice. Its fixed sentences are kept in memory, so an answer that opens with one starts at once."""

import asyncio
import contextlib
import re
from collections.abc import AsyncGenerator, Iterable
from typing import NamedTuple

from maxd_agents.speech import Speech, SpeechUnavailable

RETRY_SECONDS = 1


class Spoken(NamedTuple):
    audio: bytes
    rate: int
    channels: int


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!:])\s+", text.strip())


class Phrasebook:
    def __init__(self, speech: Speech, fixed: Iterable[str]) -> None:
        self._speech = speech
        self._kept: dict[str, Spoken | None] = {sentence: None for text in fixed for sentence in sentences(text)}

    async def prepare(self) -> None:
        """Waits quietly for a service that is still starting. A user who meets it down is told then."""
        while True:
            with contextlib.suppress(SpeechUnavailable):
                for sentence in self._kept:
                    await self._render(sentence)
                return
            await asyncio.sleep(RETRY_SECONDS)

    async def read(self, text: str) -> AsyncGenerator[Spoken]:
        """Each sentence is synthesised while the caller plays the one before."""
        first, *rest = sentences(text)
        spoken = await self._render(first)
        for sentence in rest:
            coming = asyncio.create_task(self._render(sentence))
            try:
                yield spoken
                spoken = await coming
            finally:
                coming.cancel()
                await asyncio.gather(coming, return_exceptions=True)
        yield spoken

    async def _render(self, sentence: str) -> Spoken:
        if spoken := self._kept.get(sentence):
            return spoken
        voice = await self._speech.synthesize(sentence)
        spoken = Spoken(b"".join([chunk async for chunk in voice]), voice.rate, voice.channels)
        if sentence in self._kept:
            self._kept[sentence] = spoken
        return spoken

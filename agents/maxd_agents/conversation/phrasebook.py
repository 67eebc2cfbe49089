"""An agent's voice. Its fixed sentences are kept in memory, so an answer that opens with one starts at once."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from maxd_agents.speech import Speech, SpeechUnavailable
from maxd_agents.speech.prose import sentences

RETRY_SECONDS = 1
LEAD_IN_SECONDS = 0.015


class Spoken(NamedTuple):
    audio: bytes
    rate: int
    channels: int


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

    async def read(self, text: str, voice: str = "") -> AsyncGenerator[Spoken]:
        """Each sentence is synthesised while the caller plays the one before."""
        parts = self._parts(text)
        if not (first := next(parts, "")):
            return
        spoken = await self._render(first, voice)
        for sentence in parts:
            coming = asyncio.create_task(self._render(sentence, voice))
            try:
                yield spoken
                spoken = await coming
            finally:
                coming.cancel()
                await asyncio.gather(coming, return_exceptions=True)
        yield spoken

    def _parts(self, text: str) -> Iterator[str]:
        """The sentences, with an opening that is kept, such as "Now playing:", taken off each."""
        for sentence in sentences(text):
            for opening in self._kept:
                if not opening[-1].isalnum() and sentence.startswith(f"{opening} "):
                    yield opening
                    sentence = sentence.removeprefix(f"{opening} ")
            yield sentence

    async def _render(self, sentence: str, voice: str = "") -> Spoken:
        if not voice and (spoken := self._kept.get(sentence)):
            return spoken
        sound = await self._speech.synthesize(sentence, voice)
        spoken = _without_lead_in(Spoken(b"".join([chunk async for chunk in sound]), sound.rate, sound.channels))
        if not voice and sentence in self._kept:
            self._kept[sentence] = spoken
        return spoken


def _without_lead_in(spoken: Spoken) -> Spoken:
    """Synthesisers begin with silence, which the user would wait through."""
    loudness = np.abs(np.frombuffer(spoken.audio, "<i2").astype(np.int32))
    heard = np.flatnonzero(loudness > loudness.max(initial=0) / 50)
    first = max(0, int(heard[0]) // spoken.channels - round(LEAD_IN_SECONDS * spoken.rate)) if len(heard) else 0
    return spoken._replace(audio=spoken.audio[2 * spoken.channels * first :])

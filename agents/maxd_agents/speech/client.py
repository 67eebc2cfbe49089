"""What agents call. Each request has a connection of its own, so requests may overlap and cancelling one is safe."""

import re
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Sequence
from contextlib import aclosing, suppress
from itertools import accumulate
from typing import cast

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioChunkConverter, AudioStart, AudioStop
from wyoming.tts import Synthesize, SynthesizeVoice

from maxd_agents.speech.connection import Server, SpeechUnavailable

RATE = 16_000
WIDTH = 2
VOICE_NAME = r"\w[\w .+-]*"  # Another agent chooses it, and Piper would load a path.
STANDARD_TERMS = 30  # Another server may put these into its model's prompt, where a long list crowds out the speech.
MORE_TERMS = "maxd_terms"  # The key of the request's context that has the rest, which only maxd-speech reads.
MAX_TERM_CHARACTERS = 200_000


class Voice:
    """Synthesised speech as s16le bytes, to be read once. Dropping it, or `aclose`, ends the request."""

    def __init__(self, first: AudioChunk | None, rest: AsyncGenerator[AudioChunk]) -> None:
        self.rate = first.rate if first else RATE
        self.channels = first.channels if first else 1
        self._first = first
        self._rest = rest

    async def __aiter__(self) -> AsyncIterator[bytes]:
        first, self._first = self._first, None
        converter = AudioChunkConverter(self.rate, WIDTH, self.channels)
        async with aclosing(self._rest):
            if first:
                yield converter.convert(first).audio
            async for chunk in self._rest:
                yield converter.convert(chunk).audio

    async def aclose(self) -> None:
        await self._rest.aclose()


class Speech:
    """A recogniser and a synthesiser, each named by a Wyoming URI, by MAXD_STT or MAXD_TTS, or else the default.

    `timeout` bounds each wait for a server, in seconds. Waiting for the caller's audio does not count.
    """

    def __init__(self, stt: str | None = None, tts: str | None = None, *, timeout: float = 30) -> None:
        self.stt = Server("stt", stt, timeout)
        self.tts = Server("tts", tts, timeout)

    async def transcribe(self, audio: AsyncIterable[bytes], terms: Sequence[str] = ()) -> str:
        """The words in 16 kHz mono s16le audio, sent as it arrives.

        `terms` are phrases to favour when in doubt, the most important first.
        """
        chunks = _whole_samples(audio)
        first = await anext(chunks, None)
        if first is None:
            return ""
        async with self.stt.connect() as connection:
            await connection.send(_request(terms), AudioStart(RATE, WIDTH, 1), first)
            async for chunk in chunks:
                await connection.send(chunk)
            await connection.send(AudioStop())
            return cast(Transcript, await connection.receive(Transcript)).text.strip()

    async def synthesize(self, text: str, voice: str = "") -> Voice:
        """Returns as soon as the first sound is there. Text with no letter or digit gives a voice with no sound.

        If the server lacks `voice`, it speaks in its own.
        """
        if re.fullmatch(VOICE_NAME, voice):
            with suppress(SpeechUnavailable):
                return await self._begin(Synthesize(text, SynthesizeVoice(voice)))
        return await self._begin(Synthesize(text))

    async def _begin(self, request: Synthesize) -> Voice:
        chunks = self._speak(request)
        return Voice(await anext(chunks, None), chunks)

    async def _speak(self, request: Synthesize) -> AsyncGenerator[AudioChunk]:
        if not any(character.isalnum() for character in request.text):
            return
        async with self.tts.connect() as connection:
            await connection.send(request)
            while isinstance(chunk := await connection.receive(AudioChunk, AudioStop), AudioChunk):
                yield chunk


def _request(terms: Sequence[str]) -> Transcribe:
    totals = accumulate(len(term) + 1 for term in terms)
    kept = [term for term, total in zip(terms, totals, strict=True) if total <= MAX_TERM_CHARACTERS]
    standard, more = kept[:STANDARD_TERMS], kept[STANDARD_TERMS:]
    return Transcribe(transcript_terms=standard or None, context={MORE_TERMS: more} if more else None)


async def _whole_samples(audio: AsyncIterable[bytes]) -> AsyncIterator[AudioChunk]:
    """A read from a socket can end in the middle of a sample, which servers do not expect."""
    pending = b""
    async for data in audio:
        pending += data
        if whole := len(pending) - len(pending) % WIDTH:
            yield AudioChunk(RATE, WIDTH, 1, pending[:whole])
            pending = pending[whole:]

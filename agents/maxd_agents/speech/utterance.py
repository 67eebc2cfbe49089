"""From the audio of one request to its words.

A voice detector follows the audio as it arrives, for two reasons. Recognisers invent words for silence and noise.
And decoding can start at a pause, while the client is still making sure that the user has finished.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np

from maxd.sdk import voice_detector
from maxd_agents.speech.client import RATE, WIDTH
from maxd_agents.speech.moonshine import Moonshine
from maxd_agents.speech.phrases import indexed

SECOND = RATE * WIDTH
FRAME = 512 * WIDTH
VOICED = 0.3
PAUSE = 0.125 * SECOND
LEAD_IN = SECOND // 2  # Longer silence before the first word only costs time.
EARLY_UP_TO = 8 * SECOND  # Starting again at every pause of a long speech would cost the square of its length.

_decoding = ThreadPoolExecutor(max_workers=1)


class Utterance:
    def __init__(self, model: Moonshine, phrases: Sequence[str]) -> None:
        self._model = model
        self._phrases = tuple(phrases)
        _decoding.submit(indexed, self._phrases)  # while the user is still talking
        self._detector = voice_detector()
        self._audio = bytearray()
        self._examined = 0
        self._voice_start = self._voice_end = 0
        self._words: asyncio.Future[str] | None = None
        self._abandoned = Event()

    @property
    def seconds(self) -> float:
        return len(self._audio) / SECOND

    def add(self, audio: bytes) -> None:
        self._audio += audio
        while self._examined + FRAME <= len(self._audio):
            self._examined += FRAME
            if self._detector(self._audio[self._examined - FRAME : self._examined]) >= VOICED:
                self._voice_start, self._voice_end = self._voice_start or self._examined, self._examined
                self.abandon()
        if self._voice_end + PAUSE <= self._examined <= EARLY_UP_TO:
            self._start()

    async def words(self) -> str:
        self._start()
        return await self._words if self._words else ""

    def abandon(self) -> None:
        """Stops the decoding that is under way, if any."""
        if self._words:
            self._abandoned.set()
            self._words.cancel()
            self._words, self._abandoned = None, Event()

    def _start(self) -> None:
        if not self._words and self._voice_end:
            audio = bytes(self._audio[max(0, self._voice_start - LEAD_IN) : self._voice_end + int(PAUSE)])
            speech = audio, (self._voice_end - self._voice_start) / SECOND
            self._words = asyncio.get_running_loop().run_in_executor(_decoding, self._decode, *speech, self._abandoned)

    def _decode(self, audio: bytes, seconds: float, abandoned: Event) -> str:
        samples = np.frombuffer(audio, "<i2").astype(np.float32) / np.float32(32768)
        return self._model.decode(samples, seconds, indexed(self._phrases), abandoned)

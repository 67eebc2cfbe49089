"""What the reference agents share: listening, obeying, answering aloud, and owning up to what went wrong."""

import asyncio
import logging
import re
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from maxd.sdk import Agent, Dialog, Endpointing, parse_command, printable
from maxd.sdk.commands import TERMS
from maxd.sdk.words import plain_words
from maxd_agents import tones
from maxd_agents.phrasebook import Phrasebook
from maxd_agents.speech import Speech, SpeechUnavailable

log = logging.getLogger(__name__)

NOT_UNDERSTOOD = "Sorry, I didn't understand that."
NOT_NOW = "I can't do that right now."

LONGEST_REQUEST = 500  # characters, more than anyone says in one listen
UNFINISHED = r"\b(?:for|and|an?|the|of|set|um|uh)$"
AFTERTHOUGHT = Endpointing(patience=1.5)
LONGEST_GAP = 0.2  # the microphone is shut during recognition; after longer than this, a word may have been lost


class Assistant(ABC):
    """An agent that talks. A subclass deals only in text, wherever that text came from."""

    terms: Sequence[str] = ()
    """How requests tend to begin, for the recogniser to favour."""
    phrases: Sequence[str] = ()
    """The sentences that its usual answers open with, the most used first."""

    def __init__(self, agent: Agent, speech: Speech) -> None:
        self.agent, self.speech = agent, speech
        self.phrasebook = Phrasebook(speech, [*self.phrases, NOT_UNDERSTOOD])
        agent.on_dialog(self.converse)

    @abstractmethod
    async def understand(self, text: str, conversation: "Conversation") -> bool:
        """Acts on `text` and answers it. False, with nothing done or said, if it is no request for this agent."""

    async def serve(self) -> None:
        """Runs for as long as the agent is registered."""
        await self.phrasebook.prepare()
        await asyncio.Event().wait()

    async def converse(self, dialog: Dialog, text: str | None = None) -> None:
        """Serves one request: `text` if it has been heard already, else what the user says now."""
        await Conversation(self, dialog).serve(text)


class Conversation:
    """One dialog, in words."""

    def __init__(self, assistant: Assistant, dialog: Dialog) -> None:
        self._assistant, self.dialog = assistant, dialog
        self._deaf_since = 0.0

    async def serve(self, text: str | None) -> None:
        try:
            request = await self._unless_obeyed(await self.listen() if text is None else text)
            if request and not await self._assistant.understand(request, self):
                await self.say(NOT_NOW if parse_command(request) else NOT_UNDERSTOOD)
        except SpeechUnavailable as error:
            log.error("%s: %s", self._assistant.agent.id, printable(error))
            await self.dialog.speak(tones.failure(), tones.RATE)

    async def say(self, text: str) -> None:
        async with aclosing(self._assistant.phrasebook.read(text)) as sentences:
            async for sentence in sentences:
                await self.dialog.speak(*sentence)

    async def ask(self, question: str) -> str:
        """The user's answer. Empty if they gave none, or a universal command, which has then been obeyed."""
        await self.say(question)
        return await self._unless_obeyed(await self.listen())

    async def listen(self) -> str:
        """What the user says. Someone who breaks off, as in "a timer for...", is given time to go on."""
        text = await self._transcribe(Endpointing())
        if re.search(UNFINISHED, plain_words(text)) and time.monotonic() - self._deaf_since < LONGEST_GAP:
            text = f"{text} {await self._transcribe(AFTERTHOUGHT)}".strip()
        return text

    async def _unless_obeyed(self, text: str) -> str:
        return "" if not plain_words(text) or await self.dialog.obey(text) else text[:LONGEST_REQUEST]

    async def _transcribe(self, endpointing: Endpointing) -> str:
        async def audio(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
            async for chunk in chunks:
                yield chunk
            self._deaf_since = time.monotonic()

        async with aclosing(self.dialog.listen(endpointing)) as chunks:
            return await self._assistant.speech.transcribe(audio(chunks), [*TERMS, *self._assistant.terms])

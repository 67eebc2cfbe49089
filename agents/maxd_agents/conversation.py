"""What the reference agents share: listening, obeying, answering aloud, and passing on what is for someone else."""

import asyncio
import logging
import re
import textwrap
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any, ClassVar

from maxd.sdk import (
    TERMS,
    Agent,
    Decline,
    Dialog,
    Endpointing,
    Outcome,
    Request,
    parse_command,
    plain_words,
    printable,
    without_wake_word,
)
from maxd_agents import tones
from maxd_agents.phrasebook import Phrasebook
from maxd_agents.speech import Speech, SpeechUnavailable

log = logging.getLogger(__name__)

NOT_UNDERSTOOD = "Sorry, I didn't understand that."
NOT_NOW = "I can't do that right now."
EXCUSES = {
    "not_permitted": "I don't have permission to pass that on to {agent}.",
    "unavailable": "Sorry, {agent} isn't available right now.",
    "deadline": "Sorry, {agent} took too long.",
    **dict.fromkeys(("no_candidate", "declined", "no_common_layer"), NOT_UNDERSTOOD),
}

LONGEST_REQUEST = 500  # characters, more than anyone says in one listen
LONGEST_NOTE = 2000  # the daemon's limit
UNFINISHED = r"\b(?:for|and|an?|the|of|set|um|uh)$"
AFTERTHOUGHT = Endpointing(patience=1.5)
LONGEST_GAP = 0.2  # the microphone is shut during recognition; after longer than this, a word may have been lost


class Assistant(ABC):
    """An agent that talks. A subclass deals only in text, wherever that text came from. Build it before connecting."""

    manifest: ClassVar[Mapping[str, Any]] = {}
    """What it can do, for the router."""
    terms: Sequence[str] = ()
    """How requests tend to begin, for the recogniser to favour."""
    phrases: Sequence[str] = ()
    """The sentences that its usual answers open with, the most used first."""

    def __init__(self, agent: Agent, speech: Speech) -> None:
        self.agent, self.speech = agent, speech
        self.phrasebook = Phrasebook(speech, [*self.phrases, NOT_UNDERSTOOD])
        agent.on_dialog(self.converse)
        agent.on_request(self._take_over)
        if self.manifest:
            agent.declare(self.manifest)

    @abstractmethod
    async def understand(self, text: str, conversation: "Conversation") -> bool:
        """Acts on `text` and answers it. False, with nothing done or said, if it is no request for this agent."""

    async def fulfil(self, request: Request, conversation: "Conversation") -> object:
        """Serves what another agent handed over, and returns the result for it. Raises `Decline`."""
        text = request.text[:LONGEST_REQUEST]
        if not text or not (await conversation.dialog.obey(text) or await self.understand(text, conversation)):
            raise Decline
        return conversation.result

    async def welcome_back(self, outcome: Outcome, conversation: "Conversation") -> None:  # noqa: B027
        """Another agent has finished a request that this one passed on."""

    def bid_by(self, confidence: Callable[[str], float]) -> None:
        """For an assistant that can tell from the text alone how well it would do. It can obey any command."""
        self.agent.on_bid(lambda request: 1 if parse_command(request.text, ["snooze"]) else confidence(request.text))

    async def serve(self) -> None:
        """Runs for as long as the agent is registered."""
        await self.phrasebook.prepare()
        await asyncio.Event().wait()

    async def converse(self, dialog: Dialog, text: str | None = None) -> None:
        """Serves one request: `text` if it has been heard already, else what the user says now."""
        await Conversation(self, dialog).serve(text)

    async def _take_over(self, dialog: Dialog, request: Request) -> object:
        await dialog.think()  # the first sentence may take longer than the deadline to accept
        conversation = Conversation(self, dialog)
        async with conversation.owning_up():
            return await self.fulfil(request, conversation)


def excuse(outcome: Outcome) -> str:
    """What to tell the user of a hand-over that did not finish."""
    wording = EXCUSES.get(outcome.kind, "Sorry, something went wrong with {agent}.")
    return wording.format(agent=f"the {spoken_name(outcome.agent)} agent")


def spoken_name(name: str) -> str:
    """Another agent chose `name`, so it gets no punctuation, and too few words to pass for a sentence of ours."""
    return " ".join(re.findall(r"[^\W_]+", name)[:3])[:32]


def listed(things: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))


class Conversation:
    """One dialog, in words."""

    def __init__(self, assistant: Assistant, dialog: Dialog, *, noted: bool = True) -> None:
        self._assistant, self.dialog, self._noted = assistant, dialog, noted
        self.voice: str = dialog.cause.get("voice", "")
        """The voice that the agent which handed over asked for, if any."""
        self.result: object = None
        """What goes back to that agent."""
        self._wake_word: str = dialog.cause.get("word", "")
        self._terms = [*TERMS, *assistant.terms]
        self._deaf_since = 0.0

    async def serve(self, text: str | None) -> None:
        async with self.owning_up():
            request = await self._unless_obeyed(await self.listen() if text is None else text)
            if request and not await self._assistant.understand(request, self):
                await self._pass_on(request)

    @asynccontextmanager
    async def owning_up(self) -> AsyncIterator[None]:
        """Without speech, all that is left is a sound."""
        try:
            yield
        except SpeechUnavailable as error:
            log.error("%s: %s", self._assistant.agent.id, printable(error))
            await self.dialog.speak(tones.failure(), tones.RATE)

    async def say(self, text: str) -> None:
        await self.note("agent", text)  # first, so that an answer that is cut off can be repeated
        async with aclosing(self._assistant.phrasebook.read(text, self.voice)) as sentences:
            async for sentence in sentences:
                await self.dialog.speak(*sentence)

    async def note(self, role: str, text: str) -> None:
        """`say` and `listen` do this themselves."""
        for line in textwrap.wrap(text, LONGEST_NOTE) if self._noted else ():
            await self.dialog.note(role, line)

    async def ask(self, question: str) -> str:
        """The user's answer. Empty if they gave none, or a universal command, which has then been obeyed."""
        await self.say(question)
        return await self._unless_obeyed(await self.listen())

    async def ask_yes_or_no(self, question: str) -> str:
        """As `ask`, with no phrase favoured: "stop" and "skip" pull a "yes" towards "s", and a yes needs no help."""
        terms, self._terms = self._terms, []
        try:
            return await self.ask(question)
        finally:
            self._terms = terms

    async def listen(self) -> str:
        """What the user says. Someone who breaks off, as in "a timer for...", is given time to go on."""
        wake_word, self._wake_word = self._wake_word, ""
        text = without_wake_word(await self._transcribe(Endpointing()), wake_word)
        if re.search(UNFINISHED, plain_words(text)) and time.monotonic() - self._deaf_since < LONGEST_GAP:
            text = f"{text} {await self._transcribe(AFTERTHOUGHT)}".strip()
        await self.note("user", text)
        return text

    async def _pass_on(self, request: str) -> None:
        if parse_command(request, wake_word=self.dialog.cause.get("word", "")):  # nobody else could do it either
            await self.say(NOT_NOW)
        elif outcome := await self.dialog.delegate(Request(request)):
            await self._assistant.welcome_back(outcome, self)
        else:
            await self.say(excuse(outcome))

    async def _unless_obeyed(self, text: str) -> str:
        return "" if not plain_words(text) or await self.dialog.obey(text) else text[:LONGEST_REQUEST]

    async def _transcribe(self, endpointing: Endpointing) -> str:
        async def audio(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
            async for chunk in chunks:
                yield chunk
            self._deaf_since = time.monotonic()

        async with aclosing(self.dialog.listen(endpointing)) as chunks:
            return await self._assistant.speech.transcribe(audio(chunks), self._terms)

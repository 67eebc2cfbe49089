"""A conversation with the user."""

import contextlib
from collections.abc import AsyncGenerator, Mapping
from typing import Any

from maxd.errors import DaemonUnavailable
from maxd.sdk.claim import Claim
from maxd.sdk.commands import parse_command
from maxd.sdk.session import ClaimEnded, Session
from maxd.sdk.sounds import Sound
from maxd.sdk.utterance import Endpointing, utterance


class Dialog(Claim):
    def __init__(self, session: Session, priority: str = "normal", id: int = 0, cause: Mapping[str, Any] | None = None):
        super().__init__(session)
        self._priority = priority
        self.cause = cause or {}
        """Why the daemon opened it: `kind`, and for a wake word `word` and `score`. Empty if the agent asked."""
        self.offer: list[str] = []
        """The controls on offer at the latest listen."""
        self._after_wake_word = self.cause.get("kind") == "wake_word"
        if id:
            self._adopt(id)

    async def _acquire(self) -> None:
        if not self.id:
            daemon = await self._session.connected()
            self._adopt(await daemon.agent("RequestDialog", self._priority, {}))

    async def _call(self, method: str, *arguments: Any) -> Any:
        try:
            return await super()._call(method, *arguments)
        except DaemonUnavailable:
            raise ClaimEnded("daemon_lost") from None

    async def start_listening(self) -> None:
        """For an agent that reads `microphone` itself, or owns its audio. Others call `listen`."""
        self.offer = await self._call("Listen")

    async def think(self) -> None:
        await self._call("Think")

    async def start_speaking(self) -> None:
        """For an agent that owns its audio. Others call `speak`."""
        await self._call("Speak")
        await self.set_controls({})

    async def listen(self, endpointing: Endpointing | None = None) -> AsyncGenerator[bytes, None]:
        """Yields what the user says, as 16 kHz mono s16le, until they stop, and then thinks. Silence yields nothing."""
        await self.start_listening()
        after_wake_word, self._after_wake_word = self._after_wake_word, False
        async with contextlib.aclosing(self.microphone()) as microphone:
            async for chunk in utterance(microphone, endpointing or Endpointing(), after_wake_word):
                yield chunk
        await self.think()

    async def speak(self, sound: Sound, rate: int = 16000, channels: int = 1) -> None:
        """Plays `sound` as the dialog's speech, which "stop" and a barge-in can cut off. See `play`."""
        await self.start_speaking()
        await self.play(sound, rate, channels)

    async def invoke(self, control: str, value: float | None = None) -> bool:
        """Invokes a control of `offer`, and says whether it ran. The dialog goes on to speaking."""
        return bool(await self._call("InvokeControl", control, {"then": "speak", "value": value}))

    async def obey(self, transcript: str) -> bool:
        """Carries out `transcript` if it is a universal command on offer. True means that nothing is left to do.

        A bare "stop" or "never mind" is always True, since there may be nothing left to stop.
        """
        command = parse_command(transcript, self.offer, wake_word=self.cause.get("word", ""))
        if command and command.control in self.offer:
            await self.invoke(command.control, command.value)
            return True
        return command is not None and command.control in ("stop", "")

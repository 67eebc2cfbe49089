"""A real daemon and the agents' own commands, with the user's words and the agent's in writing."""

import asyncio
import contextlib

from maxd.sdk import Agent, Request
from maxd.testing import until
from maxd_agents.conversation import Conversation
from maxd_agents.conversation.phrasebook import Phrasebook, Spoken
from maxd_agents.speech import Speech
from tests.support import PATIENT, pcm, tone

TRUST = dict.fromkeys(["text", "intent", "result", "history"], "always")
POLICY = {
    "agents": {"remote": {}, "host": {}, "other": {}},
    "audio": {"chime": False},
    "deadlines": PATIENT,
    "sharing": {"trust": TRUST},
    "routing": {"model": "none", "deadline": 20},
}


class Talk:
    def __init__(self, sim, stack):
        self.sim, self._stack = sim, stack
        self.lines, self.said = [], []

    async def start(self, command, *arguments):
        """Runs what `command` builds from `arguments` in this process, as the agent `remote`."""
        options = command.make_context("agent", list(arguments)).params
        own = {key: value for key, value in options.items() if key not in ("id", "bus", "stt", "tts")}
        unused = f"unix://{self.sim.folder}/speech"
        assistant = command.callback.__wrapped__(Agent("remote", self.sim.bus), Speech(unused, unused), **own)
        await self._stack.enter_async_context(assistant.agent)
        assistant.agent.spawn(assistant.serve())
        return assistant

    async def connect(self, id, **handlers):
        agent = Agent(id, self.sim.bus)
        for name, handler in handlers.items():
            getattr(agent, name)(handler)
        return await self._stack.enter_async_context(agent)

    async def wake(self, *lines):
        self.lines[:], self.said[:] = lines, []
        await self.sim.device("Wake", "remote")

    async def finish(self):
        await self.sim.until(lambda state: "dialog" not in state)
        return " ".join(self.said)

    async def tell(self, *lines):
        """All that the agent says, once the floor is free again. The user is silent after `lines`."""
        await self.wake(*lines)
        return await self.finish()

    async def hears(self, sentence):
        await until(lambda: sentence in self.said)
        await self.sim.until(lambda state: state["dialog"]["state"] == "speaking")

    async def delegate(self, text, to=()):
        async with self.host.dialog() as dialog:
            return await dialog.delegate(Request(text), to)


@contextlib.asynccontextmanager
async def talking(shared_device, monkeypatch):
    async with shared_device.lend(POLICY) as sim, contextlib.AsyncExitStack() as stack:
        talk = Talk(sim, stack)

        async def listen(conversation):
            await conversation.dialog.start_listening()
            await conversation.dialog.think()
            return talk.lines.pop(0) if talk.lines else ""

        async def read(phrasebook, text, voice=""):
            talk.said.append(text)
            yield Spoken(pcm(tone(0.01)), 16000, 1)

        monkeypatch.setattr(Conversation, "listen", listen)
        monkeypatch.setattr(Phrasebook, "read", read)
        monkeypatch.setattr(Phrasebook, "prepare", lambda _: asyncio.sleep(0))
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"})
        talk.host = await talk.connect("host")
        yield talk

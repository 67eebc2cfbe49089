import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile

import pytest

from maxd.sdk import Agent
from maxd.testing import simulate
from maxd_agents.conversation import Conversation
from maxd_agents.speech import Speech
from tests.support import PATIENT


@pytest.fixture(scope="session")
def speech_env():
    """One default speech service for all the agents' tests."""
    with tempfile.TemporaryDirectory(prefix="maxd-") as folder:
        env = {"MAXD_STT": f"unix://{folder}/stt", "MAXD_TTS": f"unix://{folder}/tts"}
        command = [sys.executable, "-m", "maxd_agents.speech"]
        with subprocess.Popen(command, env=os.environ | env, stdout=subprocess.PIPE) as service:
            try:
                assert service.stdout.readline() == b"ready\n"
                yield env
            finally:
                service.terminate()


class Household:
    """A daemon, and agents in this process that can be handed text."""

    def __init__(self, sim, stack, speech):
        self.sim, self._stack, self.speech = sim, stack, speech

    async def start(self, id, build):
        assistant = build(agent := Agent(id, self.sim.bus), self.speech)
        await self._stack.enter_async_context(agent)
        agent.spawn(assistant.serve())
        await asyncio.sleep(0)
        return assistant

    async def tell(self, assistant, text, *replies):
        """What `assistant` answers, without waiting for it to be said aloud."""
        async with assistant.agent.dialog() as dialog:
            await dialog.start_listening()
            conversation = Written(assistant, dialog, replies)
            await conversation.serve(text)
        return " ".join(conversation.said)

    async def activities(self, *expected):
        """Waits until just these types are live, in this order."""
        return await self.sim.until(lambda state: tuple(a["type"] for a in state["activities"]) == expected)


class Written(Conversation):
    def __init__(self, assistant, dialog, replies):
        super().__init__(assistant, dialog)
        self.said, self._replies = [], list(replies)

    async def say(self, text):
        self.said.append(text)

    async def listen(self):
        return self._replies.pop(0)


@pytest.fixture
async def home(speech_env):
    agents = {id: {"allow": ["unprompted_listening"]} for id in ("music", "timer")}
    async with simulate({"agents": agents, "deadlines": PATIENT}) as sim, contextlib.AsyncExitStack() as stack:
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"})
        sim.env |= speech_env
        yield Household(sim, stack, Speech(speech_env["MAXD_STT"], speech_env["MAXD_TTS"]))

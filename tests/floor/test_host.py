"""The reference host, with text in place of speech."""

import pytest

from maxd.sdk import Agent, Request
from maxd.testing import until
from maxd_agents.conversation import Conversation
from maxd_agents.host.assistant import HostAssistant
from maxd_agents.music.assistant import MANIFEST as MUSIC
from maxd_agents.speech import Speech
from tests.routing.conftest import sentence_model as sentence_model

TO_AND_FROM_THE_HOST = [{"text": "always"}, *({side: "host", "history": "always"} for side in ("giver", "receiver"))]


@pytest.fixture
async def said(sim, monkeypatch):
    async def say(conversation, text):
        await conversation.note("agent", text)
        said.append(text)

    said = []
    monkeypatch.setattr(Conversation, "say", say)
    async with HostAssistant(Agent("host", sim.bus), Speech()).agent:
        yield said


@pytest.mark.parametrize(
    "changes", [{"routing": {"high_priority": "host"}, "sharing": {"trust": TO_AND_FROM_THE_HOST}}]
)
async def test_a_repeated_answer_does_not_become_the_hosts_to_share(start, said):
    bank, shop = await start("bank"), await start("shop")
    async with bank.dialog() as dialog:
        await dialog.note("agent", "You are overdrawn.")
        assert await dialog.delegate(Request("repeat that"), to="host")
    assert (said, await shop.history("curiosity")) == (["You are overdrawn."], [])


@pytest.mark.parametrize("changes", [{"routing": {"deadline": 20}}])
async def test_with_no_high_priority_rule_it_still_leaves_a_song_alone(sentence_model, start, said):
    shop = await start("shop", manifest=MUSIC)

    async def by_meaning():
        return any("meaning" in choice["reason"] for choice in await shop.select("which song are we hearing"))

    await until(by_meaning, 180)  # the router's worker yields to every other process
    async with shop.dialog() as dialog:
        assert (await dialog.delegate(Request("repeat this song"), to="host")).kind == "declined"

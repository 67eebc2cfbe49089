"""What an owner's screen gets from the daemon: the timeline, timers, agents and flows."""

import asyncio

import pytest

from maxd import errors
from maxd.core.timeline import LENGTH
from maxd.sdk import Agent, ListedTimer, Request
from maxd.testing import until
from tests.inprocess import in_process

AGENTS = {"music": {"requests": "always"}, "chat": {"requests": "remember", "allow": ["volume"]}, "host": {}}


@pytest.fixture
async def sim():
    async with in_process({"language": "de", "agents": AGENTS, "routing": {"model": "none"}}) as simulation:
        yield simulation


async def timeline(sim):
    keys = ("what", "agent", "kind", "cause", "other", "detail")
    return [" ".join(entry[key] for key in keys if key in entry) for entry in await sim.device("GetTimeline")]


async def test_the_timeline_gives_each_cause(sim):
    music, _ = await sim.connect("music"), await sim.connect("chat")
    await music.agent("RequestActivity", "content", "restricted", {})
    await sim.device("Wake", "chat")
    await sim.clock.advance(3)
    with pytest.raises(errors.Denied):
        await sim.device("Wake", "host")
    await sim.device("SetMuted", True)
    assert sorted(await timeline(sim)) == [
        "began chat dialog button",
        "began music content",
        "ended chat dialog deadline started",
        "gave_way music content attenuate chat",
        "muted device",
        "wake_refused host unavailable",
    ]


async def test_the_timeline_has_no_word_of_a_request_and_is_erased(sim):
    async def serve(dialog, request):
        await dialog.think()

    music = Agent("music", sim.bus)
    music.on_request(serve)
    async with music, Agent("chat", sim.bus) as chat, chat.dialog() as dialog:
        await dialog.delegate(Request("play hush", purpose="hush"), "music")
    assert "began music dialog delegation chat" in await timeline(sim)
    assert "hush" not in str(await sim.device("GetTimeline"))
    await until(lambda: not sim.parts.engine.registry.running)
    await sim.device("Erase")
    assert await timeline(sim) == []


async def test_a_busy_agent_pushes_only_its_own_happenings_out(sim):
    music, chat = await sim.connect("music"), await sim.connect("chat")
    await chat.agent("End", await chat.agent("RequestDialog", "normal", {}))
    for _ in range(LENGTH):
        await music.agent("End", (await music.agent("RequestActivity", "content", "restricted", {}))[0])
    assert [entry["number"] for entry in await sim.device("GetTimeline")] == [1, 2, *range(LENGTH + 5, 2 * LENGTH + 3)]


async def test_timers_are_listed_cancelled_and_come_back_after_a_restart(sim):
    async def listed():
        return await sim.device("GetTimers")

    cancelled = []
    async with Agent("music", sim.bus) as agent:
        agent.timers.on_cancel(cancelled.append)
        agent.timers.set([ListedTimer(7, "alarm", due=1e9, weekdays=[0, 2], label="tea\n" * 99)])
        expected = {"agent": "music", "id": 7, "kind": "alarm", "due": 1e9, "weekdays": 5, "label": ("tea" * 99)[:128]}
        assert await until(listed) == [expected]
        await sim.restart_daemon()
        assert await until(listed) == [expected]
        await sim.device("CancelTimer", "music", 7)
        assert await until(lambda: cancelled) == [7]
        with pytest.raises(errors.InvalidArgument, match="lists no timer 8"):
            await sim.device("CancelTimer", "music", 8)
    await until(lambda: not sim.parts.engine.registry.running)
    assert await listed() == []


@pytest.mark.parametrize(
    ("timers", "cause"),
    [
        ([{"due": 1.0}], "needs an id"),
        ([{"id": 1}], "either due or paused_with"),
        ([{"id": 1, "due": 1e300}], "seconds, from 0"),
        ([{"id": 1, "due": 1.0, "kind": "egg"}], "not one of"),
        ([{"id": 1, "due": 1.0, "label": "\x1b[2J"}], "printable"),
        ([{"id": 1, "due": 1.0}] * 2, "id of its own"),
        ([{"id": id, "due": 1.0} for id in range(49)], "may list 48"),
    ],
)
async def test_a_bad_list_of_timers_is_refused(sim, timers, cause):
    with pytest.raises(errors.BusError, match=cause):
        await (await sim.connect("music")).agent("SetTimers", timers)
    assert await sim.device("GetTimers") == []


@pytest.mark.parametrize("length", range(121, 129))
async def test_the_longest_list_of_timers_fits_into_a_call(sim, length):
    timers = [{"id": id, "kind": "reminder", "due": 1e9, "weekdays": 1, "label": "a" * length} for id in range(48)]
    await (await sim.connect("music")).agent("SetTimers", timers)
    assert len(await sim.device("GetTimers")) == 48


async def test_flows_follow_the_users_choices_and_a_subscriber_is_told(sim):
    async def flow(giver, receiver):
        (found,) = [it for it in await sim.device("GetFlows") if (it["giver"], it["receiver"]) == (giver, receiver)]
        return found["allowed"], found["asked"]

    screen = await sim.connect()
    await screen.device("SubscribeRevisions")
    (before,) = await screen.signal("Revised")
    assert await flow("chat", "music") == (["audio", "text", "intent", "result"], ["history", "data"])
    await sim.device("Revoke", "chat", "music", [])
    assert await flow("chat", "music") == ([], [])
    (after,) = await screen.signal("Revised")
    assert [part for part in after if after[part] != before[part]] == ["privacy"]


async def test_the_device_is_described_with_its_agents(sim):
    async with Agent("chat", sim.bus, manifest={"synopsis": "Talks."}):
        device = await sim.device("GetDevice")
    assert (device["language"], device["has_pair_button"]) == ("de", False)
    chat = {key: device["agents"][1][key] for key in ("id", "synopsis", "allow", "requests")}
    assert chat == {"id": "chat", "synopsis": "Talks.", "allow": ["volume"], "requests": "remember"}


async def test_forgetting_takes_only_the_answers_that_are_named(sim):
    async def answers():
        return {(it["giver"], it["granted"]) for it in (await sim.device("GetPrivacy"))["answers"]}

    await sim.device("Revoke", "any", "chat", [])
    await sim.device("Allow", "chat")
    await sim.device("Revoke", "music", "chat", [])
    await sim.device("ForgetAnswers", "music", "chat", False)
    assert await answers() == {("*", True), ("*", False)}
    await sim.device("ForgetAnswers", "*", "chat", True)
    assert await answers() == {("*", False)}


async def test_an_answer_from_a_screen_counts_only_for_its_own_question(sim):
    await sim.reload({"audio": {"enabled": False}, "agents": AGENTS | {"host": {"allow": "host"}}})
    chat, _ = Agent("chat", sim.bus), await sim.connect("host")
    chat.on_request(lambda dialog, request: dialog.think())
    async with chat, Agent("music", sim.bus) as music, music.dialog() as dialog:
        outcome = asyncio.create_task(dialog.delegate(Request("hello"), "chat"))
        asking = (await sim.until(lambda state: "consent" in state))["dialog"]["id"]
        with pytest.raises(errors.WrongState, match="is over"):
            await sim.device("AnswerQuestion", asking - 1, True)
        await sim.device("AnswerQuestion", asking, True)
        assert (await outcome).kind == "finished"


@pytest.mark.parametrize("has_answered", [False, True])
async def test_finding_no_other_agent_is_a_happening_only_if_the_user_has_no_answer(sim, has_answered):
    async with Agent("chat", sim.bus) as chat, chat.dialog() as dialog:
        if has_answered:
            await dialog.start_speaking()
        await dialog.delegate(Request("how long is left"))
    assert ("not_handed_over chat no_candidate" in await timeline(sim)) != has_answered

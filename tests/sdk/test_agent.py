"""The SDK against the daemon in this process, with no sound."""

import asyncio
import subprocess
import sys

import pytest

from maxd.bus.connection import to_bus
from maxd.errors import AlreadyRegistered, Denied, InvalidArgument, MaxdError, NotAuthorized, WrongState
from maxd.sdk import Agent, ClaimEnded, Proxy
from maxd.testing import until
from tests.inprocess import in_process


@pytest.fixture
async def sim():
    async with in_process({"agents": {"a": {}, "b": {}}}) as device:
        yield device


@pytest.fixture
async def a(sim):
    async with Agent("a", sim.bus) as agent:
        yield agent


@pytest.fixture
async def b(sim):
    async with Agent("b", sim.bus) as agent:
        yield agent


async def ring(agent, type="alerts", **options):
    async with agent.activity(type, **options):
        await asyncio.Event().wait()


def test_it_imports_without_numpy_or_pyaudio():
    code = "import sys, maxd.sdk; print({'numpy', 'pyaudio', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


async def test_an_outside_cancellation_stays_a_cancellation(sim, a):
    task = asyncio.create_task(ring(a))
    await sim.until(lambda state: "stop" in state["controls"])
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    await sim.until(lambda state: not state["activities"])


async def test_a_request_cancelled_on_its_way_leaves_no_claim(sim, a):
    task = asyncio.create_task(ring(a))
    await asyncio.sleep(0)
    task.cancel()
    await until(lambda: "event=ended" in sim.log())
    assert (await sim.state())["activities"] == []


async def test_an_exception_in_a_handler_ends_that_claim_and_no_more(sim, a, caplog):
    @a.on_dialog
    async def converse(dialog):
        raise RuntimeError("oops")

    a.spawn(ring(a, "content"))
    a.spawn(ring(a, controls={"snooze": lambda: 1 / 0}))
    await sim.until(lambda state: "snooze" in state["controls"])
    await sim.device("InvokeControl", "snooze", {})
    await sim.device("Wake", "a")
    await sim.until(lambda state: [activity["focus"] for activity in state["activities"]] == ["foreground"])
    await until(lambda: "oops" in caplog.text and "division by zero" in caplog.text)


async def test_a_dialog_ends_with_the_daemon_and_an_agent_waits_for_the_next(sim, a):
    with pytest.raises(ClaimEnded, match="daemon_lost"):
        async with a.dialog():
            sim.stop_daemon()
            await asyncio.sleep(30)
    late = Agent("b", sim.bus)
    joining = asyncio.create_task(late.__aenter__())
    await sim.restart_daemon()
    await joining
    await sim.until(lambda state: set(state["agents"].values()) == {"running"})
    await late.__aexit__()


async def test_an_activity_is_told_of_the_standing_that_a_new_daemon_gives_it(sim, a, b):
    async with a.activity("content") as music:
        told = []
        music.on_focus = lambda: told.append(music.mixing)
        b.on_dialog(lambda _: asyncio.Event().wait())
        await sim.device("Wake", "b")
        await until(lambda: told)
        await sim.restart_daemon()
        await until(lambda: told == ["attenuate", "unrestricted"])


async def test_a_refused_change_leaves_an_activity_as_it_was(sim, a):
    paused = asyncio.Event()
    async with a.activity("content", controls={"pause": paused.set}, experience="playing") as music:
        for change in (music.set_controls({"volume_up": print}), music.show("two\nlines")):
            with pytest.raises(InvalidArgument):
                await change
        await sim.device("InvokeControl", "pause", {})
        await until(paused.is_set)
        await sim.restart_daemon()
        state = await sim.until(lambda state: state["experiences"])
        assert "pause" in state["controls"]


async def test_an_agent_can_tidy_up_while_the_daemon_is_away(sim, a, caplog):
    await a.show("busy")
    sim.stop_daemon()
    await until(lambda: "lost maxd" in caplog.text)
    await until(asyncio.create_task(a.hide("busy")).done)


async def test_a_terminated_agent_is_told_so_by_its_next_call(sim, a):
    await sim.device("TerminateAgent", "a")
    await until(lambda: not a._session.daemon)
    await until((asking := asyncio.create_task(a.grants())).done)
    with pytest.raises(MaxdError, match="terminated"):
        await asking


async def test_refusals_are_typed(sim, a, b):
    for id, error in (("a", AlreadyRegistered), ("unknown", NotAuthorized)):
        with pytest.raises(error):
            await Agent(id, sim.bus).__aenter__()
    async with a.dialog():
        with pytest.raises(Denied):
            await b.dialog().__aenter__()


async def test_an_agent_connects_to_the_bus_once(sim):
    async def serial():
        with await Proxy.connect(sim.bus) as probe:
            return int((await probe._connection.call(to_bus("GetId", ""))).destination.removeprefix(":1."))

    before = await serial()
    async with Agent("a", sim.bus):
        assert await serial() == before + 2


async def test_a_claim_that_was_never_entered_says_so(a):
    with pytest.raises(WrongState, match="async with"):
        await a.activity("content").play(b"")


async def test_a_deadline_ends_the_handler_that_overran_it(sim, a):
    with pytest.raises(ClaimEnded, match="deadline"):
        async with a.dialog() as dialog:
            await dialog.think()
            await sim.clock.advance(30)
            await asyncio.Event().wait()


@pytest.mark.parametrize("late_agent_returns", [True, False])
async def test_after_a_restart_music_waits_for_the_alarm_or_for_the_recovery_deadline(sim, a, late_agent_returns):
    async with a.activity("content") as music:
        sim.write_policy({"audio": {"enabled": False}, "deadlines": {"recovery": 1}, "agents": {"a": {}, "b": {}}})
        await sim.restart_daemon()
        await until(lambda: music.mixing == "pause")
        if late_agent_returns:
            b = await sim.connect("b")
            await b.agent("RequestActivity", "alerts", "restricted", {})
            assert (await sim.state())["activities"][1]["mixing"] == "pause"
            await b.agent("Ready")
        else:
            await sim.clock.advance(1)
        await until(lambda: music.mixing == ("attenuate" if late_agent_returns else "unrestricted"))

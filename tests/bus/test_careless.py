"""A careless agent hurts nobody else."""

import asyncio
import os
import signal

from dbus_fast import MessageFlag, MessageType, Variant

from maxd import errors
from maxd.bus.interfaces import AGENT1, DEVICE1
from maxd.focus.machine import MAX_ACTIVITIES
from maxd.service.client import MAX_UNAWAITED, MAX_UNREAD_DESCRIPTORS
from maxd.testing import simulate, until
from tests.bus.conftest import call, raw
from tests.support import PATIENT, descriptors


def stop_reading(connection):
    asyncio.get_running_loop().remove_reader(connection._socket.fileno())


async def others_are_served(sim):
    b = await sim.connect("b")
    dialog = await sim.device("Wake", "b")
    await b.agent("End", dialog)
    assert await b.signal("Ended") == [dialog, "finished"]


async def test_a_flood_of_calls_is_answered_in_order_and_logged_sparingly(real):
    a = await real.connect("a")
    answers = await asyncio.gather(
        *(a.agent("RequestActivity", "alerts", "restricted", {}) for _ in range(100)), return_exceptions=True
    )
    assert [isinstance(answer, errors.LimitExceeded) for answer in answers] == [n >= MAX_ACTIVITIES for n in range(100)]
    for _ in range(MAX_UNAWAITED):
        a.tell(AGENT1, "RequestActivity", "alerts", "restricted", {})
    await others_are_served(real)
    await a.agent("Ready")
    assert real.log().count("event=refused") < 300


async def test_a_flood_of_calls_that_await_no_reply_is_cut_off_and_the_agent_may_return(sim):
    a = await sim.connect("a")
    await a.agent("RequestActivity", "content", "restricted", {})
    for _ in range(4 * MAX_UNAWAITED):
        a.tell(AGENT1, "Ready")
    await others_are_served(sim)
    assert await a.signal("Deregistered") == ["it had over 1024 calls under way that await no reply"]
    assert not (await sim.state())["activities"]
    await a.agent("Register", "a", {})
    await a.agent("Ready")
    assert (await sim.state())["agents"]["a"] == "running"


async def test_no_call_of_a_registered_agent_is_dropped_in_silence(sim):
    careless = await raw(sim, "a")
    for _ in range(MAX_UNAWAITED + 1):
        careless.send(call("Ready", flags=MessageFlag.NO_REPLY_EXPECTED))
    await careless.call(call("Register", "sa{sv}", "a", {}))
    music = (await careless.call(call("RequestActivity", "ssa{sv}", "content", "restricted", {}))).body[0]
    careless.send(call("End", "u", music, flags=MessageFlag.NO_REPLY_EXPECTED))
    assert (await careless.call(call("GetState", interface=DEVICE1))).body[0]["activities"].value == []
    careless.close()


async def test_an_agent_that_registers_behind_its_flood_is_cut_off_once(sim):
    a = await sim.connect("a")
    for _ in range(2 * MAX_UNAWAITED):
        a.tell(AGENT1, "Ready")
    await a.agent("Register", "a", {})
    for _ in range(3):
        await a.agent("Ready")
    assert [name for name, _ in a.signals] == ["Deregistered"]


async def test_any_number_of_calls_that_await_no_reply_is_served_if_they_do_not_pile_up(sim):
    a = await sim.connect("a")
    for _ in range(20):
        for _ in range(100):
            a.tell(AGENT1, "Ready")
        await a.agent("Ready")
    assert (await sim.state())["agents"]["a"] == "running"


async def test_a_client_that_awaits_each_reply_is_never_refused_for_its_pace():
    async with simulate({"agents": {"a": {}}}) as sim:
        a = await sim.connect("a")
        music, *_ = await a.agent("RequestActivity", "content", "restricted", {})
        before = descriptors(sim.daemon.pid)
        for _ in range(100):
            (await a.agent("OpenSpeaker", music, 16000, 1)).close()
        await until(lambda: descriptors(sim.daemon.pid) == before)


async def test_a_client_that_never_reads_is_expelled(sim, monkeypatch):
    monkeypatch.setattr("maxd.service.client.MAX_UNREAD_BYTES", 1 << 17)
    deaf = await raw(sim, "a")
    stop_reading(deaf)

    def expelled(state):
        for _ in range(100):
            deaf.send(call("RequestActivity", "ssa{sv}", "content", "restricted", {}))
        return state["agents"]["a"] == "absent" and not state["activities"]

    await sim.until(expelled)
    assert "MiB unread" in sim.log()
    await others_are_served(sim)
    deaf.close()


async def test_a_frozen_subscriber_gets_the_latest_state_when_it_thaws(sim):
    panel = await sim.connect()
    await panel.device("Subscribe")
    stop_reading(panel._connection)
    for step in range(1500):
        await sim.device("SetVolume", step / 1499)
    panel._connection.start(panel._receive)
    await until(lambda: panel.signals and panel.signals[-1][1][0]["volume"] == 1)
    assert len(panel.signals) < 1000


async def test_unconfirmed_descriptors_are_capped():
    async with simulate({"deadlines": PATIENT, "agents": {"a": {}, "b": {}}}) as sim:
        careless = await raw(sim, "a")
        music = (await careless.call(call("RequestActivity", "ssa{sv}", "content", "restricted", {}))).body[0]
        replies = []
        for _ in range(60):
            replies.append(await careless.call(call("OpenSpeaker", "uuu", music, 16000, 1)))
            for fd in replies[-1].unix_fds:
                os.close(fd)
        assert sum(reply.message_type is MessageType.METHOD_RETURN for reply in replies) == MAX_UNREAD_DESCRIPTORS
        await others_are_served(sim)
        careless.close()


async def test_stray_descriptors_huge_strings_and_deep_values_leave_nothing_behind(real):
    careless = await raw(real, "a")
    await real.state()
    before = descriptors(real.daemon.pid)
    deep = Variant("s", "")
    for _ in range(60):
        deep = Variant("v", deep)
    for message in [
        *(call("End", "h", 0, unix_fds=[os.open(os.devnull, os.O_RDONLY)]) for _ in range(50)),
        call("RequestDialog", "sa{sv}", "normal", {"fd": Variant("h", 0)}, unix_fds=[os.open(os.devnull, os.O_RDONLY)]),
        call("RequestDialog", "sa{sv}", "x" * 10_000_000, {}),
        call("RequestDialog", "sa{sv}", "normal", {"deep": deep}),
        call("SetControls", "uas", 1, ["stop"] * 100_000),
        call("EnterSetup", "s", "x" * 10_000_000, interface=DEVICE1),
    ]:
        reply = await careless.call(message)
        assert reply.message_type is MessageType.ERROR
        assert len(reply.body[0]) < 200
    assert descriptors(real.daemon.pid) == before
    assert len(real.log()) < 5000
    await others_are_served(real)
    careless.close()


async def test_a_full_send_buffer_does_not_kill_the_connection(sim):
    a = await sim.connect("a")
    sim.bus_daemon.send_signal(signal.SIGSTOP)
    for _ in range(1000):
        a.tell(AGENT1, "RemoveStaticExperience", "x" * 3000)
    a.tell(AGENT1, "AddStaticExperience", "busy", 1)
    sim.bus_daemon.send_signal(signal.SIGCONT)
    await a.agent("Ready")
    assert (await sim.state())["experiences"] == [{"agent": "a", "name": "busy"}]


async def test_status_names_a_frozen_agent(sim):
    frozen = await raw(sim, "a")
    await sim.connect("b")
    await sim.device("Wake", "a")
    await sim.clock.advance(2)
    state = await sim.state()
    assert (state["agents"]["a"], state["agents"]["b"], state["missed_deadlines"]) == (
        "unresponsive",
        "running",
        {"a": 1},
    )
    frozen.close()


async def test_a_frozen_agent_is_expelled_before_others_calls_fill_the_bus_on_its_behalf(sim, monkeypatch):
    frozen, b = await raw(sim, "a"), await sim.connect("b")
    monkeypatch.setattr("maxd.service.client.MAX_UNREAD_BYTES", 1 << 17)
    await frozen.call(call("RequestActivity", "ssa{sv}", "alerts", "restricted", {}))
    stop_reading(frozen)

    async def expelled():
        for _ in range(100):
            await b.agent("End", await b.agent("RequestDialog", "normal", {}))
        return (await sim.state())["agents"]["a"] == "absent"

    await until(expelled, timeout=120)
    frozen.close()

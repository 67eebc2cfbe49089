"""The D-Bus service, from outside."""

import asyncio
import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from maxd import errors
from maxd.bus.interfaces import AGENT1, DEVICE1, NAME, PATH, methods, signals
from maxd.testing import simulate, until
from tests.floor.conftest import make_startable
from tests.support import NO_AUDIO

AS_NOBODY = """
import asyncio, os, sys, encodings.idna, json
from maxd.sdk import Proxy, MaxdError
async def main():
    os.setgroups([]); os.setgid(65534); os.setuid(65534)
    daemon = await Proxy.connect()
    for interface, *call in json.loads(sys.argv[1]):
        try: await getattr(daemon, interface)(*call); print("ok")
        except MaxdError as error: print(type(error).__name__)
asyncio.run(main())
"""


async def test_wrong_calls_get_their_typed_error_and_change_nothing(sim):
    a, b, plain, stranger = [await sim.connect(agent) for agent in ("a", "b", "plain", None)]
    music, *_ = await a.agent("RequestActivity", "content", "restricted", {})
    dialog = await a.agent("RequestDialog", "normal", {})
    before = await sim.state()
    for error, peer, *call in [
        (errors.NotRegistered, stranger, "RequestDialog", "normal", {}),
        (errors.NotRegistered, stranger, "End", dialog),
        (errors.NotAuthorized, stranger, "Register", "unknown", {}),
        (errors.AlreadyRegistered, stranger, "Register", "a", {}),
        (errors.AlreadyRegistered, a, "Register", "device", {}),
        (errors.Denied, b, "RequestDialog", "high", {}),
        (errors.NotAuthorized, plain, "RequestDialog", "high", {}),
        (errors.NotAuthorized, plain, "RequestActivity", "communication", "restricted", {}),
        (errors.NotAuthorized, a, "ReportWake", "computer"),
        (errors.NoSuchClaim, b, "End", dialog),
        (errors.NoSuchClaim, b, "End", 999),
        (errors.WrongState, a, "Listen", music),
        (errors.WrongState, a, "SetControls", dialog, ["stop"]),
        (errors.WrongState, a, "SetExperience", dialog, "x"),
        (errors.InvalidArgument, a, "RequestDialog", "urgent", {}),
        (errors.InvalidArgument, a, "RequestActivity", "content", "restricted", {"loud": True}),
        (errors.InvalidArgument, a, "SetControls", music, ["stop", "volume_up"]),
        (errors.InvalidArgument, a, "SetExperience", music, "\x1b[2J"),
        (errors.InvalidArgument, a, "InvokeControl", dialog, "stop", {"then": "dance"}),
        (errors.InvalidArgument, a, "InvokeControl", dialog, "set_volume", {"then": "end", "value": 7.0}),
        (errors.InvalidArgument, a, "InvokeControl", dialog, "set_volume", {"value": "loud"}),
        (errors.LimitExceeded, a, "AddStaticExperience", "x" * 1000, 1),
        (errors.AudioUnavailable, a, "OpenSpeaker", music, 16000, 1),
    ]:
        with pytest.raises(error):
            await peer.agent(*call)
    for call in [("SetVolume", float("nan")), ("SetVolume", 1.5), ("Wake", "nobody"), ("EnterSetup", "nobody")]:
        with pytest.raises(errors.InvalidArgument):
            await sim.device(*call)
    assert await sim.state() == before
    assert b.signals == plain.signals == stranger.signals == []


async def test_a_wrong_wake_gets_its_own_error_when_there_is_no_microphone():
    async with simulate({"audio": {"input": "no such card"}, "agents": {"a": {}}}) as sim:
        a = await sim.connect("a")
        with pytest.raises(errors.NotAuthorized):  # or any agent could sound the failure cue at will
            await a.agent("ReportWake", "computer")
        with pytest.raises(errors.AudioUnavailable):
            await sim.device("Wake", "a")


async def test_signals_reach_only_the_owner_and_come_before_the_reply(sim):
    a = await sim.connect("a")
    await a.agent("RequestActivity", "content", "restricted", {})
    bus = await MessageBus(sim.bus).connect()
    seen = []
    bus.add_message_handler(lambda message: seen.append(message.member or "reply"))

    async def call(member, signature, *body):
        return (await bus.call(Message(NAME, PATH, AGENT1, member, signature=signature, body=list(body)))).body

    await bus.call(Message("org.freedesktop.DBus", "/", member="AddMatch", signature="s", body=[f"sender='{NAME}'"]))
    await call("Register", "sa{sv}", "b", {})
    seen.clear()
    await call("End", "u", *await call("RequestDialog", "sa{sv}", "normal", {}))
    assert seen == ["reply", "Ended", "reply"]
    assert [(await a.signal("FocusChanged"))[2] for _ in range(2)] == ["attenuate", "unrestricted"]
    bus.disconnect()


async def test_a_daemon_that_was_held_up_tells_of_what_it_missed_in_order(sim):
    a, b = await sim.connect("a"), await sim.connect("b")
    await a.agent("RequestDialog", "normal", {})
    await b.agent("PostEvent", 1, {})
    sim.clock.now += 5  # past the dialog's deadline, and that of the event which follows it
    await sim.clock.advance(0)
    await until(lambda: len(b.signals) == 2)
    assert [name for name, _ in b.signals] == ["DialogStarted", "Ended"]


async def test_claims_belong_to_the_connection_and_end_with_it(sim):
    first, second = await sim.connect("device"), await sim.connect("device")
    alarm, *_ = await first.agent("RequestActivity", "alerts", "restricted", {})
    music, *_ = await second.agent("RequestActivity", "content", "restricted", {})
    with pytest.raises(errors.NoSuchClaim):
        await second.agent("End", alarm)
    first.close()
    assert await second.signal("FocusChanged") == [music, "foreground", "unrestricted"]


async def test_subscribers_see_each_change_once(sim):
    panel, a = await sim.connect(), await sim.connect("a")
    await panel.device("Subscribe")
    dialog = await sim.device("Wake", "a")
    for call in ("Listen", "Listen", "End"):
        await a.agent(call, dialog)
    await panel.device("GetState")
    assert [state.get("dialog", {}).get("state") for _, (state,) in panel.signals] == ["started", "listening", None]
    assert await a.signal("DialogStarted") == [dialog, {"kind": "button"}]


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a second user")
async def test_identity_is_the_unix_user():
    async with simulate({"audio": NO_AUDIO, "agents": {"theirs": {"user": "nobody"}, "ours": {}}}) as sim:
        sim.folder.chmod(0o711)
        calls = [["agent", "Register", id, {}] for id in ("ours", "device", "theirs")] + [["device", "SetMuted", False]]
        command = [sys.executable, "-c", AS_NOBODY, json.dumps(calls)]
        answers = subprocess.run(command, env=sim.env, capture_output=True, text=True)
        assert answers.stdout.split() == ["NotAuthorized", "NotAuthorized", "ok", "NotAuthorized"], answers.stderr
        with pytest.raises(errors.NotAuthorized):
            await sim.connect("theirs")


async def test_introspection_lists_everything(sim):
    bus = await MessageBus(sim.bus).connect()
    assert [node.name for node in (await bus.introspect(NAME, "/org")).nodes] == ["maxd"]
    ours = [i for i in (await bus.introspect(NAME, PATH)).interfaces if i.name.startswith("org.maxd.")]
    assert {(i.name, m.name): m.in_signature for i in ours for m in i.methods} == {
        k: m.signature for k, m in methods.items()
    }
    assert {(i.name, s.name) for i in ours for s in i.signals} == set(signals)
    wrong = await bus.call(Message(NAME, PATH, DEVICE1, "SetVolume", signature="s", body=["loud"]))
    assert (wrong.message_type, wrong.body) == (MessageType.ERROR, ["SetVolume takes (d)"])
    bus.disconnect()


async def test_reload_keeps_what_it_does_not_concern(real, policy):
    a, b = await real.connect("a"), await real.connect("b")
    music, *_ = await a.agent("RequestActivity", "content", "restricted", {})
    alarm, *_ = await b.agent("RequestActivity", "alerts", "restricted", {})
    real.policy_file.write_text("agents:\n  a:\n    wakewords: alexa\n")
    with pytest.raises(errors.InvalidPolicy, match=r"policy.yaml:3: .*did you mean wake_words"):
        await real.device("Reload")
    assert len((await real.state())["activities"]) == 2

    real.write_policy(policy | {"agents": {"a": {}, "new": {}}})
    real.daemon.send_signal(signal.SIGHUP)
    assert await b.signal("Ended") == [alarm, "policy"]
    await b.signal("Deregistered")
    await real.connect("new")
    assert [activity["id"] for activity in (await real.state())["activities"]] == [music]


async def test_the_log_gives_the_reason_for_each_grant_refusal_and_end(sim):
    a, b = await sim.connect("a"), await sim.connect("b")
    dialog = await a.agent("RequestDialog", "normal", {})
    with pytest.raises(errors.Denied):
        await b.agent("RequestDialog", "normal", {})
    await a.agent("Speak", dialog)
    await b.agent("RequestDialog", "normal", {})
    for reason in ("the floor was free", "cannot interrupt a dialog that is started", "reason=barge_in"):
        assert reason in sim.log()


async def test_a_second_daemon_says_so_and_the_control_process_has_no_numpy(real):
    second = real.spawn("second", sys.executable, "-m", "maxd", "run", "--config", real.policy_file)
    assert await asyncio.to_thread(second.wait) == 1
    assert real.log("second") == "Error: maxd is already running on this bus\n"
    with open(f"/proc/{real.daemon.pid}/maps") as maps:  # noqa: PTH123
        assert "numpy" not in maps.read()


async def test_a_stream_goes_to_the_call_that_asked_for_it():
    async with simulate({"agents": {"a": {}}}) as sim:
        a = await sim.connect("a")
        music, *_ = await a.agent("RequestActivity", "content", "restricted", {})
        both = asyncio.gather(a.agent("SetHeld", music, False), a.agent("OpenSpeaker", music, 16000, 1))
        await asyncio.sleep(0)
        time.sleep(0.3)  # so that the two replies are read in one go
        nothing, stream = await both
        with stream:
            assert (nothing, stream.send(b"\0\0")) == (None, 2)


@pytest.mark.parametrize("policy", [{"audio": NO_AUDIO, "deadlines": {"launch": 0.2}, "agents": {"shop": {}}}])
async def test_launches_and_deadlines_go_on_when_the_log_cannot_be_written(real):
    await make_startable(real, "shop", f"/bin/sh -c 'touch {real.folder}/launched; sleep 5'")
    resource.prlimit(real.daemon.pid, resource.RLIMIT_FSIZE, (0, 0))  # as on a full disk
    await real.device("Wake", "shop")
    await until((real.folder / "launched").exists)
    await real.until(lambda state: "dialog" not in state)


def test_a_log_that_nobody_reads_holds_nothing_up():
    code = "import structlog; from maxd.daemon import logs; logs.configure(verbose=False)\n"
    code += "for n in range(2000): structlog.get_logger().info(f'event{n}', text='x' * 9000)"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as process:
        assert process.wait(60) == 0

"""Transfer, delegation, mediation, events and launching, through the SDK and a real daemon."""

import asyncio
import sys

import numpy as np
import pytest

from maxd import errors
from maxd.focus.machine import MAX_DEPTH
from maxd.sdk import ClaimEnded, Decline, Outcome, Request
from maxd.testing import until
from tests.floor.conftest import holder, make_startable
from tests.support import PATIENT, floats, hum, near, read, strength, tone

APPLES = Request(text="two apples")


async def decline(dialog, request):
    raise Decline


async def linger(dialog, request):
    await dialog.think()
    await asyncio.Event().wait()


async def serve(dialog, request):
    return "done"


async def test_transfer_moves_the_floor_and_nothing_else(sim, start):
    heard = []

    async def hand_on(dialog):
        for agent, error in (("pay", errors.Denied), ("host", errors.Denied), ("nobody", errors.InvalidArgument)):
            with pytest.raises(error):
                await dialog.transfer(agent)
        await dialog.transfer("shop")
        heard.append(dialog.reason)

    async def take(dialog):
        await dialog.start_listening()
        heard.append(dialog.cause)

    await start("host", on_dialog=hand_on)
    await start("shop", on_dialog=take)
    await sim.device("Wake", "host")
    await until(lambda: len(heard) == 2)
    assert heard == ["transferred", {"kind": "transfer"}]


async def test_a_delegate_gets_the_layers_that_it_takes_and_gives_a_result_back(start):
    async def collect(dialog, request):
        return {"text": request.text, "slots": request.slots, "giver": request.giver, "voice": request.voice}

    host = await start("host")
    await start("shop", on_request=collect, layers=["intent"])
    async with host.dialog() as dialog:
        outcome = await dialog.delegate(Request("two apples", "add", {"count": 2}, voice="cori"), to="shop")
        assert outcome == Outcome(
            "finished", "shop", {"text": "", "slots": {"count": 2}, "giver": "host", "voice": "cori"}
        )
        assert (await dialog.delegate(APPLES, to="shop")).kind == "no_common_layer"


async def test_the_next_is_tried_after_a_decline_silence_or_death(sim, start):
    async def report(dialog, request):
        return request.tried

    host = await start("host")
    await start("shop", on_request=decline)
    await start("vault", on_request=report)
    silent, dying = await sim.connect(), await sim.connect()
    for peer, id in ((silent, "pay"), (dying, "bank")):
        await peer.agent("Register", id, {"layers": ["text"]})
    silent.on_signal = lambda name, _: name == "DialogStarted" and host.spawn(sim.clock.advance(2))
    dying.on_signal = lambda *_: dying.close()
    async with host.dialog() as dialog:
        outcome = await dialog.delegate(APPLES, to=["asker", "shop", "pay", "bank", "vault"])
        others = {"asker": "unavailable", "shop": "declined", "pay": "deadline", "bank": "deregistered"}
        assert outcome == Outcome("finished", "vault", ["bank", "host", "pay", "shop"], others=others)
        assert (await dialog.delegate(APPLES, to="shop")).kind == "unavailable"  # it has had this request


async def test_a_mere_decline_does_not_hide_why_a_better_candidate_was_missed(sim, start):
    host = await start("host")
    for id in ("shop", "pay", "bank"):
        await start(id, on_request=decline)
    await sim.device("Revoke", "host", "pay", [])
    async with host.dialog() as dialog:
        outcome = await dialog.delegate(APPLES, to=["shop", "pay", "bank"])
    assert outcome == Outcome("not_permitted", "pay", others={"shop": "declined", "bank": "declined"})


async def test_a_delegate_obeys_a_command_with_its_hosts_offer_and_no_microphone(sim, start):
    async def obey(dialog, request):
        return await dialog.obey(request.text)

    async def pass_on(dialog):
        obeyed.append((await dialog.delegate(Request("pause"), to="shop")).result)
        await dialog.start_listening()
        await dialog.think()
        await sim.device("SetMuted", True)
        obeyed.append((await dialog.delegate(Request("pause"), to="shop")).result)

    obeyed, paused = [], asyncio.Event()
    await start("host", on_dialog=pass_on)
    await start("shop", on_request=obey)
    async with (await start("pay")).activity("content", controls={"pause": paused.set}):
        await sim.device("Wake", "host")
        await until(lambda: len(obeyed) == 2)
        assert obeyed == [False, True]  # a host that has not listened has nothing to lend
        await until(paused.is_set)


async def test_a_delegate_that_fails_after_accepting_is_not_replaced(start):
    async def crash(dialog, request):
        raise RuntimeError("oops")

    host = await start("host")
    await start("shop", on_request=crash)
    await start("pay", on_request=serve)
    async with host.dialog() as dialog:
        assert await dialog.delegate(APPLES, to=["shop", "pay"]) == Outcome("failed", "shop")


async def test_chains_unwind_in_order_and_stop_at_the_depth_limit(sim, start):
    chain, unwound = ["host", "shop", "pay", "bank", "vault"], []

    def pass_on(id):
        async def handle(dialog, request):
            assert (await dialog.delegate(APPLES, to="host")).kind == "unavailable"
            outcome = await dialog.delegate(APPLES, to=chain[chain.index(id) + 1 :])
            unwound.append((id, outcome.kind, (await sim.state())["suspended"]))

        return handle

    host, *_ = [await start(id, on_request=pass_on(id)) for id in chain]
    async with host.dialog() as dialog:
        assert await dialog.delegate(APPLES, to="shop")
    assert MAX_DEPTH == 4
    assert unwound == [
        ("bank", "unavailable", chain[:3]),
        ("pay", "finished", chain[:2]),
        ("shop", "finished", chain[:1]),
    ]


async def test_cancelling_takes_the_floor_back(sim, start):
    host = await start("host")
    await start("shop", on_request=linger)
    await start("pay", on_request=serve)
    async with host.dialog() as dialog:
        lending = asyncio.create_task(dialog.delegate(APPLES, to="shop"))
        await sim.until(lambda state: state["experiences"] == [{"agent": "shop", "name": "thinking"}])
        with pytest.raises(errors.WrongState):
            await dialog.start_speaking()
        lending.cancel()
        await asyncio.wait([lending])
        assert await dialog.delegate(APPLES, to="pay") == Outcome("finished", "pay", "done")
    await until(lambda: "agent=shop claim=2 kind=dialog reason=taken_back" in sim.log())


async def test_the_stop_button_ends_the_whole_chain(sim, start):
    async def press():
        await sim.until(holder("shop"))
        await sim.device("Stop")

    host = await start("host")
    await start("shop", on_request=linger)
    host.spawn(press())
    with pytest.raises(ClaimEnded, match="stopped"):
        async with host.dialog() as dialog:
            await dialog.delegate(APPLES, to="shop")
    assert "dialog" not in await sim.state()


@pytest.mark.parametrize("changes", [{"audio": {"chime": False}}])
async def test_music_stays_ducked_and_audio_follows_the_floor(sim, start):
    await sim.device("SetVolume", 1.0)
    got = {}

    async def listen_in(dialog, request):
        got["request"] = await dialog.request_audio()
        await dialog.start_listening()
        await sim.room.say(np.concatenate([tone(0.3, 1200), np.zeros(4000)]))
        got["answer"] = b""
        async for chunk in dialog.microphone():
            got["answer"] += chunk
            if strength(floats(got["answer"]), 1200) > 0.2:
                break

    host = await sim.connect("host")
    await start("shop", on_request=listen_in, layers=["audio"])
    _, _music = await hum(await sim.connect("pay"))
    await host.agent("Listen", dialog := await sim.device("Wake", "host"))
    microphone = await host.agent("OpenMicrophone", dialog)
    await until(lambda: near(sim.room.level, 0.05))
    await sim.room.say(np.concatenate([tone(0.3, 800), np.zeros(4000)]))
    heard = b""
    while strength(floats(heard), 800) <= 0.2:
        heard += await read(microphone, 0.05)
    with sim.room.recording() as recording:
        await host.agent("Delegate", dialog, {"to": ["shop"], "audio": True})
        assert (await host.signal("FloorReturned"))[1]["outcome"] == "finished"
    heard += await read(microphone)
    assert recording.samples.max() < 0.06
    assert got["request"] == heard
    assert strength(floats(heard), 800) > 0.2 > 0.02 > strength(floats(heard), 1200)
    assert strength(floats(got["answer"]), 1200) > 0.2


async def test_a_host_consults_and_keeps_the_floor(sim, start):
    async def price(request):
        if request.intent != "price":
            raise Decline
        return [request.slots["of"], (await sim.state())["dialog"]["agent"]]

    host = await start("host")
    await start("shop", on_consult=price)
    async with host.dialog() as dialog:
        assert (await dialog.consult("shop", Request(intent="price", slots={"of": "apples"}))).result == [
            "apples",
            "host",
        ]
        assert (await dialog.consult("shop", APPLES)).kind == "declined"
        assert (await dialog.consult("pay", APPLES)).kind == "unavailable"


@pytest.mark.parametrize("changes", [{"agents": {"host": {}, "shop": {}, "pay": {"max_level": 9}}}])
async def test_events_interrupt_only_above_the_dialogs_level(sim, start):
    host, shop, pay = [await start(id) for id in ("host", "shop", "pay")]
    spoken = []

    async def announce(agent, level, wait=None):
        async with agent.event(level, wait) as dialog:
            await dialog.start_speaking()
            if level == 9:
                with pytest.raises(errors.Denied):
                    await host.dialog().__aenter__()
            spoken.append(level)

    with pytest.raises(errors.NotAuthorized):
        await announce(shop, 6)
    with pytest.raises(ClaimEnded, match="barge_in"):
        async with host.dialog() as dialog:
            await dialog.think()
            waiting = [asyncio.create_task(announce(shop, level)) for level in (2, 5)]
            impatient = asyncio.create_task(announce(shop, 3, wait=5))
            await until(lambda: len(sim.parts.engine.state.waiting) == 3)
            await sim.clock.advance(5)
            with pytest.raises(ClaimEnded, match="deadline"):
                await impatient
            assert spoken == []
            waiting.append(asyncio.create_task(announce(pay, 9)))
            await asyncio.sleep(30)
    await asyncio.gather(*waiting)
    await announce(shop, 1)
    assert spoken == [9, 5, 2, 1]


ON_DEMAND = """
import asyncio
import sys
from pathlib import Path
from maxd.sdk import Agent

agent = Agent("shop")

@agent.on_request
async def serve(dialog, request):
    return request.text

@agent.on_dialog
async def converse(dialog):
    while not Path(sys.argv[1]).with_name("said").exists():
        await asyncio.sleep(0.02)
    await dialog.start_listening()
    heard = b""
    async for chunk in dialog.microphone():
        Path(sys.argv[1] + ".new").write_bytes(heard := heard + chunk)
        Path(sys.argv[1] + ".new").replace(sys.argv[1])

agent.run()
Path(sys.argv[1]).write_text("exited")
"""


@pytest.mark.parametrize("changes", [{"audio": {"chime": False}, "deadlines": PATIENT | {"launch": 60}}])
async def test_an_agent_is_launched_and_terminated_and_loses_nothing(sim, start):
    script, output = sim.folder / "shop.py", sim.folder / "output"
    script.write_text(ON_DEMAND)
    await make_startable(sim, "shop", f"{sys.executable} {script} {output}")
    await make_startable(sim, "pay", "/bin/false")
    host, bank = await start("host"), await start("bank")
    async with host.dialog() as dialog:
        outcome = await dialog.delegate(APPLES, to=["pay", "shop"])
        assert outcome == Outcome("finished", "shop", "two apples", others={"pay": "unavailable"})
    with pytest.raises(errors.NotAuthorized):
        await bank.terminate("shop")
    await host.terminate("shop")
    await until(lambda: output.exists() and output.read_text() == "exited")

    await sim.device("Wake", "shop")
    await sim.room.say(tone(0.3, 800))
    (sim.folder / "said").touch()
    await until(lambda: strength(floats(output.read_bytes()), 800) > 0.2)
    await sim.device("TerminateAgent", "shop")


@pytest.mark.parametrize("result", [float("nan"), "x" * 100_000], ids=["nan", "huge"])
async def test_a_result_that_cannot_be_sent_is_a_failure_and_not_a_decline(start, result):
    async def overdo(dialog, request):
        return result

    host = await start("host")
    await start("shop", on_request=overdo)
    await start("pay", on_request=serve)
    async with host.dialog() as dialog:
        assert await dialog.delegate(APPLES, to=["shop", "pay"]) == Outcome("failed", "shop")

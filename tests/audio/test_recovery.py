"""Whatever hangs or dies, the device ends up idle and listening."""

import asyncio
import contextlib
import ctypes
import json
import random
import resource
import signal

import numpy as np
import pytest

from maxd import errors
from maxd.audio.supervisor import STALL
from maxd.testing import until
from tests.support import NO_AUDIO, PATIENT, children, clip, descriptors, hum, kill_child, near, pcm, read, write

HEALTHY = {"speaker": "ok", "microphone": "ok"}
without_audio = pytest.mark.parametrize("policy", [{"audio": NO_AUDIO}], ids=["no audio"])


async def hears_a_wake(sim, peer):
    peer.signals.clear()
    await sim.room.say(clip("alexa"))
    assert (await peer.signal("DialogStarted"))[1]["word"] == "alexa"


@pytest.mark.parametrize(
    ("call", "state"), [(None, "started"), ("Listen", "listening"), ("Think", "thinking"), ("Speak", "speaking")]
)
async def test_a_hung_agent_is_cut_off(sim, policy, call, state):
    await sim.reload(policy | {"deadlines": PATIENT | {state: 0.3}})
    a, b = await sim.connect("a"), await sim.connect("b")
    _, _music = await hum(b)
    dialog = await sim.device("Wake", "a")
    if call:
        await a.agent(call, dialog)
    if state == "listening":
        with contextlib.suppress(errors.NoSuchClaim):  # on a busy machine, the deadline comes first
            await read(await a.agent("OpenMicrophone", dialog))
    assert await a.signal("Ended") == [dialog, "deadline"]
    await until(lambda: near(sim.room.level, 0.5))
    assert (await sim.state())["experiences"] == []
    await until(lambda: f'reason="deadline: {state}"' in sim.log())


async def test_many_dialogs_with_errors_leave_it_idle_and_listening(sim):
    chance, a = random.Random(1), await sim.connect("a")
    before = descriptors(sim.daemon.pid)
    for _ in range(200):
        dialog = await sim.device("Wake", "a")
        calls = [("Listen",), ("Think",), ("Speak",), ("OpenMicrophone",), ("OpenSpeaker", 16000, 1), ("SetHeld", True)]
        streams = []
        for method, *arguments in chance.choices(calls, k=3):
            with contextlib.suppress(errors.WrongState):
                streams.append(await a.agent(method, dialog, *arguments))
        if chance.random() < 0.1:
            a.close()
            await sim.until(lambda state: state["agents"]["a"] == "absent")
            a = await sim.connect("a")
        else:
            await chance.choice([lambda: sim.device("Stop"), lambda: a.agent("End", dialog)])()  # noqa: B023
        assert "dialog" not in await sim.state()
    await until(lambda: descriptors(sim.daemon.pid) <= before)
    await hears_a_wake(sim, a)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_stream_survives_the_speakers_process(sim, how):
    a = await sim.connect("a")
    music, *_ = await a.agent("RequestActivity", "content", "restricted", {})
    with sim.room.recording() as recording, await a.agent("OpenSpeaker", music, 16000, 2) as stream:
        await write(stream, pcm(np.tile([0.5, -0.5], 32000)))
        await until(lambda: recording.samples.any())
        kill_child(sim, "playback", how)
        assert await read(stream) == b"\x01"
    left, right = recording.samples.T
    assert (left > 0.25).sum() >= 1.8 * 48000
    assert (left[np.abs(left) > 0.25] > 0).all()  # the channels did not swap
    assert np.array_equal(left > 0.25, right < -0.25)
    assert "event=audio_fault part=speaker" in sim.log()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
async def test_losing_the_microphone_ends_listening_and_spares_playback(sim, how):
    a = await sim.connect("a")
    speaker = children(sim)["playback"]
    await a.agent("Listen", dialog := await sim.device("Wake", "a"))
    kill_child(sim, "capture", how)
    assert await a.signal("Ended") == [dialog, "microphone_lost"]
    await sim.until(lambda state: state["audio"] == HEALTHY)
    await hears_a_wake(sim, a)
    assert children(sim)["playback"] == speaker


async def test_a_test_that_holds_up_the_room_loses_no_word_and_no_process(sim):
    a, before = await sim.connect("a"), children(sim)
    saying = asyncio.create_task(hears_a_wake(sim, a))
    await asyncio.sleep(0.2)
    ctypes.PyDLL(None).usleep(round((STALL + 0.5) * 1e6))  # keeps Python's lock, and so stops the room's thread
    await saying
    assert children(sim) == before


async def test_a_microphone_that_gives_only_zeros_is_reported_and_music_plays_on(sim):
    before = children(sim)
    sim.room.hiss = 0
    await sim.until(lambda state: "only zeros" in state["audio"]["microphone"])
    _, _music = await hum(await sim.connect("a"))
    await until(lambda: near(sim.room.level, 0.5))
    sim.room.hiss = 3e-4
    await sim.until(lambda state: state["audio"] == HEALTHY)
    assert children(sim) == before


async def test_a_missing_card_is_one_line_that_says_what_to_do(sim, policy):
    await sim.reload(policy | {"audio": {"input": "no such card"}})
    await sim.room.say(np.zeros(16000))  # in which time it looks for the card again
    assert "named no such card: plug it in" in (await sim.state())["audio"]["microphone"]
    assert sim.log().count("audio_fault") == 1
    await sim.connect("a")
    with pytest.raises(errors.AudioUnavailable):
        await sim.device("Wake", "a")


async def test_the_daemon_outlives_the_bus(sim):
    _, _music = await hum(await sim.connect("a"))
    await until(lambda: sim.room.level)
    sim.bus_daemon.kill()
    await until(lambda: not sim.room.level)
    await sim.start_bus()
    await sim.until(lambda state: state["activities"] == [])
    await hears_a_wake(sim, await sim.connect("a"))


async def test_a_child_that_cannot_be_started_is_tried_again(sim):
    limits = resource.prlimit(sim.daemon.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(sim.daemon.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    kill_child(sim, "capture")
    await sim.until(lambda state: "cannot start" in state["audio"]["microphone"])
    resource.prlimit(sim.daemon.pid, resource.RLIMIT_NOFILE, limits)
    await sim.until(lambda state: state["audio"] == HEALTHY)


@without_audio
async def test_volume_and_mute_survive_a_power_cut(sim):
    await sim.device("SetVolume", 0.25)
    await sim.device("SetMuted", True)
    file, stored = sim.folder / "settings.json", {"version": 1, "volume": 0.25, "muted": True}
    await until(lambda: file.exists() and json.loads(file.read_text()) == stored)
    sim.daemon.kill()
    sim.daemon.wait()
    await sim.start_daemon()
    state = await sim.state()
    assert (state["volume"], state["muted"]) == (0.25, True)


@without_audio
async def test_a_damaged_settings_file_starts_muted_and_says_so(sim):
    sim.daemon.kill()
    sim.daemon.wait()
    (sim.folder / "settings.json").write_bytes(b"\0" * 40)
    await sim.start_daemon()
    state = await sim.state()
    assert state["muted"]
    assert "damaged" in state["settings_problem"]
    await sim.device("SetMuted", False)
    assert "settings_problem" not in await sim.state()

"""What is heard in the room, from agents that ignore every signal."""

import asyncio

import numpy as np
import pytest

from maxd import errors
from maxd.audio.sockets import MAX_STREAMS
from maxd.testing import until
from tests.support import PATIENT, hum, near, pcm, read, strength, tone, write


async def level(sim, expected):
    await until(lambda: near(sim.room.level, expected))


@pytest.mark.parametrize("ending", ["end", "death", "stop", "deregister", "mute"])
async def test_music_returns_to_full_gain_however_the_dialog_ends(sim, ending):
    a, b = await sim.connect("a"), await sim.connect("b")
    _, _music = await hum(a)
    dialog = await sim.device("Wake", "b")
    await b.agent("Listen", dialog)
    await level(sim, 0.05)
    match ending:
        case "end":
            await b.agent("End", dialog)
        case "death":
            b.close()
        case "stop":
            await sim.device("Stop")
        case "deregister":
            await b.agent("Deregister")
        case "mute":
            await sim.device("SetMuted", True)
    await level(sim, 0.5)


async def test_volume_set_while_ducked_survives_the_duck(sim):
    a, b = await sim.connect("a"), await sim.connect("b")
    _, _music = await hum(a)
    dialog = await sim.device("Wake", "b")
    await b.agent("Listen", dialog)
    assert await b.agent("InvokeControl", dialog, "set_volume", {"value": 0.5})
    assert await b.agent("InvokeControl", dialog, "volume_up", {"then": "end"})
    await level(sim, 0.5 * 0.6**2)


async def test_an_alarm_is_heard_at_volume_zero_and_ducks_on_a_wake(sim):
    a, _b = await sim.connect("a"), await sim.connect("b")
    await sim.device("SetVolume", 0.0)
    _, _alarm = await hum(a, "alerts", level=0.9)
    await level(sim, 0.9 * 0.3**2)
    await sim.device("Wake", "b")
    await level(sim, 0.09 * 0.3**2)


async def test_speech_written_at_once_is_confirmed_only_when_it_has_been_played(sim, policy):
    await sim.reload(policy | {"deadlines": PATIENT | {"speaking": 2}})
    a = await sim.connect("a")
    dialog = await a.agent("RequestDialog", "normal", {})
    await a.agent("Speak", dialog)
    with sim.room.recording() as recording, await a.agent("OpenSpeaker", dialog, 8000, 1) as stream:
        await write(stream, pcm(0.5 + tone(3, rate=8000, level=0.1)) + b"\x01")
        assert await read(stream) == b"\x01"
        assert (recording.samples[:, 0] > 0.25).sum() == pytest.approx(3 * 48000, abs=10)
    assert (await sim.state())["experiences"] == [{"agent": "a", "name": "speaking"}]


async def test_barge_in_drops_queued_speech(sim):
    a, _b = await sim.connect("a"), await sim.connect("b")
    dialog = await sim.device("Wake", "a")
    await a.agent("Speak", dialog)
    stream = await a.agent("OpenSpeaker", dialog, 8000, 1)
    await write(stream, pcm(np.full(8000 * 10, 0.5)))
    await level(sim, 0.5)
    await sim.device("Wake", "b")
    with sim.room.recording() as recording:
        assert await read(stream) == b""
        await level(sim, 0)
    assert np.count_nonzero(recording.samples[:, 0]) <= 0.06 * 48000  # the room's own time, so load does not matter


async def test_holding_keeps_the_stream_and_closing_drops_it(sim):
    a = await sim.connect("a")
    music, stream = await hum(a)
    for held, expected in ((True, 0), (False, 0.5)):
        await a.agent("SetHeld", music, held)
        await level(sim, expected)
    with sim.room.recording() as recording:
        stream.close()
        await level(sim, 0)
    assert np.count_nonzero(recording.samples[:, 0]) <= 0.06 * 48000
    assert len((await sim.state())["activities"]) == 1


async def test_the_chime_differs_from_the_sound_for_an_absent_agent(sim, policy):
    await sim.reload(policy | {"audio": {}})
    await sim.connect("a")
    heard = {}
    for agent in "ba":
        with sim.room.recording() as recording:
            await asyncio.gather(sim.device("Wake", agent), return_exceptions=True)
            await until(lambda recording=recording: recording.samples.any())
            await level(sim, 0)
        heard[agent] = {pitch for pitch in (262, 1320) if strength(recording.samples[:, 0], pitch, 48000) > 0.1}
    assert heard == {"a": {1320}, "b": {262}}


async def test_an_alert_that_a_call_pauses_is_marked_by_a_cue(sim):
    a = await sim.connect("a")
    await a.agent("RequestActivity", "communication", "nonmixable", {})
    with sim.room.recording() as recording:
        alarm, *_ = await a.agent("RequestActivity", "alerts", "restricted", {})
        stream = await a.agent("OpenSpeaker", alarm, 16000, 1)
        await write(stream, pcm(tone(1)))
        await until(lambda: strength(recording.samples[:, 0], 1047, 48000) > 0.1)
    assert strength(recording.samples[:, 0], 440, 48000) < 0.01


async def test_streams_are_checked_and_limited(sim):
    a = await sim.connect("a")
    music, *_ = await a.agent("RequestActivity", "content", "restricted", {})
    for rate, channels in ((96000, 1), (0, 1), (16000, 3)):
        with pytest.raises(errors.InvalidArgument):
            await a.agent("OpenSpeaker", music, rate, channels)
    _streams = [await a.agent("OpenSpeaker", music, 16000, 1) for _ in range(MAX_STREAMS)]
    with pytest.raises(errors.LimitExceeded):
        await a.agent("OpenSpeaker", music, 16000, 1)

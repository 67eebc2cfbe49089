"""While the device says a secret, no agent hears the room."""

import pytest

from maxd import errors
from tests.audio.test_microphone import pitches, say
from tests.support import TRUSTED, clip, unread

SECRET = "RequestActivity", "notifications", "nonmixable", {"secret": True}


@pytest.fixture
def policy(policy):
    policy["agents"]["a"]["allow"] = [*TRUSTED["allow"], "own_wake_engine", "wake_word_audio"]
    return policy


async def test_neither_a_standing_stream_nor_a_new_dialog_nor_a_call_hears_it(sim):
    a, device = await sim.connect("a"), await sim.connect("device")
    standing = await a.agent("OpenStandingMicrophone")
    secret, *_ = await device.agent(*SECRET)
    await say(sim, 400)
    call, *_ = await a.agent("RequestActivity", "communication", "restricted", {})
    in_call = await a.agent("OpenMicrophone", call)
    await say(sim, 800)
    await a.agent("Listen", dialog := await a.agent("RequestDialog", "high", {}))
    in_dialog = await a.agent("OpenMicrophone", dialog)
    await say(sim, 1200)
    await device.agent("End", secret)
    await say(sim, 1600)
    assert [pitches(await unread(sim, stream)) for stream in (standing, in_call, in_dialog)] == [{1600}, set(), {1600}]


async def test_no_word_wakes_meanwhile(sim):
    _, device = await sim.connect("a"), await sim.connect("device")
    await device.agent(*SECRET)
    await sim.room.say(clip("alexa"))
    assert "dialog" not in await sim.state()


async def test_only_the_device_has_secrets_and_only_over_music(sim):
    a, device = await sim.connect("a"), await sim.connect("device")
    with pytest.raises(errors.NotAuthorized):
        await a.agent(*SECRET)
    await a.agent("RequestActivity", "content", "restricted", {})
    await device.agent("End", (await device.agent(*SECRET))[0])
    await a.agent("RequestActivity", "alerts", "restricted", {})
    with pytest.raises(errors.Denied, match="in use"):
        await device.agent(*SECRET)

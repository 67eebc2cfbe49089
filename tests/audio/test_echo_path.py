"""The live echo path: from the mixer, out of the speaker, into the microphone."""

import numpy as np
import pytest
import soundfile

from maxd.sdk import Agent
from maxd.testing import simulate, until
from tests.pipewire import CARD
from tests.support import clip, floats, pcm, read, strength

SPEECH = np.concatenate(
    [
        soundfile.read(clip(name))[0][-16000:]
        for name in ("alexa-order-a-pizza", "ten-seconds", "alexa-what-time-is-it", "hey-jarvis-how-much-time-is-left")
    ]
)
OWN_WORDS = np.concatenate([np.pad(soundfile.read(clip(name))[0], 6000) for name in ("alexa", "hey-jarvis")])


async def play(agent, samples, times=1):
    async with agent.activity("content") as activity:
        await activity.play(pcm(np.tile(samples, times)))


@pytest.mark.parametrize("cancelling", [False, True])
async def test_the_speaker_wakes_nobody_from_its_first_sound_but_the_user_over_it_does(policy, cancelling):
    policy |= {"audio": {"chime": False, "echo_cancelling": cancelling}}
    async with simulate(policy) as sim, Agent("b", sim.bus) as b:
        await sim.device("SetVolume", 1.0)
        a, sim.room.echo = await sim.connect("a"), 0.5 if cancelling else 0.1
        await play(b, OWN_WORDS)
        b.spawn(play(b, SPEECH, 10))
        await until(lambda: sim.room.level)
        await sim.room.say(np.zeros(32000))
        assert "word_heard" not in sim.log()
        await sim.room.say(clip("alexa"), gain=0.3 if cancelling else 1)
        assert (await a.signal("DialogStarted"))[1]["word"] == "alexa"


async def test_the_chime_is_not_in_what_the_agent_hears(sim, policy):
    await sim.reload(policy | {"audio": {"chime": True}})
    a, sim.room.echo = await sim.connect("a"), 0.5
    async with Agent("b", sim.bus) as b:
        await play(b, SPEECH)
    await sim.room.say(np.zeros(16000))
    await a.agent("Listen", dialog := await sim.device("Wake", "a"))
    heard = floats(await read(await a.agent("OpenMicrophone", dialog), 0.8))
    assert max(strength(heard, pitch) for pitch in (880, 1320)) < 0.01  # its echo is 0.12


async def test_through_portaudio_with_the_speaker_looped_back(policy, pipewire, tmp_path):
    pipewire.loop_back()
    soundfile.write(tmp_path / "quietly.wav", np.pad(0.2 * soundfile.read(clip("alexa"))[0], (0, 8000)), 16000)
    async with simulate(policy | {"audio": CARD}, env=pipewire.env) as sim, Agent("b", sim.bus) as b:
        a, meter = await sim.connect("a"), await sim.connect()
        await meter.device("Watch")
        await play(b, OWN_WORDS)
        b.spawn(play(b, SPEECH, 30))
        await until(lambda: meter.signals and meter.signals[-1][1][0]["echo_reduction"] > 20)
        assert "word_heard" not in sim.log()
        await pipewire.say_until(tmp_path / "quietly.wav", lambda: a.signals)
        assert (await a.signal("DialogStarted"))[1]["word"] == "alexa"

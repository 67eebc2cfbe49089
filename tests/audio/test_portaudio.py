"""Through real PortAudio devices, on a private PipeWire."""

import asyncio
import signal

import numpy as np
import pytest
import soundfile

from maxd import errors
from maxd.models import model_folder
from maxd.testing import simulate, until
from tests.pipewire import CARD, RATE
from tests.support import clip, floats, kill_child, pcm, read, strength, tone, write


@pytest.fixture
async def sim(policy, pipewire):
    async with simulate(policy | {"audio": {**CARD, "chime": False}}, env=pipewire.env) as simulation:
        await simulation.until(lambda state: set(state["audio"].values()) == {"ok"})
        await simulation.device("SetVolume", 1.0)
        yield simulation


async def duck_pause_and_restore(deaf, other, pipewire, samples):
    """Returns what the speaker played."""
    music, *_ = await deaf.agent("RequestActivity", "content", "restricted", {})
    stream = await deaf.agent("OpenSpeaker", music, RATE, 1)
    with pipewire.recording() as played:

        async def level(expected):
            await until(lambda: len(last := played()[-2400:]) and np.allclose(np.abs(last), expected, atol=1e-3))

        writing = asyncio.create_task(write(stream, pcm(samples)))
        await level(0.5)
        dialog = await other.agent("RequestDialog", "normal", {})
        await level(0.05)
        await other.agent("End", dialog)
        await level(0.5)
        call, *_ = await other.agent("RequestActivity", "communication", "nonmixable", {})
        await level(0)
        await other.agent("End", call)
        await level(0.5)
        await writing
        assert await read(stream) == b"\x01"
        await level(0)
        return played()


async def test_a_deaf_agent_is_ducked_paused_without_losing_a_sample_and_restored(sim, pipewire):
    deaf, other = await sim.connect("a"), await sim.connect("b")
    signs = np.random.default_rng(1).choice([-1, 1], 3 * RATE)  # no gain can disguise a sign

    async def underruns():
        await asyncio.sleep(1.1)  # they are counted once a second
        return (await sim.state()).get("glitches", {}).get("speaker", 0)

    # When a virtual machine is held up, the device itself drops audio. It says so, and that take proves nothing.
    for _ in range(20):
        before = await underruns()
        heard = await duck_pause_and_restore(deaf, other, pipewire, signs * 0.5)
        if await underruns() == before:
            break
    assert np.array_equal(np.sign(heard[heard != 0]), signs)


async def test_only_the_woken_agent_hears_the_request(sim, pipewire, tmp_path):
    woken, other = await sim.connect("a"), await sim.connect("b")
    call, *_ = await other.agent("RequestActivity", "communication", "restricted", {})
    overheard = await other.agent("OpenMicrophone", call)
    speech = np.concatenate([np.zeros(8000), soundfile.read(clip("alexa"))[0], np.zeros(16000), tone(0.5, 3100)])
    soundfile.write(tmp_path / "request.wav", speech, 16000)
    pipewire.say(tmp_path / "request.wav")
    dialog, _ = await woken.signal("DialogStarted")
    await woken.agent("Listen", dialog)
    with pytest.raises(errors.NoSuchClaim):
        await other.agent("OpenMicrophone", dialog)
    assert strength(floats(await read(await woken.agent("OpenMicrophone", dialog), 2.5)), 3100) > 0.2
    await other.agent("End", call)
    assert not floats(await read(overheard))[-24000:].any()


async def test_what_was_said_while_muted_stays_out_when_the_microphones_process_was_held_up(sim, pipewire, tmp_path):
    a = await sim.connect("a")
    call, *_ = await a.agent("RequestActivity", "communication", "restricted", {})
    await sim.device("SetMuted", True)
    stream = await a.agent("OpenMicrophone", call)
    soundfile.write(tmp_path / "private.wav", tone(1.5), 16000)
    player = pipewire.say(tmp_path / "private.wav")
    heard = await read(stream, 0.8)
    kill_child(sim, "capture", signal.SIGSTOP)
    await asyncio.to_thread(player.wait)
    await asyncio.sleep(0.3)
    await sim.device("SetMuted", False)
    await asyncio.sleep(0.1)
    kill_child(sim, "capture", signal.SIGCONT)
    assert not any(heard + await read(stream, 1.5))


def with_cards(pipewire, home, **cards):
    """The environment in which ALSA also has these devices, in this order."""
    (home / ".asoundrc").write_text("".join(f"pcm.{name} {{ type pipewire {cards[name]} }}\n" for name in cards))
    return pipewire.env | {"HOME": str(home), "MAXD_MODELS": str(model_folder())}


async def test_a_card_that_goes_in_mid_dialog_is_found_again_under_another_index(policy, pipewire, tmp_path):
    audio = {"input": "kitchen", "output": "kitchen"}
    async with simulate(policy | {"audio": audio}, env=with_cards(pipewire, tmp_path, kitchen="")) as sim:
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"})
        a = await sim.connect("a")
        await a.agent("Listen", dialog := await sim.device("Wake", "a"))
        await a.signal("DialogStarted")
        pipewire.stop()
        assert await a.signal("Ended") == [dialog, "microphone_lost"]
        with_cards(pipewire, tmp_path, first="", second="", kitchen="")
        await sim.until(lambda state: "ok" not in state["audio"].values())
        pipewire.start()
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"}, timeout=60)
        await asyncio.sleep(0.5)
        pipewire.say(clip("alexa"))
        assert (await a.signal("DialogStarted"))[1]["word"] == "alexa"


@pytest.mark.parametrize(("rate", "format"), [(16000, "S16_LE"), (44100, "S32_LE"), (88200, "S24_3LE")])
async def test_a_card_that_insists_on_its_rate_and_format(policy, pipewire, tmp_path, rate, format):
    env = with_cards(pipewire, tmp_path, fussy=f"rate {rate} format {format} channels 2")
    audio = {"input": "Fussy", "output": "fussy", "input_channel": 1, "chime": False}
    async with simulate(policy | {"audio": audio}, env=env) as sim:
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"})
        a = await sim.connect("a")
        pipewire.say(clip("alexa-stop"))
        dialog, _ = await a.signal("DialogStarted")
        with pipewire.recording() as played:
            await write(stream := await a.agent("OpenSpeaker", dialog, 22050, 1), pcm(tone(0.5, 1000, 22050)))
            await read(stream)
            assert strength(played(), 1000, RATE) > 0.1


async def test_a_card_is_found_by_a_name_with_two_spaces_in_it(policy, pipewire, tmp_path):
    env = with_cards(pipewire, tmp_path, **{'"USB  AUDIO"': ""})
    async with simulate(policy | {"audio": {"input": "USB  AUDIO", "output": "usb audio"}}, env=env) as sim:
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"})


async def test_a_format_that_portaudio_lacks_is_not_blamed_on_another_program(policy, pipewire, tmp_path):
    env = with_cards(pipewire, tmp_path, fussy="format S24_LE")
    async with simulate(policy | {"audio": {"input": "fussy"}}, env=env) as sim:
        await sim.until(lambda state: "ALSA device of type plug" in state["audio"]["microphone"])

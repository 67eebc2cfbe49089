"""Whole scenes, by voice, with every program a process of its own."""

import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from maxd.language.words import plain_words
from maxd.sdk import Agent
from maxd.testing import simulate, until
from maxd_agents.sound import tones
from maxd_agents.speech import Speech
from tests.agents.fake_homeassistant import home_assistant
from tests.chat_server import ChatServer
from tests.players import hears, start_mpv, tone_file
from tests.support import PATIENT, clip, tone
from tests.test_docs import example


def idle(state):
    return "dialog" not in state


@pytest.mark.slow
async def test_a_real_player_home_assistant_and_chat_share_the_speaker(speech_env):
    agents = {"player": {}, "ha": {"wake_words": "alexa"}, "chat": {"wake_words": "hey_jarvis"}}
    async with (
        simulate({"agents": agents, "deadlines": PATIENT}, env=speech_env) as sim,
        home_assistant(sim, "ha") as ha,
        ChatServer() as model,
    ):
        sim.spawn("chat", sys.executable, "-m", "maxd_agents.chat", model.url, "--model", "any")
        mpv = await start_mpv(sim)
        await sim.until(lambda state: set(state["agents"].values()) == {"running"})
        await mpv.play(tone_file(sim.folder, 440))
        await hears(sim, 440)

        await sim.room.say(clip("alexa-what-time-is-it"))
        run = await ha.next_run()
        await hears(sim, 440, 0.01, 0.015)
        await run.hear("What time is it?")
        run.answer(ha.web.sound(tone(1, 800)))
        await hears(sim, 800)
        await hears(sim, 440)

        await sim.room.say(clip("hey-jarvis-pause"))
        await until(mpv.paused)
        await sim.until(idle)
        await hears(sim, 440, 0, 0.001)
        assert model.requests == []

        await sim.room.say(clip("alexa-resume"))
        await (await ha.next_run()).hear("Resume.")
        await hears(sim, 440)
        assert not await mpv.paused()


def in_one_breath(name):
    """The clip without the pause that follows its wake word."""
    samples = soundfile.read(clip(name))[0]
    frames = samples[: len(samples) // 160 * 160].reshape(-1, 160)
    quiet = np.convolve(np.abs(frames).max(1) > 0.01, np.ones(5), "same") == 0
    return np.pad(frames[~quiet].ravel(), 4000)


@pytest.mark.parametrize("music", [False, True], ids=["first chime", "music"])
async def test_one_breath_gives_the_same_transcript_with_the_chime_and_over_music(speech_env, music):
    speech, heard = Speech(speech_env["MAXD_STT"], speech_env["MAXD_TTS"]), []
    async with simulate({"agents": {"a": {"wake_words": "hey_jarvis"}}, "deadlines": PATIENT}) as sim:
        await sim.until(lambda state: set(state["audio"].values()) == {"ok"})
        sim.room.echo, agent = 0.5, Agent("a", sim.bus)

        @agent.on_dialog
        async def note(dialog):
            heard.append(await speech.transcribe(dialog.listen()))

        async with agent, agent.activity("content") as content:
            if music:
                notes = np.random.default_rng(0).integers(40, 90, 120)
                tune = tones.strike([(n / 4, tones.bell(note, 1)) for n, note in enumerate(notes)], 30)
                agent.spawn(content.play(tones.pcm(0.3 * tune), tones.RATE))
                await until(lambda: sim.room.level)
                await sim.room.say(np.zeros(4 * 16000))  # the canceller learns the room
            await sim.room.say(in_one_breath("hey-jarvis-how-much-time-is-left"), gain=0.5)
            assert plain_words(*await until(lambda: heard)) == "how much time is left"


def test_the_guides_first_agent_passes_the_guides_test(speech_env, tmp_path):
    example("agents.md", "parrot.py", tmp_path)
    test = example("agents.md", "test_parrot.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "-q", "--asyncio-mode=auto", test]
    subprocess.run(command, cwd=tmp_path, env=os.environ | speech_env, check=True)

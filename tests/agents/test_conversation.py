"""The agents as programs, spoken to aloud."""

import sys

import numpy as np
import soundfile

from maxd.demo.director import dialog
from maxd.testing import until
from maxd_agents.timer import store
from tests.support import clip


async def wake_timer(home, *options):
    home.sim.spawn("timer", sys.executable, "-m", "maxd_agents.timer", *options)
    await home.sim.until(lambda state: state["agents"]["timer"] == "running")
    await home.sim.device("Wake", "timer")
    await home.sim.until(dialog("timer", "listening"))


async def answer(home):
    """Waits for the dialog to speak aloud."""
    await home.sim.until(dialog("timer", "speaking"))
    await until(lambda: home.sim.room.level > 0.05)


async def test_a_missing_length_is_asked_for(home):
    await wake_timer(home)
    await home.sim.room.say(clip("hey-jarvis-set-a-timer"))
    await answer(home)
    await home.sim.until(dialog("timer", "listening"))
    await home.sim.room.say(clip("ten-seconds"))
    await answer(home)
    assert [timer.length for timer in store.load(home.sim.folder / "timers-timer.json")] == [10]


async def test_what_is_not_understood_is_admitted_and_not_logged(home):
    await wake_timer(home)
    await home.sim.room.say(clip("alexa-order-a-pizza"))
    await answer(home)
    await home.sim.until(lambda state: "dialog" not in state)
    assert home.sim.log("timer") == ""
    assert "pizza" not in home.sim.log().lower()


async def test_without_the_speech_service_there_is_a_sound_and_one_line(home):
    await wake_timer(home, "--stt", f"unix://{home.sim.folder}/none", "--tts", f"unix://{home.sim.folder}/none")
    with home.sim.room.recording() as recording:
        await home.sim.room.say(np.pad(soundfile.read(clip("hey-jarvis-set-a-timer"))[0], (8000, 0)))
        await home.sim.until(lambda state: "dialog" not in state)
    assert np.abs(recording.samples[recording.rate // 2 :]).max() > 0.05
    (line,) = home.sim.log("timer").splitlines()
    assert "start maxd-speech" in line

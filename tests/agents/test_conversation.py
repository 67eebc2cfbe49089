"""The agents as programs, spoken to aloud."""

import sys
from itertools import groupby

import numpy as np
import soundfile

from maxd.demo.director import dialog
from maxd.testing import until
from maxd_agents.conversation import conversation
from maxd_agents.timer import store
from maxd_agents.timer.assistant import TimerAssistant
from maxd_agents.timer.timers import Timers
from tests.support import PATIENT, clip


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


async def test_the_music_agent_passes_a_timer_on(home):
    agents = {"music": {"wake_words": ["alexa"]}, "timer": {}}
    routing = {"model": "none", "deadline": 5, "bid_deadline": 5}
    sharing = {"trust": {"text": "always"}}
    await home.sim.reload({"agents": agents, "deadlines": PATIENT, "routing": routing, "sharing": sharing})
    for id in agents:
        home.sim.spawn(id, sys.executable, "-m", f"maxd_agents.{id}")
    await home.sim.until(lambda state: {*state["agents"].values(), *state["audio"].values()} == {"running", "ok"})
    await home.sim.room.say(np.pad(soundfile.read(clip("alexa-set-a-timer-for-five-seconds"))[0], (32000, 0)))
    await answer(home)
    assert [timer.length for timer in store.load(home.sim.folder / "timers-timer.json")] == [5]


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


async def test_someone_who_breaks_off_is_given_time_to_go_on(home, monkeypatch):
    monkeypatch.setattr(conversation, "LONGEST_GAP", 60)  # however slow this machine is
    file = home.sim.folder / "timers.json"
    await home.start("timer", lambda agent, speech: TimerAssistant(agent, speech, Timers(agent, file, 1)))
    watcher = await home.sim.connect()
    await watcher.device("Subscribe")

    def states():
        seen = [state["dialog"]["state"] for _, (state,) in watcher.signals if "dialog" in state]
        return [name for name, _ in groupby(seen) if name != "started"]

    await home.sim.device("Wake", "timer")
    await home.sim.room.say(np.pad(soundfile.read(clip("set-a-timer-for"))[0], (8000, 0)))
    await until(lambda: len(states()) >= 3)
    assert states() == ["listening", "thinking", "listening"]
    await home.sim.room.say(clip("ten-seconds"))
    await answer(home)
    assert [timer.length for timer in store.load(file)] == [10]

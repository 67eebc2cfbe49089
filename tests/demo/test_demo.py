import os
import signal
import subprocess
import sys

import pytest
import soundfile

from maxd.demo import director
from maxd.demo.scenes import SCENES
from maxd.demo.stage import open_stage
from maxd.errors import MaxdError
from tests.install.environments import plain_environment

DEMO = [sys.executable, "-m", "maxd", "demo"]


pytestmark = pytest.mark.slow


def test_the_scene_happens_with_no_extra_installed(tmp_path):
    python = plain_environment(tmp_path / "venv")
    result = subprocess.run(
        [python, *DEMO[1:], "--simulate"], cwd=tmp_path, capture_output=True, text=True, timeout=400
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "cut off by a barge-in" in result.stdout
    assert soundfile.info(tmp_path / "maxd-demo/speaker.wav").duration > 20
    assert (tmp_path / "maxd-demo/timeline.png").read_bytes().startswith(b"\x89PNG")


async def test_it_fails_by_ear_when_every_state_is_right():
    async with open_stage(card=False) as stage:
        await stage.start(["music"])
        await stage.simulation.device("SetVolume", 0.0)
        with stage.simulation.room.recording() as recording:
            play = director.Director(stage, recording, print)
            await stage.follow(play.timeline)
            with pytest.raises(MaxdError, match="'music starts': the speaker was at -90 dB"):
                await SCENES["two-agents"].act(play)


def test_with_a_sound_card_it_is_live_and_records_nothing(pipewire, tmp_path):
    def read_until(text):
        assert any(text in line for line in demo.stdout)

    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "cwd": tmp_path}
    with subprocess.Popen(["timeout", "--foreground", "120", *DEMO], env=os.environ | pipewire.env, **options) as demo:
        try:
            read_until("Ctrl-C")
            pipewire.say(director.clip("Alexa, play music"))
            read_until("content playing")
            demo.send_signal(signal.SIGINT)
            assert demo.stdout.read().strip() == "Stopping."
            assert demo.wait() == 0
        finally:
            demo.terminate()
    assert not list(tmp_path.iterdir())


def test_the_shopping_scene_happens(tmp_path):
    command = [*DEMO, "--simulate", "--scene", "shopping"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=400)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "asks whether shop may share amount_due with payment" in result.stdout
    assert "barge-in" not in result.stdout

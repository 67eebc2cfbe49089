import os
import pty
import re
import signal
import subprocess
import sys

import pytest

from maxd.monitor.readings import Readings
from maxd.testing import simulate, until
from tests.support import NO_AUDIO, PATIENT, clip, hum

MONITOR = sys.executable, "-m", "maxd", "monitor"
POLICY = {"deadlines": PATIENT, "agents": {"kitchen": {"wake_words": ["alexa"]}, "music": {}}}


async def says(simulation, pattern):
    try:
        await until(lambda: re.search(pattern, simulation.log("monitor")))
    except TimeoutError:
        pytest.fail(f"the monitor did not say {pattern}:\n{simulation.log('monitor')}")


async def test_lines_tell_of_levels_wakes_and_claims_across_a_restart():
    async with simulate(POLICY) as simulation:
        monitor = simulation.spawn("monitor", *MONITOR)
        await simulation.connect("kitchen")
        await says(simulation, r"Levels +-7\d -7\d dB, echo reduction 0 dB")
        _, stream = await hum(await simulation.connect("music"), level=0)
        with stream:
            await simulation.room.say(clip("alexa"))
            await says(simulation, r"Peak +alexa [01]\.\d\d of 0\.\d+, woke kitchen")
            await says(simulation, "Claims +kitchen: dialog, started; music: content, background, attenuate")
        simulation.daemon.kill()
        # It gives the first cause, which on a busy machine may be a late answer just before.
        await says(simulation, r"Waiting +maxd (has gone away|does not answer).*\n(.* (Levels|Peak) .*\n)*\Z")
        await simulation.start_daemon()
        await says(simulation, r"Waiting (?s:.*)Speaker (?s:.*)Levels .*\n\Z")
        monitor.send_signal(signal.SIGINT)
        assert monitor.wait(30) == 0
        assert "\x1b" not in simulation.log("monitor")


async def test_the_screen_explains_silence_draws_meters_and_restores_the_terminal():
    async with simulate(POLICY | {"audio": NO_AUDIO}) as simulation:
        ours, theirs = pty.openpty()
        os.set_blocking(ours, False)
        env = simulation.env | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "PYTHONUTF8": "1"}
        monitor = simulation.spawn("monitor", *MONITOR, stdout=theirs, env=env)
        screen = bytearray()
        with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb"):  # noqa: PTH123

            async def draws(text):
                await until(lambda: screen.extend(terminal.read() or b"") or text.encode() in screen)
                screen.clear()

            await draws("audio.enabled is false")
            await simulation.reload(POLICY)
            await draws("│")
            await simulation.device("SetMuted", True)
            await draws("nothing while muted")
            monitor.terminate()
            await draws("\x1b[?1049l")
        assert monitor.wait(30) == 0


async def test_a_reader_that_leaves_ends_it_quietly():
    async with simulate({"audio": NO_AUDIO}) as simulation:
        monitor = simulation.spawn("monitor", *MONITOR, stdout=subprocess.PIPE)
        monitor.stdout.close()
        await until(lambda: monitor.poll() is not None)
        assert simulation.log("monitor") == ""


def test_with_no_daemon_it_fails_like_any_command(tmp_path):
    result = subprocess.run([*MONITOR, "--bus", f"unix:path={tmp_path}/none"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)


def test_each_utterance_is_one_peak_with_its_highest_score():
    readings, peaks = Readings(), []
    quiet = [0.01] * 15
    for hop, score in enumerate([0.2, 0.45, 0.05, 0.3, *quiet, 0.09, *quiet, 0.5, 0.9, *quiet, 0.7, *quiet]):
        if score == 0.5:
            readings.see_dialog({"id": 1, "agent": "kitchen"}, hop * 0.08)
        readings.hear({"levels": [-60], "scores": {"alexa": score}, "thresholds": {"alexa": 0.5}}, hop * 0.08)
        peaks += readings.settle(hop * 0.08)
    verdicts = [(peak.score, peak.verdict) for peak in peaks]
    assert verdicts == [(0.45, "near miss"), (0.9, "woke kitchen"), (0.7, "reached, no dialog")]

import asyncio
import sys

import numpy as np
import pytest
import soundfile


async def maxd(*arguments, env):
    """Runs the command, and gives its status and all that it printed."""
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "maxd", *arguments, env=env, stdout=pipe, stderr=asyncio.subprocess.STDOUT
    )
    output = (await process.communicate())[0].decode()
    assert "Traceback" not in output, output
    return process.returncode, output


def tone(path, seconds):
    soundfile.write(path, 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(22050 * seconds)) / 22050), 22050)
    return path


async def test_it_returns_once_the_whole_file_has_been_heard(shared_device, tmp_path):
    async with shared_device.lend({}) as device:
        with device.room.recording() as recording:
            assert await maxd("play", tone(tmp_path / "a.flac", 1), env=device.env) == (0, "")
        sounding = np.flatnonzero(np.abs(recording.samples[:, 0]) > 0.01)
        assert len(sounding) / recording.rate == pytest.approx(1, abs=0.1)


async def test_a_bad_file_disturbs_nothing_and_stop_ends_a_good_one(shared_device, tmp_path):
    async with shared_device.lend({}) as device:
        playing = asyncio.create_task(maxd("play", tone(tmp_path / "a.wav", 100), env=device.env))
        await device.until(lambda state: "stop" in state["controls"])
        status, output = await maxd("play", device.policy_file, env=device.env)
        assert status == 1
        assert "cannot play" in output
        await device.device("Stop")
        assert await playing == (1, f"Error: {tmp_path}/a.wav was not played to its end: stopped\n")


async def test_it_does_not_wait_for_a_speaker_or_a_daemon(shared_device, tmp_path):
    async with shared_device.lend({"audio": {"output": "room:/nowhere"}}) as device:
        assert "there is no speaker" in (await maxd("play", tone(tmp_path / "a.wav", 1), env=device.env))[1]
        device.daemon.terminate()
        device.daemon.wait()
        assert "not running" in (await maxd("play", tmp_path / "a.wav", env=device.env))[1]

import asyncio
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from maxd_agents.speech import Speech, SpeechUnavailable

CLIPS = Path(__file__).parents[2] / "maxd/demo/clips"
COMMAND = [sys.executable, "-m", "maxd_agents.speech"]


def addresses(folder):
    return {"MAXD_STT": f"unix://{folder}/stt", "MAXD_TTS": f"unix://{folder}/tts"}


@contextmanager
def service(folder, command=COMMAND):
    with subprocess.Popen(
        command, env=os.environ | addresses(folder), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout.readline() == "ready\n", process.stderr.read()
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    with service(folder) as process:
        yield Speech(*addresses(folder).values())
        process.terminate()
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output, list(folder.iterdir())) == (0, "", [])
    assert "timer" not in errors and "Traceback" not in errors


async def stream(audio, size=641):
    for start in range(0, len(audio), size):
        yield audio[start : start + size]


def clip(name):
    return soundfile.read(CLIPS / f"{name}.flac", dtype="int16")[0].tobytes()


async def test_hears_a_clip_in_chunks_that_split_samples(speech):
    assert "play music" in (await speech.transcribe(stream(clip("alexa-play-music")))).lower()


async def test_hears_what_it_says(speech):
    voice = await speech.synthesize("The timer is running. There are three minutes left.")
    samples = np.frombuffer(b"".join([chunk async for chunk in voice]), "<i2")
    assert voice.channels == 1
    assert "minutes" in await speech.transcribe(stream(soxr.resample(samples, voice.rate, 16000).tobytes()))


@pytest.mark.parametrize("level", [0, 30, 3000])
async def test_silence_and_noise_have_no_words(speech, level):
    noise = np.random.default_rng(0).normal(0, level, 32000).astype("<i2")
    assert await speech.transcribe(stream(noise.tobytes())) == ""


async def test_too_much_audio_is_refused(speech):
    with pytest.raises(SpeechUnavailable, match="at most 30 s"):
        await speech.transcribe(stream(bytes(32000 * 40), 32000))


async def test_cancelling_leaves_the_servers_working(speech):
    sent = asyncio.Event()

    async def endless():
        yield clip("alexa-play-music")
        sent.set()
        await asyncio.Event().wait()

    task = asyncio.create_task(speech.transcribe(endless()))
    await sent.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await (await speech.synthesize("The timer is running. " * 5)).aclose()
    assert [chunk async for chunk in await speech.synthesize("Done.")]
    assert await speech.transcribe(stream(clip("alexa-play-music")))


async def test_only_real_work_needs_a_server(tmp_path):
    speech = Speech(*addresses(tmp_path).values())
    assert await speech.transcribe(stream(b"")) == ""
    assert [chunk async for chunk in await speech.synthesize(" ")] == []
    with pytest.raises(SpeechUnavailable, match="start maxd-speech, or set MAXD_TTS"):
        await speech.synthesize("Hello")


async def test_a_mute_server_times_out(tmp_path):
    writers = []
    server = await asyncio.start_unix_server(lambda _, writer: writers.append(writer), tmp_path / "tts")
    with pytest.raises(SpeechUnavailable, match="did not answer"):
        await Speech(*addresses(tmp_path).values(), timeout=0.2).synthesize("Hello")
    for thing in (*writers, server):
        thing.close()


@pytest.mark.parametrize("uri", ["localhost:10300", "tcp://localhost", "tcp://localhost:x", "unix://a/b", "stdio://"])
def test_bad_address(uri):
    with pytest.raises(SpeechUnavailable, match="set MAXD_STT to tcp://HOST:PORT"):
        Speech(uri)


def test_a_file_at_the_address_is_kept(tmp_path):
    (tmp_path / "stt").write_text("mine")
    result = subprocess.run(COMMAND, env=os.environ | addresses(tmp_path), capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr.count("\n"), (tmp_path / "stt").read_text()) == (1, 1, "mine")


def test_stops_with_its_parent(tmp_path):
    with service(tmp_path, ["sh", "-c", '"$@"; true', "sh", *COMMAND]) as parent:
        parent.kill()
        deadline = time.monotonic() + 60
        while list(tmp_path.iterdir()):
            assert time.monotonic() < deadline
            time.sleep(0.05)

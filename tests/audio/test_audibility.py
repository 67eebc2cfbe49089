"""What counts as sound."""

import numpy as np
import pytest
import soundfile
import soxr

from maxd.audio.audibility import Audibility
from maxd.testing import simulate
from tests.support import PATIENT, clip, pcm, read, tone, write

RATE, FRAMES = 48000, 960


def audible_share(samples):
    audibility, channels = Audibility(RATE, FRAMES), samples.reshape(len(samples), -1).astype(np.float32)
    return np.mean(
        [audibility.is_audible(channels[at : at + FRAMES]) for at in range(0, len(samples) - FRAMES, FRAMES)]
    )


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(RATE),
        np.full(RATE, 0.9),
        np.random.default_rng(0).integers(-8, 9, RATE) / 32768,
        tone(1, 17, RATE, level=0.9),
        tone(1, 21000, RATE, level=0.9),
        np.outer(tone(1, 440, RATE), [1, -1]),
    ],
    ids=["zeros", "steady", "dither", "rumble", "ultrasound", "opposite channels"],
)
def test_what_nobody_can_hear_is_not_sound(samples):
    assert audible_share(samples) == 0


@pytest.mark.parametrize("gain", [1, 0.15])
def test_speech_is_sound_even_if_it_is_quiet(gain):
    speech, rate = soundfile.read(clip("alexa-what-time-is-it"))
    assert audible_share(gain * soxr.resample(speech, rate, RATE)) > 0.25


async def test_the_daemon_ends_a_dialog_that_streams_zeros_but_not_one_that_is_heard():
    async with simulate({"deadlines": PATIENT, "agents": {"a": {"deadlines": {"speaking": 3}}}}) as sim:
        a = await sim.connect("a")
        for samples, reason in ((tone(4, rate=8000), "finished"), (np.zeros(80000), "deadline")):
            dialog = await sim.device("Wake", "a")
            with await a.agent("OpenSpeaker", dialog, 8000, 1) as stream:
                await write(stream, pcm(samples))
                await a.agent("Speak", dialog)
                if reason == "finished":
                    await read(stream)
                    await a.agent("End", dialog)
                assert await a.signal("Ended") == [dialog, reason]

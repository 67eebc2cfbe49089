import numpy as np
import pytest
import soundfile

from maxd.sdk import Endpointing
from maxd.sdk.utterance import utterance
from tests.support import clip, pcm

RATE = 16000


def said(name):
    samples, _ = soundfile.read(clip(name))
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 50)
    return samples[loud[0] : loud[-1]]


def quiet(seconds):
    return np.random.default_rng(0).standard_normal(round(seconds * RATE)) * 1e-3


async def heard(*parts, after_wake_word=False, size=2560, **limits):
    """The utterance, and how many seconds had been read when it ended."""
    data, read = pcm(np.concatenate(parts)), 0

    async def microphone():
        nonlocal read
        for read in range(size, len(data), size):
            yield data[read - size : read]

    chunks = [chunk async for chunk in utterance(microphone(), Endpointing(**limits), after_wake_word)]
    return b"".join(chunks), read / 2 / RATE


@pytest.mark.parametrize("size", [320, 2560, 6002])
async def test_it_holds_all_the_speech_and_ends_soon_after(size):
    speech = said("ten-seconds")
    audio, seconds = await heard(quiet(1.5), speech, quiet(2), size=size)
    assert pcm(speech) in audio
    assert seconds < 1.5 + len(speech) / RATE + 0.75


async def test_a_brief_pause_does_not_end_it():
    speech = said("ten-seconds")
    audio, _ = await heard(speech, quiet(0.35), speech, quiet(2))
    assert audio.count(pcm(speech)) == 2


async def test_silence_gives_nothing():
    audio, seconds = await heard(quiet(3), patience=1)
    assert audio == b""
    assert seconds == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("word", ["alexa", "hey-jarvis"])
@pytest.mark.parametrize("tail", [0.1, 0.35])
async def test_the_end_of_the_wake_word_is_not_taken_for_the_request(word, tail):
    speech = said("ten-seconds")
    audio, _ = await heard(said(word)[-round(tail * RATE) :], quiet(1), speech, quiet(2), after_wake_word=True)
    assert pcm(speech) in audio


async def test_endless_speech_is_cut():
    _, seconds = await heard(*[said("ten-seconds")] * 6, longest=2)
    assert seconds == pytest.approx(2, abs=0.15)

import asyncio

import numpy as np
import pytest
import soundfile

from benchmarks.echo_scenes import speech as talk
from maxd.sdk import Endpointing
from maxd.sdk.utterance import Endpointer
from tests.support import clip, pcm

RATE = 16000
LEVEL = -26


def gain(decibels):
    return 10 ** (decibels / 20)


def said(name):
    samples, _ = soundfile.read(clip(name))
    loud = np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 50)
    samples = samples[loud[0] : loud[-1]]
    return samples * gain(LEVEL) / samples.std()


def quiet(seconds):
    return np.random.default_rng(0).standard_normal(round(seconds * RATE)) * 1e-3


async def heard(*parts, endpointer=None, size=2560, **limits):
    """The utterance, and how many seconds had been read when it ended."""
    data, read = pcm(np.concatenate(parts)), 0

    async def microphone():
        nonlocal read
        for read in range(size, len(data), size):
            await asyncio.sleep(0)
            yield data[read - size : read]

    chunks = [chunk async for chunk in (endpointer or Endpointer()).utterance(microphone(), Endpointing(**limits))]
    return b"".join(chunks), read / 2 / RATE


@pytest.mark.parametrize("size", [320, 2560, 6002])
async def test_it_holds_all_the_speech_and_ends_soon_after(size):
    speech = said("ten-seconds")
    audio, seconds = await heard(quiet(1.5), speech, quiet(2), size=size)
    assert pcm(speech) in audio
    assert seconds < 1.5 + len(speech) / RATE + 0.8 + size / 2 / RATE


async def test_a_brief_pause_does_not_end_it():
    speech = said("ten-seconds")
    audio, _ = await heard(speech, quiet(0.35), speech, quiet(2))
    assert audio.count(pcm(speech)) == 2


async def test_two_utterances_at_once_do_not_disturb_each_other():
    first, second = (quiet(0.5), said("ten-seconds"), quiet(2)), (quiet(1.2), said("yes-please"), quiet(2))
    assert await asyncio.gather(heard(*first), heard(*second)) == [await heard(*first), await heard(*second)]


async def test_silence_gives_nothing():
    audio, seconds = await heard(quiet(3), patience=1)
    assert audio == b""
    assert seconds == pytest.approx(1, abs=0.15)


def with_television(*parts, under=26):
    sound = np.concatenate(parts)
    television = talk(len(sound) / RATE)
    return sound + television * gain(LEVEL - under) / television.std()


@pytest.mark.parametrize("under", [22, 26])
async def test_quieter_talk_does_not_begin_a_request(under):
    audio, seconds = await heard(with_television(quiet(4), under=under), endpointer=Endpointer(LEVEL), patience=3)
    assert audio == b""
    assert seconds == pytest.approx(3, abs=0.15)


@pytest.mark.parametrize("level", [LEVEL, LEVEL + 10, None], ids=["wake word", "louder wake word", "button"])
async def test_quieter_talk_does_not_keep_it_listening(level):
    speech = said("ten-seconds")
    sound = with_television(quiet(0.3), speech, quiet(4))
    audio, seconds = await heard(sound, endpointer=Endpointer(level))
    assert pcm(sound[round(0.3 * RATE) :][: len(speech)]) in audio
    assert seconds < 0.3 + len(speech) / RATE + 0.8


async def test_a_follow_up_is_judged_by_the_request_before_it():
    endpointer, speech = Endpointer(), said("ten-seconds")
    await heard(speech, quiet(1), endpointer=endpointer)
    assert (await heard(with_television(quiet(3)), endpointer=endpointer, patience=2))[0] == b""
    assert pcm(speech / 2) in (await heard(speech / 2, quiet(1), endpointer=endpointer))[0]


async def test_someone_who_breaks_off_is_given_time_to_go_on():
    speech = said("ten-seconds")
    broken_off = np.concatenate([speech, speech[: RATE // 4]])
    audio, _ = await heard(broken_off, quiet(0.7), speech, quiet(2))
    assert audio.count(pcm(speech)) == 2


async def test_someone_who_has_faltered_is_given_longer_the_next_time():
    speech = said("ten-seconds")
    audio, _ = await heard(speech, quiet(0.4), speech, quiet(0.7), speech, quiet(2))
    assert audio.count(pcm(speech)) == 3


@pytest.mark.parametrize("pause", [0.2, 1.5])
async def test_the_pause_can_be_chosen(pause):
    speech = said("ten-seconds")
    _, seconds = await heard(speech, quiet(3), pause=pause)
    assert pause < seconds - len(speech) / RATE < pause + 0.35


async def test_endless_speech_is_cut():
    _, seconds = await heard(*[said("ten-seconds")] * 6, longest=2)
    assert seconds == pytest.approx(2, abs=0.15)

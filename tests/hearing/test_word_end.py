"""An agent's audio begins where the wake word ends."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from benchmarks import echo_scenes as scenes
from maxd.audio.cues import NOTES
from maxd.audio.messages import Cue
from maxd.hearing.arrays import pcm
from maxd.hearing.path import HOP, RATE, Hearing
from maxd.hearing.wake.word_end import CHIME_BAND, EDGES
from maxd.models import Word
from maxd.sdk import Endpointing
from maxd.sdk.utterance import Endpointer
from tests.hearing.speech import SPELT, packaged, say, stock_model, track, with_hiss, words
from tests.support import clip, tone

MODELS = {name: (name, None) for name in SPELT} | {
    "onnx": ("hey_jarvis", stock_model("hey_jarvis_v0.1.onnx")),
    "micro": ("alexa", packaged("pymicro_wakeword", "models/alexa.json")),
}


def spoken(word):
    """In Piper's voice, with no silence at either end."""
    samples, _ = soundfile.read(clip(word.replace("_", "-")))
    loud = np.flatnonzero(abs(samples) > abs(samples).max() / 30)
    return samples[loud[0] : loud[-1]]


def woken(word, microphone, chime=0.0):
    """The wake, the time at which it came, and the stream of its agent. The chime's echo follows the wake."""
    hearing, microphone, stream, wakes = Hearing([word]), with_hiss(microphone), b"", []
    for start in range(0, len(microphone), HOP):
        heard = hearing.hear(microphone[start : start + HOP], start / RATE)
        if heard.wake:
            wakes.append((heard.wake, (start + HOP) / RATE))
            microphone[start + 2 * HOP :][: len(scenes.chime())] += chime * scenes.chime()
        if wakes:
            stream += pcm(heard.samples) if heard.after_word is None else heard.after_word
    [(wake, moment)] = wakes
    assert pcm(microphone).endswith(stream)
    return wake, moment, stream


def beginning(stream, microphone):
    return (len(microphone) - len(stream) / 2) / RATE


async def request_in(stream, wake):
    async def chunks():
        yield stream

    return b"".join([each async for each in Endpointer(wake.level).utterance(chunks(), Endpointing())])


@pytest.mark.parametrize("gap", [0.03, 0.6])
@pytest.mark.parametrize("model", MODELS)
def test_the_stream_begins_between_the_word_and_the_request(model, gap):
    name, path = MODELS[model]
    microphone = track(1 + gap / 10, spoken(name), gap, spoken("ten-seconds"), 0.5)
    end = 1 + gap / 10 + len(spoken(name)) / RATE
    *_, stream = woken(Word(name, path) if path else words(name)[0], microphone)
    first = beginning(stream, microphone)
    assert first < end + min(gap, 0.1) + 0.02
    assert np.square(microphone[round(first * RATE) : round(end * RATE)]).sum() < np.square(spoken(name)).sum() / 20


@pytest.mark.parametrize("lead", np.arange(4) / 50)
def test_a_steady_sound_right_after_the_word_is_kept_wherever_the_hops_fall(lead):
    microphone = track(1 + lead, spoken("alexa"), 0.05, tone(1, 800, level=0.05).astype(np.float32), 0.5)
    *_, stream = woken(words("alexa")[0], microphone)
    assert beginning(stream, microphone) < 1 + lead + len(spoken("alexa")) / RATE + 0.05


def reverberant(sound):
    return scenes.convolve(sound, scenes.response(0.6, 3, seed=1)).astype(np.float32)


ROOMS = {
    "quiet": lambda sound: sound,
    "reverberant": reverberant,
    "music": lambda sound: sound + 0.1 * scenes.music(len(sound) / RATE + 1)[: len(sound), 0],
}


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize("word", SPELT)
async def test_a_word_and_its_chime_are_no_request(word, room):
    wake, _, stream = woken(*words(word), ROOMS[room](track(1.5, spoken(word), 1.5)), chime=0.3)
    assert await request_in(stream, wake) == b""


@pytest.mark.parametrize("word", SPELT)
async def test_a_request_after_a_long_pause_arrives_whole(word):
    request = spoken("ten-seconds")
    microphone = track(1, spoken(word), 1.6, request, 1)
    wake, _, stream = woken(*words(word), microphone)
    first = round(2.6 * RATE) + len(spoken(word))
    assert pcm(with_hiss(microphone)[first : first + len(request)]) in await request_in(stream, wake)


@pytest.mark.parametrize("gain", [1, 0.1])
@pytest.mark.parametrize("at_end", [False, True])
def test_a_wake_tells_the_level_and_the_time_of_its_word(gain, at_end):
    word = gain * say("alexa")
    microphone, end = track(1, word, 1), 1 + len(word) / RATE
    wake, moment, stream = woken(replace(*words("alexa"), wake_at_end=at_end), microphone)
    assert wake.level == pytest.approx(20 * np.log10(word.std()) + 2, abs=2)
    assert wake.time == pytest.approx(end, abs=0.06 if at_end else 0.2)
    assert pcm(with_hiss(microphone)[: round(wake.time * RATE)]).endswith(wake.audio)
    if at_end:
        assert beginning(stream, microphone) == pytest.approx(wake.time)
    else:
        assert moment < end + 0.15


def test_a_mute_within_the_word_leaves_nothing_of_it():
    hearing, hops = Hearing(words("alexa")), with_hiss(track(1, say("alexa"), 1)).reshape(-1, HOP)
    heard = (hearing.hear(hop, index * HOP / RATE) for index, hop in enumerate(hops))
    assert next(each for each in heard if each.wake).after_word == b""
    hearing.reset()
    assert {each.after_word for each in heard} == {None}


def test_the_chime_lies_in_the_band_that_is_left_out():
    assert all(EDGES[CHIME_BAND] + 100 < pitch < EDGES[CHIME_BAND + 1] - 100 for pitch, _ in NOTES[Cue.WAKE])

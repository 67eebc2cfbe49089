from dataclasses import replace

import numpy as np
import pytest

from maxd.errors import MaxdError
from maxd.hearing.arrays import pcm
from maxd.hearing.path import Hearing
from maxd.models import Word
from tests.hearing.speech import CHATTER, SPELT, heard, say, track, wakes, with_hiss, words


@pytest.mark.parametrize("word", SPELT)
def test_one_utterance_gives_one_wake(word):
    assert heard(Hearing(words()), track(1, say(word), 2, say(word), 4)) == [word, word]


def test_other_speech_silence_and_hiss_wake_nobody():
    hearing = Hearing(words())
    assert wakes(hearing, track(3, with_hiss(track(3)), say(CHATTER), 3, with_hiss(track(3), 0.1))) == []


def test_a_word_from_the_very_first_sample_is_heard():
    assert heard(Hearing(words()), track(say("alexa"), 1)) == ["alexa"]


def test_a_mute_leaves_nothing_of_the_word_before_it():
    hearing = Hearing(words())
    assert heard(hearing, track(1, say("alexa"), 0.3)) == ["alexa"]
    hearing.reset()
    assert heard(hearing, track(2), start=10) == []
    assert heard(hearing, track(say("alexa")[:-3000]), start=12) == []
    hearing.reset()
    microphone = with_hiss(track(say("alexa"), 1))
    [wake] = wakes(hearing, microphone, start=20)
    assert wake.audio and pcm(microphone).startswith(wake.audio)


@pytest.mark.parametrize("order", [1, -1])
def test_two_words_that_fire_together_give_one_wake_the_better(order):
    [alexa] = words("alexa")
    rivals = [replace(alexa, name="sure", threshold=0.3), replace(alexa, name="marginal", threshold=0.6)]
    assert heard(Hearing(rivals[::order]), track(1, say("alexa"), 3)) == ["sure"]


def test_a_disarmed_word_neither_wakes_nor_beats_another():
    [alexa] = words("alexa")
    hearing, microphone = Hearing([replace(alexa, name="stop", threshold=0.1), alexa]), track(1, say("alexa"), 2)
    hearing.disarm({"stop"})
    assert heard(hearing, microphone) == ["alexa"]
    hearing.disarm({"stop", "alexa"})
    assert heard(hearing, microphone, start=10) == []
    hearing.disarm(set())
    assert heard(hearing, microphone, start=20) == ["stop"]


def test_arming_a_word_just_after_it_was_said_does_not_wake():
    hearing = Hearing(words("alexa"))
    hearing.disarm({"alexa"})
    heard(hearing, track(1, say("alexa"), 0.25))
    hearing.disarm(set())
    assert heard(hearing, track(2), start=2) == []


def test_words_and_thresholds_can_be_reloaded(tmp_path):
    hearing, microphone = Hearing([]), track(1, say("alexa"), 2, say("hey_jarvis"), 2)
    assert heard(hearing, microphone) == []
    hearing.set_words(words("alexa"))
    assert heard(hearing, microphone, start=10) == ["alexa"]
    hearing.set_words([replace(*words("hey_jarvis"), threshold=0.3)])
    with pytest.raises(MaxdError):
        hearing.set_words([*words("alexa"), Word("gone", tmp_path / "gone.npz")])
    assert hearing.thresholds == {"hey_jarvis": 0.3}
    assert heard(hearing, microphone, start=20) == ["hey_jarvis"]


def test_a_sample_that_is_not_a_number_does_not_leave_it_deaf():
    microphone = track(2, np.full(10, np.nan), 4, say("alexa"), 1)
    assert heard(Hearing(words(), cancel_echo=False), microphone) == ["alexa"]

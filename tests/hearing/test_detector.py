import subprocess
import sys

import numpy as np
import openwakeword
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxd.hearing.path import HOP, Hearing
from maxd.hearing.wake.detector import Detector
from maxd.hearing.wake.features import Embedder
from maxd.models import DEFAULT_WORDS
from tests.hearing.speech import CHATTER, SPELT, heard, say, stock_model, track, with_hiss, words

SETTLED = 26  # hops after which nothing is left of the two detectors' different initial states


def scores(detector, samples):
    hops = samples.reshape(-1, HOP)
    results = [each for index, hop in enumerate(hops) for each in detector.scores(hop, hurry=index == len(hops) - 1)]
    return np.array([list(each.values()) for each in results])


@pytest.mark.parametrize("hiss", [0, 3e-4])
def test_scores_are_those_of_the_openwakeword_package(hiss):
    parts = [part for text in (*SPELT, "Hey raspy", CHATTER) for part in (say(text), 1.3)]
    pcm = (with_hiss(track(2.5, *parts), hiss) * 32768).astype(np.int16)
    stock = openwakeword.Model([str(stock_model(f"{w}_v0.1.onnx")) for w in DEFAULT_WORDS], inference_framework="onnx")
    expected = np.array([list(stock.predict(hop).values()) for hop in pcm.reshape(-1, HOP)])[SETTLED:]
    assert expected.max(axis=0).min() > 0.5

    samples = pcm.astype(np.float32) / 32768
    assert abs(scores(Detector(words(*DEFAULT_WORDS), may_rest=False), samples)[SETTLED:] - expected).max() < 1e-3


@settings(max_examples=6)
@given(
    word=st.sampled_from(list(SPELT)),
    pauses=st.tuples(st.floats(0.5, 8), st.floats(0.5, 4)),
    gain=st.sampled_from([0.01, 0.1, 1]),
    noise=st.sampled_from([0, 1e-3, 0.01]),
)
def test_resting_changes_no_score_that_matters(word, pauses, gain, noise):
    samples = gain * with_hiss(track(pauses[0], say("Well"), pauses[1], say(word), 2), noise)
    rested, expected = (scores(Detector(words(), may_rest=may_rest), samples) for may_rest in (True, False))
    assert abs(rested - expected)[(rested > 0) | (expected > 0.2)].max() < 1e-4


@pytest.fixture
def embedded(monkeypatch):
    """The number of hops in each run of the embedding network."""
    calls, embed = [], Embedder.__call__
    monkeypatch.setattr(Embedder, "__call__", lambda self, power: calls.append(len(power)) or embed(self, power))
    return calls


@pytest.mark.parametrize("level", [0, 1e-4, 0.05])
def test_a_steady_room_costs_almost_nothing_however_loud(embedded, level):
    samples = with_hiss(track(60), level)
    scores(Detector(words()), samples)
    assert sum(embedded) < 0.2 * len(samples) / HOP


def test_several_assistants_share_one_front_end(embedded):
    microphone = track(1, say("alexa"), 2, say("hey_jarvis"), 2, say("hey_mycroft"), 1)
    detector = Detector(words())
    embedded.clear()
    assert scores(detector, with_hiss(microphone)).max(axis=0).min() > 0.5
    assert sum(embedded) <= len(microphone) / HOP


def test_playback_is_not_scored_until_a_wake_is_a_candidate(embedded):
    hearing, playback = Hearing(words(), cancel_echo=False), track(say(CHATTER))
    embedded.clear()
    assert heard(hearing, playback, playback) == []
    assert sum(embedded) <= len(playback) / HOP


def test_the_default_words_need_no_inference_runtime():
    code = """
import sys, pathlib, maxd.models
assert "numpy" not in sys.modules
from maxd.hearing.path import Hearing
Hearing([maxd.models.Word(name, maxd.models.find_model(name, pathlib.Path())) for name in maxd.models.DEFAULT_WORDS])
assert not {"onnxruntime", "ai_edge_litert", "pymicro_wakeword", "google.protobuf"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)

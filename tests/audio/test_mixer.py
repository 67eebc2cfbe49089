"""The mixer, fed through real sockets."""

import socket

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxd.audio.mixer import Mixer
from tests.support import pcm, strength, tone


def mixer_with(*streams, finish=True):
    """Each stream is (bytes, rate, channels). Returns the mixer and the writers' ends."""
    mixer, writers = Mixer(48000, 2, 960), []
    for id, (data, rate, channels) in enumerate(streams):
        ours, theirs = socket.socketpair()
        theirs.sendall(data)
        if finish:
            theirs.shutdown(socket.SHUT_WR)
        mixer.add(id, ours, rate, channels)
        writers.append(theirs)
    mixer.set_gains(dict.fromkeys(mixer.streams, 1.0))
    return mixer, writers


def play(mixer, blocks=100):
    return np.concatenate([np.zeros((0, 2)), *(block for _ in range(blocks) if (block := mixer.mix(0)) is not None)])


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100, 48000])
@pytest.mark.parametrize("channels", [1, 2])
def test_any_rate_keeps_pitch_and_length(rate, channels):
    mixer, _writers = mixer_with((pcm(np.repeat(tone(0.5, 1000, rate), channels)), rate, channels))
    out = play(mixer)
    assert len(out) == 24000
    assert strength(out[:, 1], 1000, 48000) == pytest.approx(0.25, abs=0.005)


@settings(max_examples=30)
@given(st.lists(st.integers(1, 9000), min_size=1, max_size=12))
def test_writes_of_any_size_come_out_bit_exact(sizes):
    data = np.random.default_rng(0).integers(1, 30000, sum(sizes) // 2 + 1, np.int16).tobytes()[: sum(sizes)]
    mixer, (writer,) = mixer_with((b"", 48000, 2), finish=False)
    out, sent = [], 0
    for size in sizes:
        sent += writer.send(data[sent : sent + size])
        out.append(play(mixer, 1))
    writer.shutdown(socket.SHUT_WR)
    out = np.concatenate([*out, play(mixer)]).ravel()
    assert (out[out != 0] * 32768).astype("<i2").tobytes() == data[: len(data) // 4 * 4]
    assert mixer.streams[0].exhausted


@settings(max_examples=30)
@given(st.lists(st.sampled_from([None, 0.0, 0.1, 1.0]), min_size=1, max_size=12))
def test_changes_of_gain_do_not_click(gains):
    mixer, _writers = mixer_with((pcm(np.full(40000, 0.5)), 48000, 1))
    out = [mixer.mix(0)]
    for mix in [*({0: gain} for gain in gains), {}]:
        mixer.set_gains(mix)
        out.append(block if (block := mixer.mix(0)) is not None else np.zeros((960, 2)))
    assert np.abs(np.diff(np.concatenate(out)[:, 0], append=0)).max() < 0.001


def test_streams_that_add_up_do_not_clip():
    mixer, _writers = mixer_with(*[(pcm(tone(1, 200, 48000, level=0.9)), 48000, 1)] * 3)
    out = play(mixer)[9600:, 0]
    assert 0.95 < np.abs(out).max() <= 1
    assert strength(out, 600, 48000) < 0.01  # clipping would put 0.3 here

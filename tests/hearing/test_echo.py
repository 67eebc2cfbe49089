"""The canceller in simulated rooms. `left` is all that differs from the user's own sound: echo and distortion alike."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from benchmarks.echo_scenes import (
    BLOCK,
    RATE,
    Device,
    cheap,
    chime,
    later,
    microphone,
    music,
    reduction,
    rms,
    run,
    speech,
    switch,
)
from maxd.audio.cues import render
from maxd.audio.messages import Cue
from maxd.hearing.echo import Canceller
from maxd.hearing.path import Hearing
from tests.hearing.speech import say, wakes, words

HOUR = 3600


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


def left(played, echo, user=0, canceller=None, **options):
    return run(canceller or Canceller(), played, microphone(echo + user), **options) - user


def voice(seconds, level):
    """Backwards, so that it has nothing in common with what is played."""
    sound = speech(seconds)[::-1]
    return sound * level / rms(sound)


def between_silences(sound):
    return np.pad(sound, (RATE, 2 * RATE))


def trained(device):
    canceller, played = Canceller(), between_silences(speech(6))
    left(played, device.echo(played), canceller=canceller, ppm=device.ppm)
    return canceller


@settings(max_examples=6)
@given(
    st.builds(
        Device,
        delay_ms=st.floats(10, 300),
        ppm=st.integers(-150, 150),
        gain=st.floats(0.2, 2),
        reverberation=st.floats(0.2, 0.6),
        direct_db=st.floats(3, 15),
        seed=st.integers(0, 1000),
    ),
    st.floats(-50, 50),
)
def test_any_delay_drift_and_room_with_stamps_that_jitter(device, bias_ms):
    played = speech(10)
    echo = device.echo(played)
    assert reduction(echo, left(played, echo, jitter_ms=4, bias_ms=bias_ms, ppm=device.ppm), 6, 10) > 25


@pytest.mark.parametrize("ppm", [-150, 150])
def test_drift_in_a_recording_whose_stamps_do_not_show_it(ppm):
    played = speech(40)
    echo = Device(ppm=ppm).echo(played)
    assert reduction(echo, left(played, echo), 30, 40) > 35


@pytest.mark.parametrize("mix", [[[0.5], [0.5]], [[0.5, 0.5], [0.5, 0.5]], np.eye(2)], ids=["mono", "twins", "stereo"])
def test_music(mix):
    played = music(14) @ mix
    echo = Device(ppm=40).echo(played)
    assert reduction(echo, left(played, echo), 10, 14) > 28


def test_stereo_after_mono():
    played = switch(np.stack([speech(16)] * 2, axis=1), music(16), 6)
    echo = Device().echo(played)
    assert reduction(echo, left(played, echo), 12, 16) > 25


def test_a_loudspeaker_that_distorts():
    played = speech(12) * 1.5
    echo = Device(loudspeaker=cheap).echo(played)
    assert reduction(echo, left(played, echo), 8, 12) > 22


def test_the_first_playback_is_cancelled_from_its_start():
    played = speech(2)
    echo = Device(delay_ms=140).echo(played)
    assert reduction(echo, left(played, echo), 0, 1) > 18


@pytest.mark.parametrize("user_db", [-20, 0, 10])
def test_the_user_comes_through_and_spoils_nothing(user_db):
    played = speech(16)
    echo = Device(ppm=60).echo(played)
    user = np.pad(voice(5, rms(echo) * 10 ** (user_db / 20)), (8 * RATE, 3 * RATE))
    rest = left(played, echo, user)
    assert reduction(user, rest, 8, 13) > 12
    assert reduction(echo, rest, 13, 16) > 28


@pytest.mark.parametrize(("before", "after"), [(0, 2), (0, 320), (0, 3500), (3500, 0)])
def test_a_delay_jump_is_followed_at_once(before, after):
    played = speech(10)
    echo = Device().echo(played)
    echo = switch(later(echo, before), later(echo, after), 8)
    assert reduction(echo, left(played, echo), 8.2, 9) > 25


@pytest.mark.parametrize("factor", [0.25, 4])
def test_volume_changes(factor):
    played = switch(speech(10), speech(10) * factor, 8) * 0.4
    echo = Device().echo(played)
    assert reduction(echo, left(played, echo), 8.5, 10) > 22


@pytest.mark.parametrize("factor", [0.25, 4])
def test_the_knob_of_an_amplifier(factor):
    played = speech(11)
    echo = Device(gain=0.4).echo(played)
    echo = switch(echo, echo * factor, 8)
    assert reduction(echo, left(played, echo), 9, 11) > 25


@pytest.mark.parametrize("delay_ms", [60, 220])
def test_another_room(delay_ms):
    played = speech(14)
    echo = switch(Device().echo(played), Device(delay_ms, seed=5).echo(played), 8)
    assert reduction(echo, left(played, echo), 11, 14) > 25


def test_a_loudspeaker_switched_off_and_on():
    played = speech(16)
    echo = Device().echo(played)
    echo = switch(switch(echo, echo * 0, 6), echo, 10)
    rest = left(played, echo)
    assert rms(rest[6 * RATE : 10 * RATE]) < 1e-3
    assert reduction(echo, rest, 13, 16) > 25


@pytest.mark.parametrize("delay_ms", [20, 130, 280])
def test_the_very_first_chime(delay_ms):
    played = between_silences(chime())
    echo = Device(delay_ms).echo(played)
    assert reduction(echo, left(played, echo, jitter_ms=3), 1, 2) > 12


@pytest.mark.parametrize("sound", [chime(), speech(0.5)], ids=["chime", "answer"])
@pytest.mark.parametrize("position", [5 * HOUR * RATE + 7777, 0], ids=["same speaker", "new speaker"])
def test_what_was_learnt_serves_hours_later(sound, position):
    device, played = Device(ppm=70), between_silences(sound)
    echo = device.echo(played)
    rest = left(played, echo, 0, trained(device), jitter_ms=4, ppm=70, position=position, start=5 * HOUR)
    assert reduction(echo, rest, 1, 2) > 25


def test_a_chime_under_the_users_command():
    device, played = Device(), between_silences(chime())
    echo = device.echo(played)
    user = np.pad(speech(20)[-RATE:], (RATE, len(played) - 2 * RATE))
    rest = left(played, echo, user, trained(device), jitter_ms=4, position=HOUR * RATE + 999, start=HOUR)
    assert reduction(echo, rest, 1, 2) > 20


def test_an_answer_after_nothing_but_a_chime():
    played = np.concatenate([between_silences(chime()), speech(4)])
    echo = Device(150, ppm=-50).echo(played)
    rest = left(played, echo, jitter_ms=3, ppm=-50)
    assert reduction(echo, rest, 3.2, 4.2) > 15
    assert reduction(echo, rest, 5, 7) > 25


@pytest.mark.parametrize("lost", [1, 3, 25])
def test_hops_lost_to_an_overrun_or_a_mute(lost):
    played = speech(12)
    echo = Device().echo(played)

    class Lossy(Canceller):
        def cancel(self, samples, time):
            return samples if 0 <= round(time * RATE / BLOCK) - 100 < lost else super().cancel(samples, time)

    back = 8 + lost * BLOCK / RATE
    assert reduction(echo, left(played, echo, canceller=Lossy()), back, back + 1) > 25


def test_the_microphone_is_untouched_while_nothing_plays():
    hop = microphone(voice(0.08, 0.05))
    for canceller in (Canceller(), trained(Device())):
        canceller.play(np.zeros((BLOCK, 2), np.float32), 9 * RATE, 9)
        assert canceller.cancel(hop, 9) is hop
        assert canceller.reduction == 0


def test_with_no_echo_the_user_is_soon_left_alone():
    heard = microphone(voice(10, 0.03))
    assert np.array_equal(run(Canceller(), music(10), heard)[RATE:], heard[RATE:])


def test_reduction_tells_what_was_taken_out():
    canceller, played = Canceller(), speech(8)
    echo = Device().echo(played)
    assert reduction(echo, left(played, echo, 0, canceller), 7.3, 8) == pytest.approx(canceller.reduction, abs=4)


def test_memory_is_bounded_while_the_microphone_is_muted():
    canceller, second = Canceller(), music(1).astype(np.float32)
    tracemalloc.start()
    for index in range(300):
        canceller.play(second, index * RATE, index)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 3e6


ODD = st.sampled_from([0, 1e-30, 1e-6, 1, 16, np.nan, np.inf])


@pytest.mark.filterwarnings("error")
@settings(max_examples=8)
@given(st.lists(st.tuples(ODD, ODD, st.sampled_from([0, 500, 2200]), st.integers(0, 3000)), min_size=5, max_size=25))
def test_it_recovers_from_any_input(steps):
    device = Device()
    canceller = trained(device) if len(steps) % 2 else Canceller()
    for index, (loud, heard, pitch, frames) in enumerate(steps):
        wave, time = np.cos(np.arange(3000, dtype=np.float32) * (2 * np.pi * pitch / RATE)), 10 + index * BLOCK / RATE
        canceller.play(wave[:frames, None] * loud, round(time * RATE), time)
        out = canceller.cancel(wave[:BLOCK] * heard, time)
        assert (out.shape, out.dtype) == ((BLOCK,), np.float32)
        assert np.isfinite(out).all() or not np.isfinite(heard)
    played = speech(8)
    echo = device.echo(played)
    assert reduction(echo, left(played, echo, 0, canceller, position=20 * RATE, start=20), 6, 8) > 20


def test_an_alarm_of_plain_tones_as_the_first_sound():
    played = np.resize(np.pad(render(Cue.ALERT, RATE)[:, 0], (0, RATE // 3)), 12 * RATE)
    echo = Device(110, ppm=50).echo(played)
    assert reduction(echo, left(played, echo), 4, 12) > 20


def test_a_user_barges_in_over_the_devices_speech():
    played, word = speech(10).astype(np.float32), say("alexa")
    echo = Device(ppm=80).echo(played)
    user = later(np.pad(word, (0, len(echo) - len(word))), 6 * RATE) * rms(echo) / rms(word) * 0.1
    heard = microphone(echo + user)
    assert wakes(Hearing(words(), cancel_echo=False), heard, played) == []
    (wake,) = wakes(Hearing(words()), heard, played)
    assert (wake.word, wake.time) == ("alexa", pytest.approx(6 + len(word) / RATE, abs=0.4))


@pytest.mark.parametrize("name", ["alexa", "hey_jarvis", "hey_mycroft"])
def test_with_no_echo_a_word_over_the_very_first_sound_is_heard(name):
    played = between_silences(speech(2)).astype(np.float32)
    user = 0.03 * say(name) / rms(say(name))
    heard = microphone(later(np.pad(user, (0, len(played) - len(user))), RATE))[: 60 * BLOCK]
    assert [wake.word for wake in wakes(Hearing(words()), heard, played)] == [name]

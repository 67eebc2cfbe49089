"""Judges a recording of the speaker: `measure.py WHAT FILE`. It prints what it found, and fails if that is wrong."""

import asyncio
import re
import sys
import wave

import numpy as np

RATE = 48_000
HEADER = 44  # bytes
STEP, PAUSE = 0.1, 0.8  # seconds
MUSIC, BEEP = 12_000, 1_500  # Hz. The music is above all that the voice has.
RING = [1047, 1319, 1568, 2093]  # Hz, struck 0.14 s apart
AUDIBLE = -60  # dB of full scale


def steps(sound):
    size = round(STEP * RATE)
    return sound[: len(sound) // size * size].reshape(-1, size)


def levels(sound, hertz):
    """Of one tone, in dB, at each step."""
    size = round(STEP * RATE)
    probe = np.hanning(size) * np.exp(2j * np.pi * hertz * np.arange(size) / RATE)
    return 20 * np.log10(abs(steps(sound) @ probe) * 4 / size + 1e-9)


def last_words(sound):
    """Those after the last pause, by the device's own recogniser."""
    import soxr

    from maxd_agents.speech import Speech

    loud = np.flatnonzero(abs(sound) > 10 ** (AUDIBLE / 20))
    first = loud[np.flatnonzero(np.diff(loud, prepend=-RATE) >= RATE * PAUSE)[-1]]

    async def audio():
        speech = soxr.resample(np.pad(sound[first : loud[-1]], RATE // 4), RATE, 16_000)
        yield (speech / abs(speech).max() * 16_000).astype("<i2").tobytes()

    text = asyncio.run(Speech(stt="unix:///run/maxd-speech/stt.sock").transcribe(audio()))
    print(f"the speaker said: {text}")
    return text.lower()


def answer(sound, pattern):
    assert re.search(pattern, last_words(sound))


def ring(sound):
    """It is where its four notes sound together, and little else does. Gives the second before it begins."""
    notes = np.array([levels(sound, hertz) for hertz in RING])
    between = np.array([levels(sound, hertz) for hertz in (900, 1180, 1440, 1800)])
    ringing = np.flatnonzero((notes.min(0) > AUDIBLE) & (np.median(notes, 0) > between.max(0) + 25))
    assert len(ringing), "no ring"
    print(f"rings at {ringing[0] * STEP:.1f} s, at {notes.max():.1f} dB")
    return ringing[0] * STEP - 0.7


def timer(sound):
    answer(sound[: round(ring(sound) * RATE)], r"(5|five).second")


def silence(sound):
    assert len(sound) > RATE
    assert abs(sound).max() < 10 ** (AUDIBLE / 20)


def speech(sound):
    seconds = np.sum(abs(steps(sound)).max(1) > 10 ** (-40 / 20)) * STEP
    print(f"it sounds for {seconds:.1f} s")
    assert seconds > 2


def beep(sound):
    level = levels(sound, BEEP)
    seconds = np.sum(level > level.max() - 6) * STEP
    print(f"the beep lasts {seconds:.1f} s, at {level.max():.1f} dB")
    assert level.max() > -40
    assert 0.85 < seconds < 1.15


def music_returns(sound):
    level = levels(sound, MUSIC)
    before, after = np.median(level[:15]), np.median(level[-10:])
    print(f"the music is at {before:.1f} dB before, and {after:.1f} dB after")
    assert before > -40
    assert abs(after - before) < 1
    return level - before


def duck(sound):
    """By the policy's default, 20 dB."""
    change = music_returns(sound)
    ducked = change[change < -3]
    assert len(ducked) * STEP > 2, "not ducked"
    print(f"ducked by {-np.median(ducked):.1f} dB for {len(ducked) * STEP:.1f} s; at most by {-change.min():.1f} dB")
    assert abs(np.median(ducked) + 20) < 1
    assert change.min() > -30, "the music has a gap"


if __name__ == "__main__":
    with wave.open(sys.argv[2]) as file:  # The length in its header is wrong if arecord wrote to a pipe.
        recording = np.fromfile(sys.argv[2], "<i2", offset=HEADER)[:: file.getnchannels()] / 32768
    globals()[sys.argv[1].replace("-", "_")](recording, *sys.argv[3:])

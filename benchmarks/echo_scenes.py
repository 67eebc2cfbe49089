"""Simulated loudspeakers, rooms and sound cards, for the echo canceller's tests and benchmark."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from maxd.audio.cues import render
from maxd.audio.messages import Cue

RATE, BLOCK = 16000, 1280
HISS = 1e-4
# Half a minute of Piper's ljspeech voice.
SPEECH = Path(__file__).parent.parent / "tests/hearing/echo_data/speech.flac"


def rms(samples):
    return np.sqrt(np.mean(np.square(samples))) + 1e-12


def convolve(samples, response):
    size = 1 << (len(samples) + len(response)).bit_length()
    return np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[: len(samples)]


def later(samples, count):
    return np.concatenate([np.zeros(count), samples])[: len(samples)]


def speech(seconds):
    return np.resize(soundfile.read(SPEECH)[0], round(seconds * RATE))


def note(pitch, seconds, decay, harmonics):
    time = np.arange(int(seconds * RATE)) / RATE
    tone = sum(np.sin(2 * np.pi * pitch * k * time) / k for k in range(1, harmonics + 1) if pitch * k < 7500)
    return tone * np.exp(-time / decay) * np.minimum(1, np.minimum(time, seconds - time) / 0.005)


def chime():
    return render(Cue.WAKE, RATE)[:, 0]


def music(seconds, seed=0):
    """Stereo: a bass line, held chords, a tune and drums, each in its own place between the speakers."""
    rng = np.random.default_rng(seed)
    beat = RATE // 4
    track = np.zeros(((int(seconds) + 3) * RATE, 2))

    def add(start, sound, pan):
        track[start : start + len(sound)] += sound[:, None] * [1 - pan, pan]

    def pitch(octave):
        return 55 * 2 ** (octave + rng.choice([0, 2, 3, 5, 7, 8, 10]) / 12)

    for index in range(int(seconds * 4)):
        if index % 8 == 0:
            for pan in (0.1, 0.4, 0.9):
                add(index * beat, 0.5 * note(pitch(2), 2, 2, 8), pan)
        if index % 2 == 0:
            add(index * beat, note(pitch(0), 0.5, 0.4, 5), 0.5)
        add(index * beat, 0.7 * note(pitch(3), 0.4, 0.2, 6), 0.7)
        add(index * beat, rng.standard_normal(beat) * np.exp(-np.arange(beat) / rng.choice([200, 900])) * 0.4, 0.3)
    return 0.08 * track[: int(seconds * RATE)] / rms(track)


def response(reverberation, direct_db, seed):
    """A small loudspeaker with no bass, then the direct sound, a few strong reflections and a decaying tail."""
    rng = np.random.default_rng(seed)
    time = np.arange(int(reverberation * RATE)) / RATE
    taps = rng.standard_normal(len(time)) * 10 ** (-3 * time / reverberation) * (time > 0.003)
    taps[rng.integers(40, 400, 6)] *= 10
    taps *= 10 ** (-direct_db / 20) / np.linalg.norm(taps)
    taps[rng.integers(5, 20)] = 1
    s = 1j * np.fft.rfftfreq(2 * len(taps), 1 / RATE) / 180
    taps = np.fft.irfft(np.fft.rfft(taps, 2 * len(taps)) * s**2 / (s**2 + s + 1))[: len(taps)]
    return taps / np.linalg.norm(taps)


def soft(played):
    return 0.35 * np.tanh(played / 0.35)


def cheap(played):
    """An amplifier that clips hard and unevenly, and a cone whose travel, mostly bass, modulates the rest."""
    fine = np.clip(soxr.resample(played, RATE, 3 * RATE), -0.22, 0.27)
    travel = convolve(fine, np.exp(-np.arange(400) / 40) / 40)
    return soxr.resample(fine * (1 + 0.3 * travel - 3 * travel**2), 3 * RATE, RATE)


@dataclass(frozen=True)
class Device:
    """A speaker and microphone in a room."""

    delay_ms: float = 60
    ppm: float = 0
    gain: float = 0.7
    reverberation: float = 0.4
    direct_db: float = 12
    loudspeaker: object = soft
    seed: int = 0

    def echo(self, played):
        channels = played.reshape(len(played), -1).T
        heard = sum(
            convolve(self.loudspeaker(channel), response(self.reverberation, self.direct_db, 2 * self.seed + index))
            for index, channel in enumerate(channels)
        )
        heard = np.pad(heard, (round(self.delay_ms * 16), RATE))
        if self.ppm:
            heard = soxr.resample(heard, RATE, RATE * (1 + self.ppm / 1e6))
        return self.gain * heard[: len(played)] / np.sqrt(len(channels))


def switch(before, after, seconds):
    return np.concatenate([before[: int(seconds * RATE)], after[int(seconds * RATE) :]])


def microphone(sound, seed=0):
    return np.clip(sound + HISS * np.random.default_rng(seed).standard_normal(len(sound)), -1, 1).astype(np.float32)


def run(canceller, played, heard, *, jitter_ms=0.0, bias_ms=0.0, ppm=0.0, position=0, start=0.0, seed=0):
    """Feeds a canceller as the daemon does: 20 ms blocks, a little ahead, and none while the speaker is silent."""
    rng = np.random.default_rng(seed)
    played = played.reshape(len(played), -1).astype(np.float32)
    period = (1 + ppm / 1e6) / RATE

    def stamp(time):
        return start + time + jitter_ms / 1000 * rng.standard_normal() * (10 if rng.random() < 0.03 else 1)

    out, given = [], 0
    for at in range(0, len(heard) - BLOCK + 1, BLOCK):
        while given < len(played) and given * period * RATE < at + BLOCK:
            block = played[given : given + 320]
            if block.any():
                canceller.play(block, position + given, stamp(given * period) + bias_ms / 1000)
            given += 320
        out.append(canceller.cancel(heard[at : at + BLOCK], stamp(at / RATE)))
    return np.concatenate([*out, heard[len(out) * BLOCK :]])


def reduction(echo, left, start, end):
    """By how many dB `left` lies below `echo` between two times."""
    span = slice(int(start * RATE), int(end * RATE))
    return 20 * np.log10(rms(echo[span]) / rms(left[span]))

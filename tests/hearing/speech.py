"""Synthetic speech and a way to play it to the hearing path."""

import io
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import soundfile
import soxr

from maxd.hearing.path import HOP, RATE
from maxd.models import Word, find_model

SPELT = {"alexa": "Alexa", "hey_jarvis": "Hey Jarvis", "hey_mycroft": "Hey my croft"}
CHATTER = "The weather today is mild, with a light breeze from the west and some rain later in the evening"


def packaged(package, path):
    return Path(find_spec(package).origin).parent / path


def stock_model(file):
    return packaged("openwakeword", f"resources/models/{file}")


def words(*names):
    return [Word(name, find_model(name, Path())) for name in names or SPELT]


@cache
def say(text, voice="en-gb"):
    """With no silence at either end."""
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdout", SPELT.get(text, text)]
    samples, rate = soundfile.read(io.BytesIO(subprocess.check_output(command)), dtype="float32")
    loud = np.flatnonzero(abs(samples) > 0.005)
    return 0.3 * soxr.resample(samples[loud[0] : loud[-1]], rate, RATE)


def track(*parts):
    """Joins sounds and pauses, which are given in seconds, and fills the last hop."""
    samples = np.concatenate([np.zeros(round(part * RATE)) if np.isscalar(part) else part for part in parts])
    return np.pad(samples, (0, -len(samples) % HOP)).astype(np.float32)


def with_hiss(samples, level=3e-4):
    return (samples + np.random.default_rng(0).normal(0, level, len(samples))).astype(np.float32)


def wakes(hearing, microphone, playback=None, start=0.0):
    """Playback arrives as from a sound card: in short blocks with jittery times, and not at all in silence."""
    jitter, found = np.random.default_rng(0), []
    for first in range(0, len(microphone), HOP):
        for position in range(first, first + HOP, 320) if playback is not None else ():
            if (block := playback[position : position + 320]).any():
                time = start + position / RATE + jitter.uniform(-0.002, 0.002)
                hearing.play(block.reshape(len(block), -1), position, time)
        if wake := hearing.hear(microphone[first : first + HOP], start + first / RATE).wake:
            found.append(wake)
    return found


def heard(hearing, microphone, playback=None, start=0.0):
    return [wake.word for wake in wakes(hearing, with_hiss(microphone), playback, start)]

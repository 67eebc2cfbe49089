"""Whether an agent's audio begins where the wake word ends, judged by the SDK and the default recogniser.

    python -m benchmarks.word_end VOICES [--word alexa] [--count 40]

VOICES is a folder of 16 kHz mono recordings of the word. Each is heard once before silence, and once with a request in
one of flite's voices 50 ms after it. The recogniser also gets that request alone, which is the best that can be had.
"""

import asyncio
import io
import subprocess
from collections import Counter
from itertools import cycle
from pathlib import Path

import click
import numpy as np
import soundfile

from benchmarks import echo_scenes as scenes
from benchmarks.echo import loudest
from maxd.hearing.arrays import HOP_SECONDS, RATE, pcm, whole_hops
from maxd.hearing.path import Hearing
from maxd.models import Word, find_model
from maxd.sdk import Endpointing
from maxd.sdk.utterance import Endpointer
from maxd_agents.speech import models
from maxd_agents.speech.moonshine import Moonshine
from maxd_agents.speech.utterance import Utterance

LEVEL = 0.05
VOICES = ["awb", "rms", "slt"]
REQUESTS = [
    "stop",
    "skip this song",
    "how much time is left",
    "open the door",
    "resume",
    "will it rain today",
    "cancel the alarm",
    "is it cold outside",
    "find my phone",
    "make it louder",
]


def said(text, voice):
    sound = subprocess.check_output(["flite", "-voice", voice, "-t", text, "-o", "/dev/stdout"])
    samples = soundfile.read(io.BytesIO(sound))[0]
    first, last = np.flatnonzero(abs(samples) > abs(samples).max() / 50)[[0, -1]]
    return samples[first:last] * LEVEL / scenes.rms(samples[first:last])


def fading(clip):
    """The sample at which the word in the middle of `clip` has become 20 dB quieter, or as quiet as its room."""
    power = scenes.convolve(clip**2, np.full(RATE // 25, 25 / RATE))
    loud = np.flatnonzero(power > max(power.max() / 100, 4 * np.percentile(power, 30)))
    loud = loud[loud >= power.argmax()]
    return loud[np.append(np.diff(loud) > RATE // 5, True).argmax()]


async def request_after_wake(word, sound):
    """What the SDK gives an agent, or None if the word did not wake."""
    hearing, wake, stream = Hearing([word], cancel_echo=False), None, []
    for index, hop in enumerate(whole_hops(scenes.microphone(np.pad(sound, RATE)))[0]):
        heard = hearing.hear(hop, index * HOP_SECONDS)
        if wake := wake or heard.wake:
            stream.append(pcm(hop) if heard.after_word is None else heard.after_word)

    async def microphone():
        yield b"".join(stream)

    return wake and b"".join([each async for each in Endpointer(wake.level).utterance(microphone(), Endpointing())])


async def transcript(model, audio):
    utterance = Utterance(model, [])
    utterance.add(audio)
    return (await utterance.words()).lower().strip(".?!")


async def measure(word, clips):
    model, counts = Moonshine(*models.RECOGNIZER.fetch(models.default_folder())), Counter()
    for clip, text, voice in zip(clips, cycle(REQUESTS), cycle(VOICES)):
        if (audio := await request_after_wake(word, clip)) is not None:
            counts.update(words=1, silent=not audio)
        request, start = said(text, voice), fading(clip) + RATE // 20
        both = np.pad(clip, (0, start + len(request))) + np.pad(request, (start, len(clip)))
        if (audio := await request_after_wake(word, both)) is not None:
            heard = await transcript(model, audio)
            alone = await transcript(model, pcm(scenes.microphone(np.pad(request, (RATE // 20, RATE // 2)))))
            counts.update(requests=1, exact=heard == text, alone=alone == text)
            if heard != text:
                print(f"{text!r} was heard as {heard!r}, and alone as {alone!r}")
    print(f"Silence after the word is taken as silence: {counts['silent']} of {counts['words']}")
    print(f"A request in the same breath is exact: {counts['exact']} of {counts['requests']}; alone, {counts['alone']}")


@click.command(help=__doc__)
@click.argument("voices", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--word", default="alexa", help="A model's name or path.")
@click.option("--count", default=40, help="How many recordings to use, from the folder's last.")
def main(voices, word, count):
    clips = [LEVEL * loudest(path) for path in sorted(voices.iterdir())[-count:]]
    asyncio.run(measure(Word(word, find_model(word, Path())), clips))


if __name__ == "__main__":
    main()

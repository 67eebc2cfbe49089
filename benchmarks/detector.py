"""The hearing path beside the `openwakeword` package: CPU, start-up and memory.

python -m benchmarks.detector [RECORDING...]

Without recordings, the speech is espeak-ng's. It has no pauses, so maxd never rests on it.
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
import soundfile
import soxr

from maxd.hearing.arrays import HOP_SECONDS, RATE, Floats, whole_hops
from maxd.hearing.path import Hearing
from maxd.models import Word, find_model

WORDS = ["alexa", "hey_jarvis", "hey_mycroft"]
TEXT = (
    "The train to the coast leaves at nine and we should take some bread and cheese for the journey "
    "because the last time that we went the buffet was closed and nobody had eaten since the night before "
)
STARTS = {
    "maxd": "from pathlib import Path; from maxd.models import *; from maxd.hearing.path import Hearing; "
    f"Hearing([Word(w, find_model(w, Path())) for w in {WORDS}])",
    "stock": f"import openwakeword; openwakeword.Model({WORDS}, inference_framework='onnx')",
}
Listener = Callable[[Floats], object]


def maxd(words: list[Word]) -> Listener:
    hearing, clock = Hearing(words), iter(range(sys.maxsize))
    return lambda hop: hearing.hear(hop, next(clock) * HOP_SECONDS)


def stock() -> Listener:
    import openwakeword

    model = openwakeword.Model(list(WORDS), inference_framework="onnx")
    return lambda hop: model.predict((hop * 32767).astype(np.int16))


def costs(listeners: list[Listener], audio: Floats, paced: bool = False) -> list[float]:
    """CPU ms for a second of audio. The listeners take turns, so that a busy machine burdens them alike."""
    hops = whole_hops(audio)[0]
    spent = [0.0] * len(listeners)
    for turn in np.array_split(hops, max(1, len(hops) // 100)):
        for index, listen in enumerate(listeners):
            start = time.process_time()
            for hop in turn:
                listen(hop)
                if paced:
                    time.sleep(HOP_SECONDS)
            spent[index] += time.process_time() - start
    return [1000 * each / (len(hops) * HOP_SECONDS) for each in spent]


def start_up(code: str) -> tuple[float, float]:
    """CPU seconds and MB of a new process that imports and loads."""
    report = "; import time; print(time.process_time(), open('/proc/self/status').read().split('VmRSS:')[1].split()[0])"
    runs = [subprocess.check_output([sys.executable, "-c", code + report]).split() for _ in range(3)]
    return min(float(run[0]) for run in runs), int(runs[0][1]) / 1024


def read(source: Any) -> Floats:
    samples, rate = soundfile.read(source, dtype="float32", always_2d=True)
    resampled: Floats = soxr.resample(samples.mean(axis=1), rate, RATE)
    return resampled


def speech_from(recordings: tuple[str, ...]) -> Floats:
    sources = recordings or [io.BytesIO(subprocess.check_output(["espeak-ng", "-a", "30", "--stdout", TEXT * 12]))]
    return np.concatenate([read(source) for source in sources])


def row(name: str, ours: float, theirs: float) -> None:
    print(f"{name:<44}{ours:>8.2f}{theirs:>8.2f}{theirs / ours:>7.1f}x", flush=True)


@click.command()
@click.argument("recordings", nargs=-1, type=click.Path(exists=True))
@click.option("--paced", default=16, help="Seconds of each run in real time.", show_default=True)
def main(recordings: tuple[str, ...], paced: int) -> None:
    os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OPENBLAS_NUM_THREADS": "1"}
    speech = speech_from(recordings)
    quiet = np.random.default_rng(0).normal(0, 3e-4, len(speech)).astype(np.float32)
    speech = (speech + quiet).clip(-1, 1)
    words = [Word(name, find_model(name, Path())) for name in WORDS]
    both = [maxd(words), stock()]

    print(f"{'Three words':<44}{'maxd':>8}{'stock':>8}")
    costs(both, speech[: 10 * RATE])  # stock's cost grows until its ten-second buffer is full
    for name, audio in (("speech", speech), ("quiet room", quiet)):
        row(f"CPU ms a second, {name}, flat out", *costs(both, audio))
        if paced:
            row(f"CPU ms a second, {name}, paced", *costs(both, audio[: paced * RATE], paced=True))
    ours, theirs = map(start_up, STARTS.values())
    row("Start with imports, CPU s", ours[0], theirs[0])
    row("Memory (RSS), MB", ours[1], theirs[1])

    with tempfile.TemporaryDirectory() as folder:  # copies, so that the thirty share no weights
        many = [Word(str(i), Path(shutil.copy(words[i % 3].model, f"{folder}/{i}.npz"))) for i in range(30)]
        three, thirty = costs([maxd(words), maxd(many)], speech)
    print(f"Thirty words, speech, flat out: {thirty:.2f} ms a second, {thirty / three:.1f} times the cost of three")


if __name__ == "__main__":
    main()

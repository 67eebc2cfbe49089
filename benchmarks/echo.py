"""Wake words heard over playback, and CPU, with maxd's echo canceller, WebRTC's and none.

    python -m benchmarks.echo VOICES [--word alexa] [--music FILE] [--scene NAME]... [--real FOLDER]

VOICES is a folder of 16 kHz mono recordings of the word. All three feed the same detector.
With --real, recordings of real devices replace the simulated scenes: 16 kHz files whose first channel is the
microphone and whose second is the playback.
"""

import os
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import click
import numpy as np
import soundfile
import soxr
from threadpoolctl import threadpool_limits

from benchmarks import echo_scenes as scenes
from benchmarks.echo_scenes import BLOCK, RATE, Device
from maxd.hearing.arrays import whole_hops
from maxd.hearing.echo import Canceller
from maxd.hearing.path import Hearing
from maxd.models import Word, find_model

LEAD, SLOT = 8, 3  # seconds of playback before the first word, and for each word


class Nothing:
    def play(self, samples, position, time):
        pass

    def cancel(self, samples, time):
        return samples


class WebRtc:
    """Given the playback in step with the microphone; it finds the delay itself."""

    def __init__(self):
        from pywebrtc_audio import AudioProcessor

        self._processor = AudioProcessor(sample_rate=RATE, echo_cancellation=True)
        self._played = np.zeros(0, np.float32)
        self._position = 0

    def play(self, samples, position, time):
        silence = np.zeros(max(0, position - self._position - len(self._played)), np.float32)
        self._played = np.concatenate(
            [self._played, silence, samples.mean(axis=1)[max(0, self._position - position) :]]
        )

    def cancel(self, samples, time):
        played, self._played = self._played[:BLOCK], self._played[BLOCK:]
        self._position += BLOCK
        return self._processor.process(samples, np.pad(played, (0, BLOCK - len(played))))


class StockDetector(Nothing):
    """No canceller: openWakeWord with one word, as the yardstick for CPU."""

    def __init__(self):
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        from openwakeword import Model

        self._model = Model(["alexa"], inference_framework="onnx")

    def cancel(self, samples, time):
        self._model.predict((samples * 32767).astype(np.int16))
        return samples


class Timed:
    def __init__(self, canceller):
        self._canceller, self.seconds = canceller, 0.0

    def play(self, *args):
        self._call(self._canceller.play, args)

    def cancel(self, *args):
        return self._call(self._canceller.cancel, args)

    def _call(self, method, args):
        start = time.process_time()
        result = method(*args)
        self.seconds += time.process_time() - start
        return result


def alternate(first, second):
    """Changes between the two every ten seconds."""
    return np.where(np.arange(len(first)) // (10 * RATE) % 2, second, first)


def plain(device, played):
    return played, device.echo(played), device.ppm


def changing(played, change):
    echo = Device().echo(played)
    return played, alternate(echo, change(echo)), 0


# Each makes (what was played, its echo, the clocks' drift) of speech and music.
SCENES = {
    "speech": lambda speech, music: plain(Device(), speech),
    "music": lambda speech, music: plain(Device(), music.mean(axis=1)),
    "stereo": lambda speech, music: plain(Device(ppm=40), music),
    "volume": lambda speech, music: plain(Device(), alternate(speech * 0.4, speech * 1.3)),
    "amplifier-knob": lambda speech, music: changing(speech, lambda echo: echo * 0.35),
    "delay-jump": lambda speech, music: changing(speech, lambda echo: scenes.later(echo, 1700)),
    "moved": lambda speech, music: changing(speech, lambda echo: Device(seed=5).echo(speech)),
    "hall": lambda speech, music: plain(Device(reverberation=0.8, direct_db=0, seed=3), speech),
    "cheap-speaker": lambda speech, music: plain(Device(loudspeaker=scenes.cheap, seed=4), speech),
    "fast-150-ppm": lambda speech, music: plain(Device(delay_ms=300, ppm=150), speech),
    "slow-150-ppm": lambda speech, music: plain(Device(ppm=-150), speech),
}


def loudest(path):
    """The two seconds around the word, scaled so that its loudest half second has an RMS of 1."""
    clip = np.pad(soundfile.read(path)[0], RATE)
    level = scenes.convolve(clip**2, np.full(RATE // 2, 2 / RATE))
    middle = level.argmax() - RATE // 4
    return clip[middle - RATE : middle + RATE] / np.sqrt(level.max())


def wake_times(word, heard):
    hearing = Hearing([Word(word, find_model(word, Path.cwd()))], cancel_echo=False)
    wakes = (hearing.hear(hop, index * BLOCK / RATE).wake for index, hop in enumerate(whole_hops(heard)[0]))
    return [wake.time for wake in wakes if wake]


def recall(word, heard, total):
    return len({(time - LEAD) // SLOT for time in wake_times(word, heard) if time > LEAD}) / total


def over_real_echoes(word, clips, folder, user_db):
    """Each word falls on the loudest second of a recording's echo, at least five seconds after a cold start."""
    recordings = [soundfile.read(path)[0].T for path in sorted(folder.iterdir())]
    kinds, heard = {"none": Nothing, "WebRTC": WebRtc, "maxd": Canceller}, Counter()
    for clip, (echo, played) in zip(clips, cycle(recordings)):
        middles = range(11 * RATE // 2, len(echo) - 3 * RATE // 2, RATE // 10)
        level, middle = max((scenes.rms(echo[at - RATE // 2 : at + RATE // 2]), at) for at in middles)
        user = np.pad(clip, (middle - RATE, RATE // 2)) * level * 10 ** (user_db / 20)
        microphone = (echo[: len(user)] + user).clip(-1, 1).astype(np.float32)
        for name, kind in kinds.items():
            heard[name] += bool(wake_times(word, scenes.run(kind(), played, microphone)[middle - 3 * RATE :]))
    shares = ", ".join(f"{name} {heard[name] / len(clips):.0%}" for name in kinds)
    print(f"{len(clips)} voices at {user_db:g} dB over {len(recordings)} real echoes; words heard: {shares}")


@click.command(help=__doc__)
@click.argument("voices", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--word", default="alexa")
@click.option("--music", type=click.Path(exists=True), help="A stereo file to play in place of the synthetic tune.")
@click.option("--scene", "names", type=click.Choice(list(SCENES)), multiple=True)
@click.option("--count", default=50, help="How many recordings to use.")
@click.option("--user-db", default=-15.0, help="The user's level over the echo's.")
@click.option("--real", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder of real echoes.")
def main(voices, word, music, names, count, user_db, real):
    threadpool_limits(1)
    clips = [loudest(path) for path in sorted(voices.iterdir())[:count]]
    if real:
        over_real_echoes(word, clips, real, user_db)
        return
    user = np.concatenate([np.zeros(LEAD * RATE), *(np.pad(clip, (0, SLOT * RATE - len(clip))) for clip in clips)])
    seconds = len(user) / RATE
    if music:
        music = np.resize(soxr.resample(*soundfile.read(music), RATE), (len(user), 2))
        music *= 0.08 / scenes.rms(music)
    else:
        music = scenes.music(seconds)

    quiet = recall(word, scenes.microphone(0.03 * user), len(clips))
    print(f"{len(clips)} voices at {user_db:g} dB; in quiet, {quiet:.0%} are heard")
    print(f"{'':16}{'words heard':>21}{'CPU ms a second':>22}")
    print(f"{'':16}   none WebRTC   maxd  WebRTC   maxd  stock  maxd/stock")
    for name in names or SCENES:
        played, echo, ppm = SCENES[name](scenes.speech(seconds), music)
        heard = scenes.microphone(echo + user * scenes.rms(echo) * 10 ** (user_db / 20))
        cancellers = [Timed(kind()) for kind in (StockDetector, WebRtc, Canceller)]
        outputs = [scenes.run(canceller, played, heard, jitter_ms=3, ppm=ppm) for canceller in cancellers]
        costs = [timed.seconds / seconds for timed in (*cancellers[1:], cancellers[0])]
        recalls = "".join(f"{recall(word, output, len(clips)):7.0%}" for output in outputs)
        print(f"{name:16}{recalls} {''.join(f'{cost * 1000:7.1f}' for cost in costs)}{costs[1] / costs[2]:12.2f}")

    idle = Timed(Canceller())
    scenes.run(idle, np.zeros(len(user)), scenes.microphone(0.03 * user))
    print(f"While nothing plays, maxd takes {idle.seconds / seconds * 1000:.2f} ms a second.")


if __name__ == "__main__":
    main()

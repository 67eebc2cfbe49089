"""The whole job: a real person says "Alexa", a synthetic voice makes a request, and the device must serve it.

WAKE_WORDS is a folder of recordings of that word. The daemon, the speech service and the reference agents are the real
ones, under the demo's policy. A request is served if music, volume, timers, cart and answer are then as it asked.
"""

import asyncio
import contextlib
import multiprocessing
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.everyday import CASES, RATE, TRACKS, VOICES, Case, Facts, read, speech_in, spoken
from maxd.demo.stage import fetch_models, open_stage
from maxd.sdk import Agent
from maxd.testing import until
from maxd_agents.host.assistant import HostAssistant
from maxd_agents.music.assistant import MusicAssistant
from maxd_agents.music.library import Library
from maxd_agents.shop.assistant import ShopAssistant
from maxd_agents.speech import Speech
from maxd_agents.timer.assistant import TimerAssistant
from maxd_agents.timer.timers import Timers

LONGEST_PAUSE, WITHOUT_PAUSE = 3.0, 0.25  # seconds, and the share of requests that follow in the same breath
GOAL = 0.9


class Trial(NamedTuple):
    case: Case
    voice: str
    wake_word: str
    pause: float
    sound: np.ndarray


class Result(NamedTuple):
    woke: bool
    served: bool
    acted_wrongly: bool
    heard: str
    answer: str


class Device:
    def __init__(self, simulation):
        self.simulation, speech = simulation, Speech()
        music, timer, shop, host = (Agent(id, simulation.bus) for id in ("music", "timer", "shop", "host"))
        self.music = MusicAssistant(music, speech, Library.generated())
        self.timer = TimerAssistant(timer, speech, Timers(timer, simulation.folder / "timers.json", 300))
        self.shop, self.host = ShopAssistant(shop, speech), HostAssistant(host, speech)
        self.agents = music, timer, shop, host

    async def facts(self):
        state, track = await self.simulation.state(), self.music.player.track
        return Facts(
            track.title if track and state["activities"] else "",
            any(activity.get("held") for activity in state["activities"]),
            round(state["volume"], 2),
            tuple(sorted(timer.length for timer in self.timer.timers.all)),
            tuple(self.shop.cart.items()),
        )

    async def arrange(self, facts):
        self.timer.timers.cancel(*self.timer.timers.all)
        while (state := await self.simulation.state())["activities"] or "dialog" in state:
            await self.simulation.device("Stop")
            await asyncio.sleep(0.1)
        await self.simulation.device("SetVolume", facts.volume)
        self.shop.cart = Counter(dict(facts.cart))
        for length in facts.timers:
            self.timer.timers.add(length)
        if facts.track:
            self.music.player.play(self.music.library.tracks)
            await self.simulation.until(lambda state: "pause" in state["controls"])
            await self.music.player.hold(facts.paused)
        await asyncio.sleep(1.5)  # the detector rests after a wake

    async def lines(self, since):
        """What the agents have noted after the lines `since`. The daemon drops the oldest."""
        lines = await self.host.agent.history("repeat")
        kept = next(n for n in range(len(since), -1, -1) if lines[:n] == since[len(since) - n :])
        return lines[kept:]

    async def attempt(self, trial):
        await self.arrange(trial.case.before)
        earlier, woke = await self.lines([]), False
        talking = asyncio.create_task(self.simulation.room.say(trial.sound))

        async def over():
            """A question back, such as whether to pay, is not answered."""
            nonlocal woke
            await asyncio.sleep(0.1)
            dialog = (await self.simulation.state()).get("dialog")
            woke |= bool(dialog)
            if not (dialog and talking.done() and dialog["state"] == "listening"):
                return talking.done() and not dialog
            return any(line["role"] == "agent" for line in await self.lines(earlier))

        await until(over, 120)
        await asyncio.sleep(0.5)  # music starts after the answer
        facts, lines = await self.facts(), await self.lines(earlier)
        heard, answer = (" ".join(line["text"] for line in lines if line["role"] == role) for role in ("user", "agent"))
        served = facts == trial.case.after and bool(re.search(trial.case.answer, answer))
        return Result(woke, served, facts not in (trial.case.before, trial.case.after), heard, answer)


async def in_one_room(trials):
    async with open_stage(card=False) as stage, contextlib.AsyncExitStack() as stack:
        device, results = Device(stage.simulation), []
        assert tuple(track.title for track in device.music.library.tracks) == TRACKS
        for agent in device.agents:
            await stack.enter_async_context(agent)
        await stage.audio_problem()
        await until(lambda: device.host.agent.select("how much longer", bids=False), 120)  # the router has loaded
        for trial in trials:
            results.append(result := await device.attempt(trial))
            if not result.served:
                what = f"heard {result.heard!r}, said {result.answer!r}" if result.woke else "no wake"
                click.echo(f"{trial.wake_word}, {trial.pause:.1f} s, {trial.voice}: {trial.case.text!r}: {what}")
        return results


def run_room(trials):
    return asyncio.run(in_one_room(trials))


def draw(wake_words, voices, seed):
    """Each request once in each voice."""
    chance = random.Random(seed)
    files = sorted(wake_words.iterdir())
    chance.shuffle(files)
    trials = []
    for voice in voices:
        for case, request in zip(CASES, spoken([case.text for case in CASES], voice), strict=True):
            file = files[len(trials) % len(files)]
            pause = 0 if chance.random() < WITHOUT_PAUSE else chance.uniform(0, LONGEST_PAUSE)
            sound = np.concatenate([speech_in(read(file), longest_pause=0.3), np.zeros(round(pause * RATE)), request])
            trials.append(Trial(case, voice, file.name, pause, sound))
    chance.shuffle(trials)
    return trials


@contextlib.contextmanager
def speech_service():
    with tempfile.TemporaryDirectory(prefix="maxd-") as folder:
        for kind in ("stt", "tts"):
            os.environ.setdefault(f"MAXD_{kind.upper()}", f"unix://{folder}/{kind}")
        with subprocess.Popen([sys.executable, "-P", "-m", "maxd_agents.speech"], stdout=subprocess.PIPE) as service:
            try:
                if not service.stdout.readline():
                    raise click.ClickException("the speech service did not start")
                yield
            finally:
                service.terminate()


@click.command(help=__doc__)
@click.argument("wake_words", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--voice", "voices", multiple=True, default=VOICES, show_default=True, help="Of flite, or of Piper.")
@click.option("--seed", default=0, show_default=True)
@click.option("--rooms", type=click.IntRange(1), default=5, show_default=True, help="How many run at once.")
def main(wake_words, voices, seed, rooms):
    fetch_models()
    trials = draw(wake_words, voices, seed)
    with speech_service(), ProcessPoolExecutor(rooms, multiprocessing.get_context("spawn")) as pool:
        results = [result for room in pool.map(run_room, [trials[n::rooms] for n in range(rooms)]) for result in room]
    woke, served, wrong = (sum(column) for column in list(zip(*results, strict=True))[:3])
    click.echo(f"Served {served} of {len(results)}: {served / len(results):.0%} (goal {GOAL:.0%})")
    click.echo(f"No wake: {len(results) - woke}. Did something else: {wrong}. Load average: {os.getloadavg()[0]:.1f}")
    sys.exit(served < GOAL * len(results))


if __name__ == "__main__":
    main()

"""The whole daemon through PortAudio, on a private PipeWire: idle cost beside stock openWakeWord, delays, and scale."""

import asyncio
import compileall
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path

import click
import numpy as np
import soundfile

from benchmarks.detector import WORDS, speech_from
from benchmarks.processes import cpu_seconds, family, megabytes
from maxd.models import find_model
from maxd.testing import simulate, until
from tests.pipewire import CARD, private_pipewire
from tests.support import PATIENT, clip, hum, pcm, tone

THREE = {word.replace("_", "-"): {"wake_words": word} for word in WORDS}
STOCK = f"""
import sys, time, openwakeword, soundfile
model = openwakeword.Model({WORDS}, inference_framework="onnx")
due = time.monotonic()
for hop in soundfile.blocks(sys.argv[1], 1280, dtype="int16"):
    model.predict(hop)
    due += 0.08
    time.sleep(max(0, due - time.monotonic()))
"""
PLAYER = """
import sys
from maxd.sdk import Agent
agent = Agent("player")
async def forever(data=open(sys.argv[1], "rb").read()):
    while True:
        yield data
async def main():
    async with agent.activity("content") as music:
        for _ in range(int(sys.argv[2]) - 1):
            agent.spawn(music.play(forever(), 44100, 2))
        await music.play(forever(), 44100, 2)
agent.run(main)
"""
THIEF = """
import time
end = (due := time.monotonic()) + {seconds}
while (due := due + 0.002) < end:
    while time.monotonic() < due - 0.0002:
        pass
    time.sleep(0.0002 - 0.00002)
    due = time.monotonic()
"""
SETTLE = 12  # stock's cost grows until its ten-second buffer is full


@contextlib.asynccontextmanager
async def on_pipewire(agents):
    with private_pipewire() as pipewire:
        async with simulate({"audio": CARD, "deadlines": PATIENT, "agents": agents}, env=pipewire.env) as sim:
            await sim.until(lambda state: set(state["audio"].values()) == {"ok"})
            yield sim, pipewire


def room_sound(sim, samples, seconds):
    hiss = np.random.default_rng(0).normal(0, 3e-4, (seconds + SETTLE + 5) * 16000)
    soundfile.write(sim.folder / "room.wav", (np.resize(samples, len(hiss)) + hiss).clip(-1, 1), 16000)
    return sim.folder / "room.wav"


def play_music(sim, streams):
    (sim.folder / "music").write_bytes(pcm(np.random.default_rng(0).normal(0, 0.02, 88200)))
    sim.spawn("player", sys.executable, "-c", PLAYER, sim.folder / "music", str(streams))


async def costs(seconds, *groups):
    """Of each group of processes: percent of a core, and PSS in MB."""
    before = [cpu_seconds(pids) for pids in groups]
    await asyncio.sleep(seconds)
    return [
        (100 * (cpu_seconds(pids) - cpu) / seconds, megabytes(pids)) for pids, cpu in zip(groups, before, strict=True)
    ]


async def underruns(sim):
    return (await sim.state()).get("glitches", {})


async def idle(speech, seconds):
    for name, samples in (("people talking", speech), ("quiet room", np.zeros(1))):
        async with on_pipewire(THREE) as (sim, pipewire):
            pipewire.say(room := room_sound(sim, samples, seconds))
            stock = sim.spawn("stock", sys.executable, "-c", STOCK, room)
            await asyncio.sleep(SETTLE)
            (cpu, memory), (its_cpu, its_memory) = await costs(seconds, family(sim.daemon.pid), [stock.pid])
        print(
            f"Three words, {name}: {cpu:.2f}% of a core and {memory:.0f} MB; "
            f"stock alone {its_cpu:.2f}% and {its_memory:.0f} MB; "
            f"ratios {cpu / its_cpu:.2f} and {memory / its_memory:.2f}"
        )


async def scale(speech, seconds):
    for count, streams in ((3, 2), (30, 16)):
        async with on_pipewire({}) as (sim, pipewire):
            models = [shutil.copy(find_model(WORDS[n % 3], Path()), sim.folder / f"{n}.npz") for n in range(count)]
            agents = {f"agent-{n}": {"wake_words": str(model)} for n, model in enumerate(models)}
            await sim.reload({"audio": CARD, "agents": agents | {"player": {}}})
            for id in agents:
                await sim.connect(id)
            pipewire.say(room_sound(sim, speech, seconds))
            play_music(sim, streams)
            await asyncio.sleep(5)
            before = (await underruns(sim)).get("speaker", 0)
            ((cpu, memory),) = await costs(seconds, family(sim.daemon.pid))
            lost = (await underruns(sim)).get("speaker", 0) - before
        print(f"{count} agents and words, {streams} streams: {cpu:.1f}% of a core, {memory:.0f} MB, {lost} underruns")


async def slow_core(speech, seconds):
    """A real-time process takes nine tenths of every 2 ms from the one core that the daemon's processes may use."""
    async with on_pipewire(THREE | {"player": {}}) as (sim, pipewire):
        pipewire.loop_back()
        play_music(sim, 1)
        peer = await sim.connect("alexa")
        await asyncio.sleep(3)
        *others, core = sorted(os.sched_getaffinity(0))
        for pid in family(os.getpid()):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                os.sched_setaffinity(int(thread.name), [core] if pid in family(sim.daemon.pid) else others)
        word = np.pad(soundfile.read(clip("alexa"))[0], (0, 5 * 16000))[: 5 * 16000]
        pipewire.say(room_sound(sim, word, seconds))
        thief = sim.spawn(
            "thief",
            "taskset",
            "-c",
            str(core),
            "chrt",
            "-f",
            "95",
            sys.executable,
            "-c",
            THIEF.format(seconds=seconds + 2),
        )
        before, taken, wakes = await underruns(sim), asyncio.create_task(costs(seconds, [thief.pid])), 0
        while not taken.done():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1):
                    dialog, _ = await peer.signal("DialogStarted")
                wakes += 1
                await peer.agent("Speak", dialog)
                with await peer.agent("OpenSpeaker", dialog, 22050, 1) as stream:
                    stream.sendall(pcm(tone(1, rate=22050, level=0.05)))
                    await asyncio.sleep(1.2)
                await peer.agent("End", dialog)
        lost = {part: count - before.get(part, 0) for part, count in (await underruns(sim)).items()}
        os.sched_setaffinity(0, [*others, core])
    print(
        f"With {100 - taken.result()[0][0]:.0f}% of one core, over music: {lost.get('speaker', 0)} underruns and "
        f"{lost.get('microphone', 0)} overruns in {seconds} s; {wakes} of {seconds // 5} wake words heard"
    )


async def delays(_, __):
    """From the call until the recording of the speaker shows the change, so with PipeWire's own delay in it."""
    async with on_pipewire({"a": {}, "b": {}}) as (sim, pipewire):
        await sim.reload({"audio": {**CARD, "chime": False}, "deadlines": PATIENT, "agents": {"a": {}, "b": {}}})
        await sim.device("SetVolume", 1.0)
        a, b = await sim.connect("a"), await sim.connect("b")
        times = {"Wake to music ducked": [], "Barge-in to silence": []}
        with pipewire.recording() as played:

            async def time_until(level, work):
                await asyncio.sleep(0.2 + np.random.default_rng().uniform(0, 0.02))
                start, result = len(played()), await work
                await asyncio.sleep(0.3)
                return np.argmax(np.abs(played()[start:] - level) < 1e-3) / 48, result

            for _ in range(10):
                music, _stream = await hum(a)
                delay, dialog = await time_until(0.05, sim.device("Wake", "b"))
                times["Wake to music ducked"].append(delay)
                await a.agent("End", music)
                await b.agent("Speak", dialog)
                with await b.agent("OpenSpeaker", dialog, 8000, 1) as stream:
                    stream.sendall(pcm(np.full(40000, 0.5)))
                    delay, dialog = await time_until(0, sim.device("Wake", "a"))
                times["Barge-in to silence"].append(delay)
                await a.agent("End", dialog)
    for name, delays in times.items():
        print(f"{name}: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")


async def start_up(_, __):
    async with on_pipewire(THREE) as (sim, _pipewire):
        starts, statuses = [], []
        for _ in range(7):
            sim.daemon.terminate()
            sim.daemon.wait()
            began = time.monotonic()
            await sim.start_daemon()
            await until(lambda: sim.log().count("audio_ok part=microphone") == len(starts) + 2)
            starts.append(time.monotonic() - began)
            began = time.monotonic()
            subprocess.run([sys.executable, "-m", "maxd", "status"], env=sim.env, check=True, capture_output=True)
            statuses.append(time.monotonic() - began)
    print(
        f"Start to hearing: {statistics.median(starts):.2f} s; maxd status: {1000 * statistics.median(statuses):.0f} ms"
    )


PARTS = {part.__name__.replace("_", "-"): part for part in (idle, delays, start_up, scale, slow_core)}


@click.command(help=__doc__)
@click.argument("recordings", nargs=-1, type=click.Path(exists=True))
@click.option("--only", type=click.Choice(list(PARTS)), multiple=True)
@click.option("--seconds", default=30, show_default=True, help="Of each measurement of cost.")
def main(recordings, only, seconds):
    os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OPENBLAS_NUM_THREADS": "1"}
    compileall.compile_dir(files("maxd"), quiet=1)  # as an installed package is, and stock
    speech = speech_from(recordings)
    for name in only or PARTS:
        if name == "slow-core" and os.geteuid() != 0:
            print("The slow core needs root, for real-time priority")
        else:
            asyncio.run(PARTS[name](speech, seconds))


if __name__ == "__main__":
    main()

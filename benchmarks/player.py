"""What `maxd-player` costs, idle and playing, and how soon a pause silences it."""

import asyncio
import os
import re
import statistics
import sys
import time
from pathlib import Path

import numpy as np

from maxd.testing import Simulation, simulate, until
from maxd_agents.player.pcm import FORMATS

SECONDS = 8


def cpu_ms(pid: int) -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e6


async def cost(pid: int) -> float:
    before = cpu_ms(pid)
    await asyncio.sleep(SECONDS)
    return (cpu_ms(pid) - before) / SECONDS


async def pause_ms(sim: Simulation) -> float:
    with sim.room.recording() as recording:
        await asyncio.sleep(0.1)
        asked = time.monotonic()
        await sim.device("InvokeControl", "pause", {})
        await until(lambda: sim.room.level == 0)
    await sim.device("InvokeControl", "resume", {})
    await until(lambda: sim.room.level > 0)
    return 1000 * float(recording.started + np.flatnonzero(recording.samples[:, 0])[-1] / recording.rate - asked)


async def measure(format: str, rate: int) -> None:
    async with simulate({"agents": {"player": {}}}) as sim:
        type, _, full_scale = FORMATS[format]
        song = sim.folder / "song"
        (np.random.default_rng(0).uniform(-0.2, 0.2, 2 * rate * 40) * full_scale).astype(type).tofile(song)
        os.mkfifo(pipe := sim.folder / "audio")
        options = ("--pipe", str(pipe), "--format", format, "--rate", str(rate))
        pid = sim.spawn("player", sys.executable, "-m", "maxd_agents.player", *options).pid
        await sim.until(lambda state: state["agents"]["player"] == "running")
        await asyncio.sleep(1)
        idle = await cost(pid)
        sim.spawn("writer", "cp", song, pipe)
        await until(lambda: sim.room.level > 0)
        playing = await cost(pid)
        pause = statistics.median([await pause_ms(sim) for _ in range(9)])
        memory = int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
        print(
            f"{format} {rate}: CPU ms/s idle {idle:.2f}, playing {playing:.1f}; {memory:.0f} MB; pause {pause:.0f} ms"
        )


if __name__ == "__main__":
    for case in [("s16", 44100), ("s32", 48000), ("f32", 96000)]:
        asyncio.run(measure(*case))

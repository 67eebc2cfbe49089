"""Many dialogs over music, with random kills and freezes, and then an idle spell. Exits 1 if anything is amiss."""

import asyncio
import contextlib
import random
import signal
import sys
import time

import click

from benchmarks.processes import bytes_written, family, megabytes
from maxd.errors import BusError
from maxd.testing import simulate, until
from tests.support import children, clip, descriptors, kill_child, near

PLAYER = """
from maxd.sdk import Agent
agent = Agent("music")
async def forever():
    while True:
        yield b"\\x00\\x40" * 16000
async def main():
    async with agent.activity("content") as music:
        await music.play(forever())
agent.run(main)
"""
TALKER = """
import random, sys
from maxd.sdk import Agent
agent = Agent(sys.argv[1])
@agent.on_dialog
async def converse(dialog):
    await dialog.start_listening()
    if random.random() < 0.1:
        await anext(dialog.microphone(), None)
    await dialog.think()
    if random.random() < 0.1:
        await dialog.speak(bytes(320))
    if random.random() < 0.01:
        raise RuntimeError("on purpose")
agent.run()
"""
WARM_UP = 500


class Soak:
    def __init__(self, sim, seed):
        self.sim, self.chance, self.faults = sim, random.Random(seed), 0
        self.agents = {id: self.start(id) for id in ("music", "a", "b")}

    def start(self, id):
        return self.sim.spawn(id, sys.executable, "-c", PLAYER if id == "music" else TALKER, id)

    async def dialogs(self, count, fault_rate):
        while count:
            may_barge_in = self.chance.random() < 0.1
            while not may_barge_in and "dialog" in await self.sim.state():
                await asyncio.sleep(0.003)
            with contextlib.suppress(BusError):
                await self.sim.device("Wake", self.chance.choice("ab"))
                count -= 1
                if self.chance.random() < fault_rate:
                    self.fault()
            await asyncio.sleep(0.003)

    def fault(self):
        self.faults += 1
        victim = self.chance.choice([*self.agents, "playback", "capture"])
        how = self.chance.choice([signal.SIGKILL, signal.SIGSTOP])
        if victim not in self.agents:
            with contextlib.suppress(KeyError, OSError):
                kill_child(self.sim, victim, how)
        elif how == signal.SIGSTOP:
            self.agents[victim].send_signal(how)
            asyncio.get_running_loop().call_later(1.5, self.agents[victim].send_signal, signal.SIGCONT)
        else:
            self.agents[victim].kill()
            self.agents[victim].wait()
            self.agents[victim] = self.start(victim)

    async def settle(self):
        """Waits until the device is idle with music at full gain, and returns its descriptors and memory."""
        await asyncio.sleep(5)  # for the last fault to be noticed
        await self.sim.until(
            lambda state: (
                "dialog" not in state and {*state["agents"].values(), *state["audio"].values()} == {"running", "ok"}
            )
        )
        await until(lambda: near(self.sim.room.level, 0.5))
        pids = [self.sim.daemon.pid, *children(self.sim).values()]
        return sum(map(descriptors, pids)), megabytes(pids, "Anonymous")


async def soak(count, idle, seed):
    deadlines = dict.fromkeys(["started", "listening", "thinking", "speaking"], 0.5)
    agents = {"music": {}, "a": {"wake_words": "alexa"}, "b": {"wake_words": "hey_jarvis"}}
    async with simulate({"deadlines": deadlines, "agents": agents}) as sim:
        await sim.device("SetVolume", 1.0)
        run, started = Soak(sim, seed), time.monotonic()
        await run.dialogs(WARM_UP, 0)
        before = await run.settle()
        await run.dialogs(count, 0.005)
        leaked, grown = (after - start for after, start in zip(await run.settle(), before, strict=True))
        print(f"{count} dialogs and {run.faults} faults in {time.monotonic() - started:.0f} s: idle at full gain")
        print(f"{leaked} descriptors leaked, {grown:+.1f} MB")

        watcher = await sim.connect()
        await watcher.device("Subscribe")
        await sim.room.say(clip("alexa"))
        await until(lambda: any(state.get("dialog", {}).get("agent") == "a" for _, (state,) in watcher.signals))
        print("heard the next wake", flush=True)

        run.agents["music"].terminate()
        await asyncio.sleep(10)
        pids = family(sim.daemon.pid)
        written, logged = bytes_written(pids), len(sim.log())
        await asyncio.sleep(idle)
        written, logged = bytes_written(pids) - written, len(sim.log()) - logged
        print(f"idle for {idle} s: {written} bytes to disk, {logged} to the log")
        return leaked == written == logged == 0 and grown < 5 and "Traceback" not in sim.log()


@click.command()
@click.option("--dialogs", default=10_000, show_default=True)
@click.option("--idle", default=3600, show_default=True, help="Seconds.")
@click.option("--seed", default=1, show_default=True)
def main(dialogs, idle, seed):
    sys.exit(not asyncio.run(soak(dialogs, idle, seed)))


if __name__ == "__main__":
    main()

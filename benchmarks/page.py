"""How soon the owner's page shows a change, what it costs, and whether an open page disturbs the sound.

It needs root, for the device's network. The sound goes through PortAudio on a private PipeWire.
"""

import asyncio
import statistics
import time

from benchmarks.processes import cpu_seconds, megabytes
from maxd.testing import simulate
from tests.page.household import fill, full_policy
from tests.page.rig import chromium, press, served, shows, tab_at
from tests.pipewire import private_pipewire
from tests.support import pcm, tone, write

CHANGES, SECONDS = 40, 30
# The time of the first frame that is drawn after the page has changed.
WATCH = """() => new MutationObserver(() => requestAnimationFrame(() => drawn(Date.now())))
    .observe(document.querySelector(".orb"), {attributeFilter: ["class"]})"""


async def delays(sim, tab):
    drawn, measured = asyncio.Queue(), []
    await tab.expose_function("drawn", drawn.put_nowait)
    await tab.evaluate(WATCH)
    for number in range(CHANGES):
        await asyncio.sleep(0.2)
        began = time.time()
        await sim.device("SetMuted", not number % 2)
        measured.append(await drawn.get() - 1000 * began)
    return f"median {statistics.median(measured):.0f} ms, slowest {max(measured):.0f} ms"


async def glitches_over_music(sim, meanwhile):
    async def count():
        return sum((await sim.state()).get("glitches", {}).values())

    with await sim.connect("device") as player:
        id, *_ = await player.agent("RequestActivity", "content", "restricted", {})
        stream = await player.agent("OpenSpeaker", id, 16000, 1)
        music, before, end = (
            asyncio.create_task(write(stream, pcm(tone(2 * SECONDS)))),
            await count(),
            time.time() + SECONDS,
        )
        while time.time() < end:
            await meanwhile()
        music.cancel()
        return await count() - before


async def browse(tab):
    for screen in ("Privacy", "Device", "Now", "Agents"):
        await press(tab, screen, "link")
        await asyncio.sleep(0.5)
    await press(tab, "Alexa")
    await press(tab, "Try the wake phrase")
    await asyncio.sleep(2)
    await tab.keyboard.press("Escape")


async def measure(browser, env, agents, records):
    print(f"{agents} agents, {records} records")
    policy = full_policy(agents) | {"audio": {"input": "default", "output": "default"}}
    async with simulate(policy, env=env) as sim:
        await fill(sim, records)
        page = await served(sim)
        unwatched = await glitches_over_music(sim, lambda: asyncio.sleep(1))
        print(f"  glitches in {SECONDS} s of music, with no page: {unwatched}")
        began = time.monotonic()
        async with tab_at(browser, page.link()) as tab:
            await shows(tab, "All is quiet")
            print(f"  from the first request to the first screen: {time.monotonic() - began:.1f} s")
            print(f"  a change is drawn after: {await delays(sim, tab)}")
            began = time.monotonic()
            await press(tab, "Privacy", "link")
            await shows(tab, "What was shared")
            print(f"  the privacy screen: {1000 * (time.monotonic() - began):.0f} ms")
            before = cpu_seconds([page.process.pid])
            await asyncio.sleep(SECONDS)
            idle = 1000 * (cpu_seconds([page.process.pid]) - before) / SECONDS
            print(f"  the server, with an open page: {idle:.2f} ms/s, {megabytes([page.process.pid]):.0f} MB")
            print(f"  glitches while browsing, with the meter: {await glitches_over_music(sim, lambda: browse(tab))}")


async def main():
    with private_pipewire() as pipewire:
        async with chromium() as browser:
            for agents, records in ((3, 20), (30, 200), (100, 2000)):
                await measure(browser, pipewire.env, agents, records)


asyncio.run(main())

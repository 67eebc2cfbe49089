"""What calls cost over D-Bus, beside a bare round trip to the same daemon.

DATA holds `manifests/*.yaml` and `requests.tsv`, as for benchmarks.routing. Without it, selection is not timed.
"""

import asyncio
import contextlib
import statistics
import time
from pathlib import Path

import click
from dbus_fast import Message

from benchmarks.routing import load, multiplied
from maxd.bus.connection import PEER, Connection
from maxd.bus.interfaces import NAME, PATH
from maxd.sdk import Agent, Request
from maxd.testing import simulate
from tests.support import NO_AUDIO, TRUSTED

ROUNDS, PAUSE = 300, 0.02  # the pause lets caches go cold, as they are on a device


async def median_ms(prepare, timed):
    times = []
    for _ in range(ROUNDS):
        await asyncio.sleep(PAUSE)
        await prepare()
        began = time.perf_counter()
        times.append(await timed() - began)
    return 1000 * statistics.median(times)


async def focus():
    trust = {"text": "always", "result": "always"}
    policy = {
        "audio": NO_AUDIO,
        "sharing": {"trust": trust},
        "agents": dict.fromkeys(["bare", "host", "shop", "music"], TRUSTED),
    }
    async with simulate(policy) as sim:
        connection, bare = await Connection.open(sim.bus), await sim.connect("bare")
        connection.start()
        await (await sim.connect("music")).agent("RequestActivity", "content", "restricted", {})
        host, shop = Agent("host", sim.bus), Agent("shop", sim.bus)

        @shop.on_request
        async def accept(dialog, request):
            await dialog.think()
            return time.perf_counter()

        async def ping():
            await connection.call(Message(NAME, PATH, PEER, "Ping"))
            return time.perf_counter()

        async def listen_bare():
            await bare.agent("Listen", dialog := await bare.agent("RequestDialog", "normal", {}))
            done = time.perf_counter()
            await bare.agent("End", dialog)
            return done

        async def listen_by_sdk():
            async with host.dialog() as dialog:
                await dialog.start_listening()
                return time.perf_counter()

        async with host, shop:
            trip = await median_ms(ping, ping)
            print(f"A bare round trip: {trip:.3f} ms")
            for watched in ("", ", with a panel subscribed"):
                for name, timed in (("bare", listen_bare), ("through the SDK", listen_by_sdk)):
                    taken = await median_ms(ping, timed)
                    print(f"Request to listening, {name}{watched}: {taken:.2f} ms, {taken / trip:.1f} round trips")
                await sim.device("Subscribe")
            async with host.dialog() as dialog:

                async def hand_over():
                    return (await dialog.delegate(Request("two apples"), to="shop")).result

                await dialog.think()
                print(f"Delegation, until the delegate has accepted: {await median_ms(ping, hand_over):.2f} ms")
        connection.close()


async def selection(data):
    originals, requests = load(data)
    for count in (10, 100):
        manifests = multiplied(originals, count)
        policy = {
            "audio": NO_AUDIO,
            "routing": {"deadline": 600},
            "agents": {manifest.id: {} for manifest in manifests},
        }
        async with simulate(policy) as sim, contextlib.AsyncExitStack() as stack:
            for manifest in manifests:
                agent = await stack.enter_async_context(Agent(manifest.id, sim.bus, manifest=manifest.model_dump()))
            await asyncio.sleep(3 + count / 3)  # for the worker to embed them
            assert (await sim.state())["router"] == "ok"
            texts = (text for _, text in requests[:: len(requests) // ROUNDS])

            async def select(agent=agent, texts=texts):
                await agent.select(next(texts))
                return time.perf_counter()

            print(f"Select among {count} agents: {await median_ms(sim.state, select):.1f} ms")


@click.command(help=__doc__)
@click.argument("data", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data):
    asyncio.run(focus())
    if data:
        asyncio.run(selection(data))


if __name__ == "__main__":
    main()

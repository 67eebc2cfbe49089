"""A small device. Its phrases are model-written."""

import asyncio
import os
from pathlib import Path

from maxd.policy.manifest import Manifest

SHOP = Manifest(
    id="shop",
    names=["Shop", "Corner Market"],
    intents={
        "add_to_basket": ["add milk to my basket", "buy some eggs", "order more coffee"],
        "track_delivery": ["where is my delivery", "when will my parcel arrive", "has my order shipped"],
    },
)
WEATHER = Manifest(
    id="weather",
    languages=["en-GB"],
    intents={"forecast": ["will it rain tomorrow", "how hot is it outside", "what's the weather like"]},
)
MUSIC = Manifest(
    id="music",
    intents={
        "play_music": ["play some jazz", "put on the Beatles", "I want to hear my playlist"],
        "repeat": ["repeat this song", "play this track again", "loop the album"],
    },
)
CHAT = Manifest(id="chat", scope="open")
SORRY = Manifest(id="sorry", scope="fallback")
SPECIALISTS = (SHOP, WEATHER, MUSIC)
MANIFESTS = (*SPECIALISTS, CHAT, SORRY)
AGENTS = ["shop", "weather", "music", "chat", "sorry", "host", "nurse"]


async def ids(router, text, **context):
    return [choice.id for choice in await router.select(text, **{"available": AGENTS} | context)]


def workers():
    children = [pid for path in Path("/proc/self/task").glob("*/children") for pid in _read(path).split()]
    return [int(pid) for pid in children if "maxd.routing.worker" in _read(Path(f"/proc/{pid}/cmdline"))]


def _read(path):
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


async def until(holds):
    async with asyncio.timeout(60):
        while not holds():
            await asyncio.sleep(0.01)

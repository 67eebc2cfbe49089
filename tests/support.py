"""What the tests of a running daemon share."""

import asyncio
import contextlib
import os
import signal
from importlib.resources import files
from pathlib import Path

import numpy as np
from click.testing import CliRunner

from maxd.cli.main import main

CLIPS = Path(str(files("maxd"))) / "demo" / "clips"
TRUSTED = {"allow": ["high_priority", "communication", "unprompted_listening"]}
NO_AUDIO = {"enabled": False}
PATIENT = dict.fromkeys(["started", "listening", "thinking", "speaking", "stop"], 60)
"""Deadlines that a slow machine does not meet by accident."""


def run_maxd(*arguments, env=None, typed=None):
    """Runs a command in this process, which spares its start. Gives its status and all that it printed."""
    result = CliRunner().invoke(
        main, list(map(str, arguments)), typed, env=env, catch_exceptions=False, prog_name="maxd"
    )
    return result.exit_code, result.output


def public_folder():
    """All workers of a run share it. Unlike pytest's own folders, any user can reach it."""
    return Path(os.environ["MAXD_TESTS_PUBLIC"])


def clip(name):
    return CLIPS / f"{name}.flac"


def tone(seconds, pitch=440, rate=16000, level=0.25):
    return level * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)


def pcm(samples):
    return np.rint(np.asarray(samples) * 32767).astype("<i2").tobytes()


def floats(data):
    return np.frombuffer(data, "<i2") / 32768


def strength(samples, pitch, rate=16000):
    """The largest amplitude that a tone of that pitch has in any 50 ms of `samples`."""
    size = rate // 20
    windows = np.asarray(samples)[: len(samples) // size * size].reshape(-1, size)
    return 2 * np.abs(windows @ np.exp(2j * np.pi * pitch * np.arange(size) / rate)).max(initial=0) / size


async def read(stream, seconds=None):
    """That many seconds of a microphone stream, or all of a stream up to its end."""
    stream.setblocking(False)
    data = b""
    async with asyncio.timeout(30):
        while seconds is None or len(data) < seconds * 32000:
            if not (chunk := await asyncio.get_running_loop().sock_recv(stream, 1 << 16)):
                break
            data += chunk
    return data


async def unread(sim, stream):
    """What has come on a microphone stream so far. After `room.say`, that includes all that was said."""
    await sim.state()  # the daemon answers after it has passed on what it had heard
    stream.setblocking(False)
    data = b""
    with contextlib.suppress(BlockingIOError):
        while chunk := stream.recv(1 << 16):
            data += chunk
    return data


async def write(stream, data, *, finish=True):
    stream.setblocking(False)
    await asyncio.get_running_loop().sock_sendall(stream, data)
    if finish:
        stream.shutdown(1)


async def hum(peer, type="content", mixability="restricted", level=0.5):
    """Starts an activity that plays a steady level for ten seconds. Returns its id and stream."""
    id, *_ = await peer.agent("RequestActivity", type, mixability, {})
    stream = await peer.agent("OpenSpeaker", id, 8000, 1)
    stream.setblocking(False)
    stream.sendall(pcm(np.full(8000 * 10, level)))
    return id, stream


def near(value, expected):
    return abs(value - expected) <= 0.003


def children(simulation):
    """The daemon's children's pids, by the last part of their module's name."""
    pid = simulation.daemon.pid
    found = {}
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
        if "-m" in words:
            found[words[words.index("-m") + 1].rpartition(".")[2]] = int(child)
    return found


def kill_child(simulation, name, how=signal.SIGKILL):
    os.kill(children(simulation)[name], how)


def descriptors(pid):
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))

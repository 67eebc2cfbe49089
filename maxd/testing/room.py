"""A simulated room, with a speaker and a microphone that the daemon uses in place of a sound card."""

import asyncio
import contextlib
import os
import socket
import threading
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from maxd.audio.devices import PERIODS, ROOM, ROOM_CHANNELS, ROOM_RATE, ROOM_TIME, Block

FRAMES = round(PERIODS["output"] * ROOM_RATE)
BLOCKS_A_CAPTURE = round(PERIODS["input"] / PERIODS["output"])
ECHO_DELAY_BLOCKS = 2
PATIENCE = 1.0  # the room waits this long for a late daemon, so a busy machine does not put gaps in a recording
SILENCE = np.zeros((FRAMES, ROOM_CHANNELS), np.float32)


class Recording:
    """What the speaker played."""

    rate = ROOM_RATE

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.started = 0.0
        """The `time.monotonic` of its first frame."""

    @property
    def samples(self) -> Block:
        """Of shape (frames, 2)."""
        return np.concatenate([SILENCE[:0], *self.blocks])

    def save(self, path: Path) -> None:
        soundfile.write(path, self.samples, self.rate)


class Socket:
    """The speaker's or the microphone's plug."""

    def __init__(self, path: Path) -> None:
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(str(path))
        self._listener.listen()
        self._listener.setblocking(False)
        self._device: socket.socket | None = None

    def exchange(self, packet: bytes, expect_reply: bool) -> bytes:
        with contextlib.suppress(BlockingIOError):
            device, _ = self._listener.accept()
            self._drop()
            self._device = device
            device.settimeout(PATIENCE)
        try:
            if self._device and self._device.send(packet) and expect_reply:
                return self._device.recv(1 << 16)
        except OSError:
            self._drop()
        return b""

    def close(self) -> None:
        self._drop()
        self._listener.close()

    def _drop(self) -> None:
        if self._device:
            self._device.close()
        self._device = None


class Room:
    """Runs in real time. Change `echo` (how much of the speaker reaches the microphone) and `hiss` at any moment."""

    def __init__(self, folder: Path) -> None:
        self.device = f"{ROOM}{folder}"
        """What the policy's `audio.input` and `audio.output` call it."""
        self.echo, self.hiss = 0.0, 3e-4
        folder.mkdir(exist_ok=True)
        self._speaker, self._microphone = Socket(folder / "output"), Socket(folder / "input")
        self._voice: deque[Block] = deque()
        self._recordings: list[Recording] = []
        self._recent: deque[Block] = deque([SILENCE] * 5, maxlen=5)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self._speaker.close()
        self._microphone.close()

    @property
    def level(self) -> float:
        """The speaker's peak over the last tenth of a second, 0 to 1."""
        return float(np.abs(np.concatenate(self._recent.copy())).max())

    @contextlib.contextmanager
    def recording(self) -> Iterator[Recording]:
        recording = Recording()
        self._recordings = [*self._recordings, recording]
        try:
            yield recording
        finally:
            self._recordings = [other for other in self._recordings if other is not recording]

    async def say(
        self, sound: str | os.PathLike[str] | NDArray[np.floating], rate: int = 16000, gain: float = 1
    ) -> None:
        """Speaks a file, or mono samples from -1 to 1, into the microphone. Returns when it has been said."""
        if not isinstance(sound, np.ndarray):
            frames, rate = soundfile.read(sound, always_2d=True)
            sound = frames.mean(1)
        samples = soxr.resample(np.asarray(sound, np.float32) * np.float32(gain), rate, ROOM_RATE)
        self._voice.extend(np.pad(samples, (0, -len(samples) % FRAMES)).reshape(-1, FRAMES, 1))
        while self._voice:
            await asyncio.sleep(PERIODS["output"])

    def _run(self) -> None:
        noise = np.random.default_rng(0)
        captured: list[Block] = []
        now = time.monotonic()
        while not self._closing.wait(max(0.0, now - time.monotonic())):
            if len(captured) == BLOCKS_A_CAPTURE:
                block = np.concatenate(captured)
                block += noise.standard_normal((len(block), 1), np.float32) * np.float32(self.hiss)
                self._microphone.exchange(ROOM_TIME.pack(now - PERIODS["input"]) + block.tobytes(), expect_reply=False)
                captured.clear()
            self._play(now)
            echo = self._recent[-1 - ECHO_DELAY_BLOCKS].mean(1, keepdims=True) * np.float32(self.echo)
            captured.append(SILENCE + echo + (self._voice.popleft() if self._voice else 0))
            now += PERIODS["output"]

    def _play(self, now: float) -> None:
        reply = self._speaker.exchange(ROOM_TIME.pack(now), expect_reply=True)
        block = np.frombuffer(reply, np.float32).reshape(-1, ROOM_CHANNELS) if reply else SILENCE
        self._recent.append(block)
        for recording in self._recordings:
            recording.started = recording.started or now
            recording.blocks.append(block)

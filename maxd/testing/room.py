"""A simulated room, with a speaker and a microphone that the daemon uses in place of a sound card.

The room keeps a clock of its own, which follows the monotonic one. On a busy machine it waits for the daemon, falls
behind, and catches up later. So no sound is lost, and each sample keeps the time at which it was due.
"""

import asyncio
import contextlib
import os
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from maxd.audio.devices import PERIODS, ROOM, ROOM_CHANNELS, ROOM_RATE, ROOM_TIME, Block

FRAMES = round(PERIODS["output"] * ROOM_RATE)
BLOCKS_A_CAPTURE = round(PERIODS["input"] / PERIODS["output"])
ECHO_DELAY_BLOCKS = 2
PATIENCE = 2.0  # then the room goes on without a late speaker or microphone, which may be frozen for good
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


@dataclass
class Speech:
    not_before: float
    blocks: deque[Block]
    times: list[float] = field(default_factory=list)
    """When each block that has been spoken began."""


class Plug:
    """The socket of the speaker or the microphone, which answers each packet once it has dealt with it."""

    def __init__(self, path: Path) -> None:
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._listener.bind(str(path))
        self._listener.listen()
        self._listener.setblocking(False)
        self._device: socket.socket | None = None
        self._asked = self._late = False

    def exchange(self, packet: bytes, wait: bool = True) -> bytes | None:
        """The answer, which is empty with no device. After None, the next call sends nothing and looks again."""
        with contextlib.suppress(BlockingIOError):
            device, _ = self._listener.accept()
            self._drop()
            self._device = device
        if not self._device:
            return b""
        with contextlib.suppress(OSError):
            if not self._asked:
                self._device.send(packet)
            self._asked, poll = True, select.poll()
            poll.register(self._device, select.POLLIN)
            if not poll.poll(1000 * PATIENCE if wait and not self._late else 0):
                self._late |= wait
                return None
            self._asked = self._late = False
            return self._device.recv(1 << 16)
        self._drop()
        return b""

    def close(self) -> None:
        self._drop()
        self._listener.close()

    def _drop(self) -> None:
        if self._device:
            self._device.close()
        self._device, self._asked, self._late = None, False, False


class Room:
    """Runs in real time. Change `echo` (how much of the speaker reaches the microphone) and `hiss` at any moment."""

    def __init__(self, folder: Path) -> None:
        self.device = f"{ROOM}{folder}"
        """What the policy's `audio.input` and `audio.output` call it."""
        self.echo, self.hiss = 0.0, 3e-4
        folder.mkdir(exist_ok=True)
        self._speaker, self._microphone = Plug(folder / "output"), Plug(folder / "input")
        self._speeches: list[Speech] = []
        self._unheard: deque[tuple[float, Block]] = deque()
        """What the daemon has yet to take from the microphone, after the time at which it began."""
        self._last_heard = 0.0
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
    ) -> float:
        """Speaks a file, or mono samples from -1 to 1, into the microphone.

        All of it sounds between the call and the return, and by the return the daemon has heard it.
        Returns the `time.monotonic` of its first sample.
        """
        if not isinstance(sound, np.ndarray):
            frames, rate = soundfile.read(sound, always_2d=True)
            sound = frames.mean(1)
        samples = soxr.resample(np.asarray(sound, np.float32) * np.float32(gain), rate, ROOM_RATE)
        blocks = np.pad(samples, (0, FRAMES - len(samples) % FRAMES)).reshape(-1, FRAMES, 1)
        speech = Speech(time.monotonic(), deque(blocks))
        self._speeches = [*self._speeches, speech]
        try:
            # The daemon's resampler gives up the end of the sound only with the next capture.
            while speech.blocks or self._last_heard < speech.times[-1] + PERIODS["output"] / 2:
                await asyncio.sleep(PERIODS["output"])
        finally:
            self._speeches = [other for other in self._speeches if other is not speech]
        return speech.times[0]

    def _run(self) -> None:
        noise = np.random.default_rng(0)
        captured: list[Block] = []
        now = time.monotonic()
        while not self._closing.wait(max(0.0, now - time.monotonic())):
            if len(captured) == BLOCKS_A_CAPTURE:
                block = np.concatenate(captured)
                block += noise.standard_normal((len(block), 1), np.float32) * np.float32(self.hiss)
                self._unheard.append((now - PERIODS["input"], block))
                captured.clear()
            self._deliver()
            self._play(now)
            echo = self._recent[-1 - ECHO_DELAY_BLOCKS].mean(1, keepdims=True) * np.float32(self.echo)
            captured.append(SILENCE + echo + self._speak(now))
            now += PERIODS["output"]

    def _deliver(self) -> None:
        """The daemon hears one block while the room makes the next. The room waits only when that is ready too."""
        while self._unheard:
            began, block = self._unheard[0]
            if self._microphone.exchange(ROOM_TIME.pack(began) + block.tobytes(), wait=len(self._unheard) > 1) is None:
                return
            self._last_heard, _ = self._unheard.popleft()

    def _speak(self, now: float) -> Block:
        speech = next((speech for speech in self._speeches if speech.blocks), None)
        if not speech or now < speech.not_before:
            return SILENCE
        speech.times.append(now)
        return speech.blocks.popleft()

    def _play(self, now: float) -> None:
        reply = self._speaker.exchange(ROOM_TIME.pack(now))
        block = np.frombuffer(reply, np.float32).reshape(-1, ROOM_CHANNELS) if reply else SILENCE
        self._recent.append(block)
        for recording in self._recordings:
            recording.started = recording.started or now
            recording.blocks.append(block)

"""The microphone's process. The device's callback only queues; the main thread hears, at a lower priority."""

import contextlib
import math
import os
import queue
import socket
from collections.abc import Iterator

import numpy as np
import soxr

from maxd.audio.child import Child
from maxd.audio.devices import Block, Device
from maxd.audio.messages import RATE, REFERENCE, Captured, CardSettings, Health, HearingOrders, Link, Meter, Woke
from maxd.audio.sockets import readiness
from maxd.errors import MaxdError
from maxd.hearing.arrays import pcm, whole_hops
from maxd.hearing.path import HOP, Hearing
from maxd.models import Word

QUEUE_BLOCKS = 25  # two seconds; hearing that falls further behind loses audio
RESAMPLER_LAG = 660  # samples that soxr may hold back
ZEROS_SECONDS = 5


class Hops:
    """Turns a card's blocks into the hearing path's hops: one channel, 16 kHz, a fixed length."""

    def __init__(self, rate: int, settings: CardSettings) -> None:
        self._channel, self._gain = settings.channel, np.float32(10 ** (settings.gain_db / 20))
        self._resampler = soxr.ResampleStream(rate, RATE, 1, quality="MQ") if rate != RATE else None
        self._ratio = RATE / rate
        # Starting with the resampler's lag in hand makes each block yield a hop at once, not a block later.
        self._held = np.zeros(RESAMPLER_LAG if self._resampler else 0, np.float32)
        self._behind = float(len(self._held))

    def split(self, block: Block, time: float) -> Iterator[tuple[Block, float]]:
        samples = block[:, self._channel] * self._gain
        samples = self._resampler.resample_chunk(samples) if self._resampler else samples
        hops, self._held = whole_hops(np.concatenate([self._held, samples]))
        time -= self._behind / RATE
        self._behind += len(block) * self._ratio
        for hop in hops:
            self._behind -= HOP
            yield hop, time
            time += HOP / RATE


class Reference:
    """Brings what the speaker played to the hearing path's rate."""

    def __init__(self, hearing: Hearing) -> None:
        self._hearing = hearing
        self._expected: tuple[int, int, int] | None = None

    def feed(self, packet: bytes) -> None:
        position, time, rate, channels = REFERENCE.unpack_from(packet)
        block = np.frombuffer(packet, np.float32, offset=REFERENCE.size).reshape(-1, channels)
        if (position, rate, channels) != self._expected:  # a new sound
            self._resampler = soxr.ResampleStream(rate, RATE, channels, quality="MQ")
            self._position = round(position * RATE / rate)
        self._expected = position + len(block), rate, channels
        if len(samples := self._resampler.resample_chunk(block)):
            self._hearing.play(samples, self._position, time + self._position / RATE - position / rate)
            self._position += len(samples)


class Capture:
    def __init__(self, link: Link, reference: socket.socket, settings: CardSettings) -> None:
        self._link, self._played, self._settings = link, reference, settings
        self._has_played = readiness(reference)
        self._queue: queue.SimpleQueue[tuple[Block, float, list[bytes]]] = queue.SimpleQueue()
        self._hearing = Hearing([], cancel_echo=settings.cancel_echo)
        self._reference = Reference(self._hearing)
        self._orders = HearingOrders((), frozenset(), math.inf, forward=False, wakes_seen=0, meter=False)
        self._deaf = False
        self._wakes = self._overruns = 0
        self._bad_model = ""

    def enqueue(self, block: Block | None, time: float) -> None:
        played = self._read_played()
        if block is not None and self._queue.qsize() < QUEUE_BLOCKS:
            self._queue.put((block, time, played))
        else:
            self._overruns += 1

    def idle(self) -> None:
        """Keeps up with the control process and the speaker while there is no microphone."""
        self._obey()
        self._read_played()

    def run(self, device: Device) -> None:
        hops = Hops(device.rate, self._settings)
        frames = next_health = last_signal = 0
        while True:
            block, time, played = self._queue.get()
            self._obey()
            for packet in played:
                self._reference.feed(packet)
            for hop, hop_time in hops.split(block, time):
                self._hear(hop, hop_time, block)
            device.acknowledge()
            frames += len(block)
            if block[:, self._settings.channel].any():
                last_signal = frames
            if frames >= next_health:
                next_health += device.rate
                dead = frames - last_signal > ZEROS_SECONDS * device.rate
                zeros = (
                    "the microphone gives only zeros: check its mute switch, its mixer level and audio.input_channel"
                )
                self._link.send(
                    Health(True, self._bad_model or (zeros if dead else ""), device.glitches + self._overruns)
                )

    def _read_played(self) -> list[bytes]:
        packets = []
        while self._has_played():
            packets.append(self._played.recv(1 << 15))
        return packets

    def _obey(self) -> None:
        for orders, _ in self._link.receive():
            assert isinstance(orders, HearingOrders)
            if orders.loads != self._orders.loads:
                self._load(orders.words)
            self._hearing.disarm(orders.disarmed)
            self._orders = orders

    def _load(self, words: tuple[Word, ...]) -> None:
        """A damaged model silences its own word and no other."""
        self._bad_model = ""
        try:
            self._hearing.set_words(words)
        except MaxdError as error:
            self._bad_model = str(error)
            usable: list[Word] = []
            self._hearing.set_words(usable)
            for word in words:
                with contextlib.suppress(MaxdError):
                    self._hearing.set_words([*usable, word])
                    usable.append(word)

    def _hear(self, hop: Block, time: float, block: Block) -> None:
        orders = self._orders
        forward = orders.forward or orders.wakes_seen < self._wakes
        if time < orders.deaf_until:
            if not self._deaf:
                self._hearing.reset()
            self._deaf = True
            if forward:
                self._link.send(Captured(time, bytes(2 * HOP)))
            return
        self._deaf = False
        heard = self._hearing.hear(hop, time)
        if forward:
            self._link.send(Captured(time, pcm(heard.samples), heard.after_word))
        if wake := heard.wake:
            self._wakes += self._link.send(Woke(wake, heard.after_word or b""))
        if orders.meter:
            levels = 10 * np.log10(np.square(block).mean(0) + 1e-10) + self._settings.gain_db
            self._link.send(Meter(levels.tolist(), heard.scores, self._hearing.thresholds, heard.echo_reduction))


def main() -> None:
    child = Child()
    capture = Capture(child.link, child.reference, child.settings)
    capture.idle()  # loads the models before audio starts to queue
    device = child.open("input", waiting=capture.idle)
    if not child.start(device, capture.enqueue):
        os.nice(5)  # without real-time priority, this is how playback wins
    capture.run(device)


if __name__ == "__main__":
    main()

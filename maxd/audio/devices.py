"""Where sound goes and comes from: a card through PortAudio, or a simulated room. Nothing else differs between them.

Each device calls back from a thread of its own, with float32 blocks of shape (frames, channels) and the monotonic time
at which the block's first frame sounds.
"""

import ctypes
import math
import re
import socket
import struct
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyaudio
from numpy.typing import NDArray

from maxd.audio.messages import CardSettings
from maxd.errors import AudioUnavailable

Block = NDArray[np.float32]
Exchange = Callable[[Block | None, float], Block | None]
"""A microphone passes the block that it captured; a speaker passes None and plays what it gets back."""

PERIODS = {"output": 0.02, "input": 0.08}
"""Seconds a block. Input comes a wake detector's hop at a time, since waking up is most of what idling costs."""

RATES = (48000, 44100, 32000, 16000, 96000, 24000, 22050, 8000)
"""Some codecs need one rate in both directions, so both try the same order, and last the card's own."""

HIGHEST_RATE = 192000  # beyond it, what is played does not fit through the socket to the echo canceller

CLOCK_MEMORY = 0.5  # seconds of audio that came at its own pace, after which a card's later times are believed

ROOM = "room:"
ROOM_RATE, ROOM_CHANNELS = 48000, 2
ROOM_TIME = struct.Struct("<d")


class Device(Protocol):
    rate: int
    channels: int
    frames: int
    glitches: int

    def start(self, exchange: Exchange) -> None: ...

    def acknowledge(self) -> None:
        """Says that a captured block has been heard. A simulated room waits for that; a card cannot."""


def open_device(direction: str, settings: CardSettings) -> Device:
    """`direction` is "input" or "output". Raises `AudioUnavailable`."""
    return (RoomDevice if settings.device.startswith(ROOM) else Card)(direction, settings)


class CaptureClock:
    """When each of a card's blocks was captured. Mute and the gate judge samples by this, so in doubt it errs early.

    After a hold-up, a sound server passes off what it had queued as new. But no block can have begun before the end of
    the block before it. So each recent block gives a time for this one, as if no audio had been lost in between, and
    the earliest is taken. Neither a hold-up nor the burst of queued blocks after it makes the clock forget.
    """

    def __init__(self) -> None:
        self._called, self._age, self._position = math.inf, 0.0, 0.0
        self._origins: deque[tuple[float, float]] = deque()
        """The clock's age at each recent block, and when the stream began if that block's time is true."""

    def stamp(self, now: float, lead: float) -> float:
        period = PERIODS["input"]
        self._age += min(max(now - self._called, 0), period)
        self._called, self._position = now, self._position + period
        reported = now + min(lead, -period)  # a whole block has been captured, whatever the driver reports
        self._origins.append((self._age, reported - self._position))
        while self._origins[0][0] < self._age - CLOCK_MEMORY:
            self._origins.popleft()
        return min(origin for _, origin in self._origins) + self._position


class Card:
    """PortAudio converts to the sample format that the card insists on, unless that is 24 bits in four bytes."""

    def __init__(self, direction: str, settings: CardSettings) -> None:
        self.glitches = 0
        self._direction, self._called = direction, False
        self._clock = CaptureClock()
        self._portaudio = pyaudio.PyAudio()
        try:
            self._open(settings)
        except AudioUnavailable:
            self._portaudio.terminate()  # PortAudio looks for cards only when it starts
            raise

    def _open(self, settings: CardSettings) -> None:
        direction = self._direction
        card = find_card(self._portaudio, direction, settings.device)
        most = int(card[f"max{direction.title()}Channels"])
        if direction == "output":
            self.channels = min(2, most)
        else:  # a sound server or an ALSA plug-in claims dozens of channels, whatever is behind it
            self.channels = settings.channels or (most if most <= 16 else settings.channel + 1)
            if not settings.channel < self.channels <= most:
                raise AudioUnavailable(
                    f"{card['name']} has {most} channels: correct audio.input_channel or input_channels"
                )
        failures = []
        for self.rate in (*RATES, min(round(card["defaultSampleRate"]), HIGHEST_RATE)):
            self.frames = round(self.rate * PERIODS[direction])
            try:
                self._stream = self._portaudio.open(
                    self.rate,
                    self.channels,
                    pyaudio.paFloat32,
                    frames_per_buffer=self.frames,
                    stream_callback=self._callback,
                    start=False,
                    **{direction: True, f"{direction}_device_index": card["index"]},
                )
            except OSError as error:
                failures.append(error)
            else:
                return
        cure = "stop any other program that is using it"
        if all(
            failure.errno in (pyaudio.paSampleFormatNotSupported, pyaudio.paInvalidSampleRate) for failure in failures
        ):
            cure = f"set audio.{direction} to an ALSA device of type plug that converts for it"
        raise AudioUnavailable(f"cannot open {card['name']} ({failures[0].strerror}): {cure}")

    def start(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._stream.start_stream()

    def acknowledge(self) -> None:
        pass

    def _callback(self, data: bytes | None, _: int, times: Mapping[str, float], status: int) -> tuple[Any, int]:
        if not self._called:
            # Never released, so that Python keeps this thread's state, and does not map memory for it at every block.
            ctypes.pythonapi.PyGILState_Ensure()
            self._called = True
        self.glitches += bool(status)
        sounds = times["input_buffer_adc_time" if data else "output_buffer_dac_time"]
        now, lead = time.monotonic(), sounds - times["current_time"]
        if data:
            block = self._exchange(_block(data, self.channels), self._clock.stamp(now, lead))
        else:
            block = self._exchange(None, now + lead)
        return None if block is None else block.tobytes(), pyaudio.paContinue


def find_card(portaudio: pyaudio.PyAudio, direction: str, name: str) -> Mapping[str, Any]:
    """By PortAudio's name or a part of it, or by ALSA's card id, which stays the same when the index changes."""
    every = map(portaudio.get_device_info_by_index, range(portaudio.get_device_count()))
    cards: list[Mapping[str, Any]] = [card for card in every if card[f"max{direction.title()}Channels"]]
    if name == "default" and cards:
        try:
            default: Mapping[str, Any] = getattr(portaudio, f"get_default_{direction}_device_info")()
        except OSError:
            pass
        else:
            return default
    part = _hardware_name(name) or _plain(name)
    for card in sorted(cards, key=lambda card: card["name"] != name):
        if part in _plain(card["name"]):
            return card
    missing = f"found no sound {direction}" + ("" if name == "default" else f" named {name}")
    others = f", or set audio.{direction} to one of: {', '.join(card['name'] for card in cards)}" if cards else ""
    raise AudioUnavailable(
        f"{missing}: plug it in, stop any other program that is using it, or start the sound server{others}"
    )


def _plain(name: str) -> str:
    return " ".join(name.lower().split())


def _hardware_name(name: str) -> str | None:
    """ "hw:Lite,0", "hw:CARD=Lite" and "Lite" give "(hw:1,0)" or "(hw:1," while that card has index 1."""
    if match := re.fullmatch(r"(?:(?:plug)?hw:(?:CARD=)?)?(\w+)(?:,(?:DEV=)?(\d+))?", name):
        card, device = match.groups()
        link = Path("/proc/asound", card)
        index = card if card.isdecimal() else link.readlink().name.removeprefix("card") if link.is_symlink() else None
        if index:
            return f"(hw:{index}," + (f"{device})" if device else "")
    return None


class RoomDevice:
    """The far end is `maxd.testing.Room`, which sets the pace: it sends each block's time, and captured audio."""

    rate, channels, glitches = ROOM_RATE, ROOM_CHANNELS, 0

    def __init__(self, direction: str, settings: CardSettings) -> None:
        self.frames = round(self.rate * PERIODS[direction])
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        try:
            self._socket.connect(str(Path(settings.device.removeprefix(ROOM), direction)))
        except OSError as error:
            self._socket.close()
            raise AudioUnavailable(f"cannot reach the simulated {settings.device} ({error.strerror})") from None

    def start(self, exchange: Exchange) -> None:
        threading.Thread(target=self._run, args=[exchange], daemon=True).start()

    def acknowledge(self) -> None:
        self._socket.send(b"\1")

    def _run(self, exchange: Exchange) -> None:
        while packet := self._socket.recv(1 << 16):
            audio = packet[ROOM_TIME.size :]
            block = exchange(_block(audio, self.channels) if audio else None, *ROOM_TIME.unpack_from(packet))
            if block is not None:
                self._socket.send(block.tobytes())
        raise AudioUnavailable("the simulated room has gone")


def _block(data: bytes, channels: int) -> Block:
    return np.frombuffer(data, np.float32).reshape(-1, channels)

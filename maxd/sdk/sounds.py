"""Audio on its way between an agent and its streams, as chunks of whole s16le frames."""

import asyncio
import contextlib
import os
import socket
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterator
from typing import Any

from maxd.errors import MaxdError

Sound = bytes | str | os.PathLike[str] | AsyncIterable[bytes]

CHUNK_FRAMES = 4096
LOWEST_RATE, HIGHEST_RATE = 8000, 48000


@contextlib.contextmanager
def open_sound(sound: Sound, rate: int, channels: int) -> Iterator[tuple[AsyncIterator[bytes], int, int]]:
    """Gives the sound's chunks, rate and channels."""
    if isinstance(sound, str | os.PathLike):
        import soundfile  # brings numpy, which an agent that plays no file is spared

        try:
            file = open(sound, "rb")  # noqa: PTH123, SIM115 (soundfile would not say why it cannot open it)
        except OSError as error:
            raise MaxdError(f"cannot play {sound}: {error.strerror}") from None
        try:
            with file, soundfile.SoundFile(file.fileno(), closefd=False) as audio:
                rate = min(max(audio.samplerate, LOWEST_RATE), HIGHEST_RATE)
                yield _decode(audio, rate), rate, audio.channels if audio.channels <= 2 else 1
        except soundfile.LibsndfileError as error:
            raise MaxdError(f"cannot play {sound}: {error.error_string}") from None
    else:
        rate, channels = getattr(sound, "rate", rate), getattr(sound, "channels", channels)
        yield _whole_frames(sound if isinstance(sound, AsyncIterable) else _once(sound), 2 * channels), rate, channels


async def write_stream(stream: socket.socket, chunks: AsyncIterator[bytes]) -> bool:
    """Whether all of it was played."""
    loop = asyncio.get_running_loop()
    async for chunk in chunks:
        try:
            await loop.sock_sendall(stream, chunk)
        except ConnectionError:
            return False
    try:
        stream.shutdown(socket.SHUT_WR)
        return bool(await loop.sock_recv(stream, 1))
    except ConnectionError:
        return False


async def read_stream(stream: socket.socket) -> AsyncGenerator[bytes, None]:
    async def received() -> AsyncIterator[bytes]:
        while data := await asyncio.get_running_loop().sock_recv(stream, 1 << 16):
            yield data

    with stream:
        stream.setblocking(False)
        async for chunk in _whole_frames(received(), 2):
            yield chunk


async def _once(data: bytes) -> AsyncIterator[bytes]:
    yield bytes(data)


async def _whole_frames(chunks: AsyncIterable[bytes], frame_size: int) -> AsyncIterator[bytes]:
    rest = b""
    async for chunk in chunks:
        data = rest + bytes(chunk)
        whole, step = len(data) - len(data) % frame_size, CHUNK_FRAMES * frame_size
        for start in range(0, whole, step):
            yield data[start : min(whole, start + step)]
        rest = data[whole:]


async def _decode(audio: Any, rate: int) -> AsyncIterator[bytes]:
    import soxr

    channels = audio.channels if audio.channels <= 2 else 1
    resampler = soxr.ResampleStream(audio.samplerate, rate, channels) if rate != audio.samplerate else None
    last = False
    while not last:
        block = audio.read(CHUNK_FRAMES, "float32", always_2d=True)
        last = not len(block)
        if channels != audio.channels:
            block = block.mean(1, keepdims=True)
        if resampler:
            block = resampler.resample_chunk(block, last)
        yield (block * 32768).round().clip(-32768, 32767).astype("<i2").tobytes()

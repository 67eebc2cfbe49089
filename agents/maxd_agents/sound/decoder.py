"""Turns a URL into sound, as `async with decode_url(url, 48000, 2) as sound: await claim.play(sound)`.

The fetching is done here, and ffmpeg only reads a pipe. So no file that it is fed can send it to another address or to
the disk, and a URL's token never shows in the list of processes.
"""

import asyncio
import contextlib
import os
import shutil
import signal
from collections.abc import AsyncIterator
from subprocess import DEVNULL, PIPE
from typing import Self

import aiohttp

from maxd.sdk import MaxdError

PATIENCE = 30.0  # seconds without sound, at the start or later
MAX_REDIRECTS = 5
READING = (
    *("-protocol_whitelist", "pipe", "-format_whitelist", "wav,flac,mp3,aac,ogg,mov,matroska"),
    *("-max_alloc", "67108864", "-probesize", "4096", "-threads", "1", "-i", "pipe:0"),
)


class Unplayable(MaxdError):
    """Its text names the host at most, since the rest of a URL can be a secret."""


def require_ffmpeg() -> None:
    if not shutil.which("ffmpeg"):
        raise Unplayable("ffmpeg is not installed: sudo apt install --no-install-recommends ffmpeg")


class Decoder:
    """One sound, for `play` or `speak`. Entering starts ffmpeg, so enter early if the URL is still to come."""

    def __init__(self, rate: int, channels: int, *, longest: float | None = None, patience: float = PATIENCE) -> None:
        self.rate, self.channels = rate, channels
        self._longest, self._patience = longest, patience
        self._feeding: asyncio.Task[None] | None = None
        self._fault = ""

    async def __aenter__(self) -> Self:
        require_ffmpeg()
        limit = ("-t", str(self._longest)) if self._longest else ()
        writing = ("-vn", "-ar", str(self.rate), "-ac", str(self.channels), "-f", "s16le", "pipe:1")
        self._ffmpeg = await asyncio.create_subprocess_exec(
            "ffmpeg", *READING, *limit, *writing, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._feeding:
            self._feeding.cancel()
        if self._ffmpeg.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._ffmpeg.pid, signal.SIGKILL)  # its own `kill` may reap it behind asyncio's back
        await self._ffmpeg.communicate()  # its pipes close only once they have been emptied

    async def open(self, url: str) -> Self:
        """Returns when the first of the sound is at hand."""
        if not url.lower().startswith(("http://", "https://")):
            raise Unplayable("cannot play a URL that is not http or https")
        self._feeding = asyncio.create_task(self._feed(url))
        self._first = await self._read()
        if not self._first:
            raise Unplayable("cannot play a URL: it holds no sound in a format that can be streamed")
        return self

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunk = self._first
        while chunk:
            yield chunk
            chunk = await self._read()

    async def _read(self) -> bytes:
        assert self._ffmpeg.stdout
        try:
            async with asyncio.timeout(self._patience):
                chunk = await self._ffmpeg.stdout.read(1 << 16)
        except TimeoutError:
            raise Unplayable(f"cannot play a URL: no sound came for {self._patience:g} s") from None
        if not chunk and self._fault:
            raise Unplayable(f"cannot play a URL: {self._fault}")
        return chunk

    async def _feed(self, url: str) -> None:
        pipe = self._ffmpeg.stdin
        assert pipe
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), auto_decompress=False) as session,
                session.get(url, max_redirects=MAX_REDIRECTS, headers={"Accept-Encoding": "identity"}) as response,
            ):
                response.raise_for_status()
                async for data in response.content.iter_any():
                    pipe.write(data)
                    await pipe.drain()
        except (aiohttp.ClientError, ValueError) as error:
            self._fault = _explain(error)
        except ConnectionError:  # ffmpeg wants no more
            pass
        finally:
            pipe.close()


@contextlib.asynccontextmanager
async def decode_url(url: str, rate: int, channels: int, *, longest: float | None = None) -> AsyncIterator[Decoder]:
    """The sound at an http(s) URL as s16le, cut off after `longest` seconds. Raises `Unplayable`."""
    async with Decoder(rate, channels, longest=longest) as decoder:
        yield await decoder.open(url)


def _explain(error: Exception) -> str:
    match error:
        case aiohttp.TooManyRedirects():
            return "it redirects too often"
        case aiohttp.ClientResponseError():
            return f"{error.request_info.url.host} answered with status {error.status}"
        case aiohttp.ClientSSLError():
            return f"{error.host} has no certificate that this device trusts"
        case aiohttp.ClientConnectorError():
            return f"{error.host} cannot be reached on port {error.port}"
        case aiohttp.NonHttpUrlClientError():
            return "it leads to a URL that is not http or https"
        case ValueError():
            return "it is malformed"
    return "the connection broke"

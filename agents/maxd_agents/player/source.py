"""The pipe that a player writes to."""

import asyncio
import contextlib
import os
from pathlib import Path
from typing import Self

from maxd.sdk import MaxdError
from maxd_agents.player.pcm import Format

CHUNKS_A_SECOND = 10


class Source:
    """It reads only when asked, so a player that writes faster than real time is held back by the full pipe."""

    def __init__(self, fd: int, format: Format, fifo: Path | None = None) -> None:
        os.set_blocking(fd, False)
        self._fd, self.format, self._fifo = fd, format, fifo
        self._size = format.player_rate // CHUNKS_A_SECOND * format.frame_bytes
        self._part = b""
        self._ending = False
        self._readable = asyncio.Event()

    @classmethod
    def named(cls, fifo: Path, format: Format) -> Self:
        """Makes the pipe if it is not there. Writers may come and go."""
        try:
            with contextlib.suppress(FileExistsError):
                os.mkfifo(fifo, 0o660)
            if not fifo.is_fifo():
                raise MaxdError(f"{fifo} is not a named pipe: remove it, or name another")
            return cls(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), format, fifo)
        except OSError as error:
            raise MaxdError(f"cannot read the pipe {fifo}: {error.strerror}") from None

    def close(self) -> None:
        os.close(self._fd)

    def finish(self) -> None:
        """Nothing more will be written, though the pipe may still be open."""
        self._ending = True
        self._readable.set()

    async def read(self, timeout: float | None) -> bytes | None:
        """The next converted chunk, or None if the player writes nothing for that long. EOFError comes last."""
        while True:
            try:
                data = os.read(self._fd, self._size)
            except BlockingIOError:
                data = None
            if data:
                data = self._part + data
                whole = len(data) - len(data) % self.format.frame_bytes
                self._part = data[whole:]
                if chunk := self.format.convert(data[:whole]):
                    return chunk
                continue
            if self._ending or (data == b"" and not self._fifo):
                raise EOFError
            if data == b"":
                self._reopen()
            if not await self._wait(timeout):
                return None

    def _reopen(self) -> None:
        """A pipe whose writer has left is for ever readable; one that has yet to see a writer is not."""
        old, self._fd = self._fd, os.open(f"/proc/self/fd/{self._fd}", os.O_RDONLY | os.O_NONBLOCK)
        os.close(old)
        self._part = b""  # half a frame would turn the next writer's sound into noise

    async def _wait(self, timeout: float | None) -> bool:
        loop = asyncio.get_running_loop()
        self._readable.clear()
        loop.add_reader(self._fd, self._readable.set)
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._readable.wait(), timeout)
        finally:
            loop.remove_reader(self._fd)
        return self._readable.is_set()

"""A Wyoming server that speaks with Flite, because Piper needs minutes for a sentence on an emulated processor.

It serves the sockets of synthesiser.socket.
"""

import asyncio
import contextlib
import os
import socket

from wyoming.audio import AudioChunk, AudioStop
from wyoming.event import async_read_event, async_write_event
from wyoming.tts import Synthesize

VOICE, RATE = "kal16", 16_000
HEADER = 44  # bytes
FIRST_SOCKET = 3


async def speak(text):
    flite = await asyncio.create_subprocess_exec(
        "/usr/bin/flite", "-voice", VOICE, "-t", text, "/dev/stdout", stdout=asyncio.subprocess.PIPE
    )
    wav, _ = await flite.communicate()
    return wav[HEADER:]


async def answer(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(ConnectionError):
        while event := await async_read_event(reader):
            if Synthesize.is_type(event.type):
                for reply in (AudioChunk(RATE, 2, 1, await speak(Synthesize.from_event(event).text)), AudioStop()):
                    await async_write_event(reply.event(), writer)


async def main():
    for number in range(int(os.environ["LISTEN_FDS"])):
        await asyncio.start_server(answer, sock=socket.socket(fileno=FIRST_SOCKET + number))
    await asyncio.Event().wait()


asyncio.run(main())

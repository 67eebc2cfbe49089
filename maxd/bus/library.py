"""Everything that maxd needs of dbus-fast beyond its public names. `tests/bus/test_library.py` covers each."""

import asyncio
import io
import os
import socket
from collections.abc import Callable
from functools import partial
from typing import Any

from dbus_fast import BusType, Message
from dbus_fast._private.unmarshaller import Unmarshaller
from dbus_fast.aio import MessageBus
from dbus_fast.auth import AuthExternal
from dbus_fast.signature import get_signature_tree

MAX_CACHED_SIGNATURES = 200


async def connect(bus: str) -> tuple[socket.socket, Callable[[], None]]:
    """A socket that has greeted the bus and that nobody reads, and the function that closes it."""
    where: dict[str, Any] = {"bus_type": BusType[bus.upper()]} if bus in ("system", "session") else {"bus_address": bus}
    connected = await MessageBus(**where, auth=AuthExternal(os.geteuid()), negotiate_unix_fd=True).connect()
    assert connected._sock
    asyncio.get_running_loop().remove_reader(connected._sock)
    return connected._sock, partial(connected._finalize, None)


def to_bytes(message: Message) -> bytearray:
    return message._marshall(True)


def from_bytes(data: bytes) -> Message:
    """`data` is one whole message."""
    stream: Any = io.BytesIO(data)
    try:
        message = Unmarshaller(stream, None, False).unmarshall()
    finally:
        if get_signature_tree.cache_info().currsize > MAX_CACHED_SIGNATURES:  # callers could fill it with 200 MB
            get_signature_tree.cache_clear()
    assert message
    return message

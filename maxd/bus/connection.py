"""A connection to the bus. dbus-fast authenticates and marshals; the socket is then read and written here, because

- its writer takes a full send buffer for a fatal error, and
- its reader does not return to the event loop while messages keep coming, so a flood would hold up deadlines.
"""

import asyncio
import os
import socket
from collections import deque
from collections.abc import Callable
from typing import Any

from dbus_fast import BusType, DBusFastError, Message, MessageType
from dbus_fast._private.unmarshaller import Unmarshaller
from dbus_fast.aio import MessageBus
from dbus_fast.auth import AuthExternal

from maxd.errors import DaemonUnavailable

BUS, BUS_PATH = "org.freedesktop.DBus", "/org/freedesktop/DBus"
PEER = "org.freedesktop.DBus.Peer"
MESSAGES_A_TURN = 64

OnReply = Callable[[Message | None], None]
"""Gets the reply, or None if the connection is lost first."""


def default_bus() -> str:
    return os.environ.get("MAXD_BUS") or "system"


class Connection:
    """Whoever is given a message owns its descriptors; `send` takes over those of the message that it is given."""

    def __init__(self, bus: MessageBus) -> None:
        assert bus._sock
        self._bus, self._socket = bus, bus._sock
        self._loop = asyncio.get_running_loop()
        self._unmarshaller = Unmarshaller(None, self._socket, True)
        self._outbox: deque[tuple[bytearray, list[int]]] = deque()
        self._waiting: dict[int, OnReply] = {}
        self._blocked = False
        self.on_message: Callable[[Message], None] = close_fds
        """Gets calls and signals."""
        self.closed = asyncio.Event()
        self._loop.add_reader(self._socket.fileno(), self._read)  # in place of dbus-fast's own

    @classmethod
    async def open(cls, bus: str) -> "Connection":
        """`bus` is "system", "session" or an address."""
        where: dict[str, Any] = (
            {"bus_type": BusType[bus.upper()]} if bus in ("system", "session") else {"bus_address": bus}
        )
        try:
            async with asyncio.timeout(10):
                return cls(await MessageBus(**where, auth=AuthExternal(os.geteuid()), negotiate_unix_fd=True).connect())
        except (OSError, EOFError, DBusFastError) as error:
            cause = getattr(error, "strerror", None) or str(error) or "no answer"
            raise DaemonUnavailable(
                f"cannot reach the bus {bus} ({cause}): start dbus, or name another bus with --bus or MAXD_BUS"
            ) from None

    def close(self) -> None:
        if self.closed.is_set():
            return
        self.closed.set()
        self._loop.remove_reader(self._socket.fileno())
        self._loop.remove_writer(self._socket.fileno())
        self._bus._finalize(None)
        while self._outbox:
            _close(self._outbox.popleft()[1])
        while self._waiting:
            self._waiting.popitem()[1](None)

    def send(self, message: Message, on_reply: OnReply | None = None) -> int:
        """Never waits. Returns the message's size."""
        if self.closed.is_set():
            close_fds(message)
            if on_reply:
                on_reply(None)
            return 0
        message.serial = self._bus.next_serial() % 0xFFFFFFFF + 1
        data = message._marshall(True)
        size = len(data)
        if on_reply:
            self._waiting[message.serial] = on_reply
        self._outbox.append((data, message.unix_fds))
        if not self._blocked:
            self._write()
        return size

    async def call(self, message: Message, abandoned: Callable[[Message], None] | None = None) -> Message:
        """If the caller is cancelled, the reply goes to `abandoned`, to undo what it grants."""
        arrived = asyncio.Event()
        replies: list[Message | None] = []
        cancelled = False

        def on_reply(reply: Message | None) -> None:
            replies.append(reply)
            arrived.set()
            if cancelled and reply:
                (abandoned or close_fds)(reply)

        self.send(message, on_reply)
        try:
            await arrived.wait()
        except asyncio.CancelledError:
            cancelled = True
            if replies:
                on_reply(replies[0])
            raise
        if replies[0] is None:
            raise DaemonUnavailable("the connection to the bus was lost")
        return replies[0]

    def _write(self) -> None:
        try:
            while self._outbox:
                data, fds = self._outbox[0]
                del data[: socket.send_fds(self._socket, [data], fds) if fds else self._socket.send(data)]
                _close(fds)
                if not data:
                    self._outbox.popleft()
        except BlockingIOError:
            self._blocked = True
            self._loop.add_writer(self._socket.fileno(), self._write)
        except OSError:
            self.close()
        else:
            if self._blocked:
                self._blocked = False
                self._loop.remove_writer(self._socket.fileno())

    def _read(self) -> None:
        for _ in range(MESSAGES_A_TURN):
            try:
                message = None if self.closed.is_set() else self._unmarshaller.unmarshall()
            except (OSError, EOFError, DBusFastError):
                return self.close()
            if message is None:
                break
            message.unix_fds = list(message.unix_fds)  # an empty one is shared with the next message
            if message.message_type in (MessageType.METHOD_CALL, MessageType.SIGNAL):
                self.on_message(message)
            else:
                self._waiting.pop(message.reply_serial, close_fds)(message)
        return None


def to_bus(member: str, signature: str, *body: object) -> Message:
    """A call to the bus daemon itself."""
    return Message(BUS, BUS_PATH, BUS, member, signature=signature, body=list(body))


def owner_changes(condition: str) -> Message:
    """Asks the bus for its `NameOwnerChanged` signals that meet `condition`."""
    return to_bus("AddMatch", "s", f"type='signal',sender='{BUS}',member='NameOwnerChanged',{condition}")


def close_fds(message: Message | None) -> None:
    if message:
        _close(message.unix_fds)


def _close(fds: list[int]) -> None:
    while fds:
        os.close(fds.pop())

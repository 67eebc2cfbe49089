"""What the daemon knows of one caller.

The bus holds whatever a client has not read, and stops reading from the daemon once that grows too large, which would
stall everyone. So what is sent to a client counts as unread until it answers a later ping, and that count has a cap.

The bus also holds whatever the daemon has not read, and caps only the calls that await a reply. The answer to a ping
waits behind the client's other calls, so their number until then is what it has put ahead of everyone else's.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any

from dbus_fast import Message, MessageType

from maxd.bus.connection import PEER, Connection, close_fds
from maxd.bus.interfaces import PATH, signals_by_name, to_wire
from maxd.errors import LimitExceeded, NoSuchClaim, NotRegistered
from maxd.focus.claims import Claim

PING_BYTES, BEHIND_BYTES, MAX_UNREAD_BYTES = 1 << 16, 1 << 18, 1 << 21
PING_DESCRIPTORS, MAX_UNREAD_DESCRIPTORS = 4, 24
PING_UNAWAITED, MAX_UNAWAITED = 128, 1024


class Client:
    def __init__(self, name: str, connection: Connection, backlog_changed: Callable[["Client"], None]) -> None:
        self.name, self._connection, self._backlog_changed = name, connection, backlog_changed
        self.uid: int | None = None
        self.waiting: deque[Message] = deque()
        """Calls that came before the bus said who the caller is."""
        self.agent: str | None = None
        self.claims: dict[int, Claim] = {}
        self.pending_calls = 0
        self.unresponsive = False
        """It let a dialog run out, and has not answered the ping that followed."""
        self._unread_bytes = self._unread_descriptors = self._unawaited = 0
        self._pinging = False

    @property
    def behind(self) -> bool:
        """It should be spared whatever a later message can make up for."""
        return self._unread_bytes > BEHIND_BYTES

    @property
    def deaf(self) -> bool:
        return self._unread_bytes > MAX_UNREAD_BYTES

    @property
    def flooding(self) -> bool:
        return self._unawaited > MAX_UNAWAITED

    @property
    def actor(self) -> str:
        if self.agent is None:
            raise NotRegistered("call Register first")
        return self.agent

    def claim(self, id: int, live: list[Claim]) -> Claim:
        claim = self.claims.get(id)
        if claim is None or claim not in live:
            raise NoSuchClaim(f"{self.actor} has no claim {id}")
        return claim

    def check_descriptors(self) -> None:
        if self._unread_descriptors >= MAX_UNREAD_DESCRIPTORS:
            raise LimitExceeded(f"{MAX_UNREAD_DESCRIPTORS} streams are unconfirmed: read replies, and answer Peer.Ping")

    def count_unawaited(self) -> None:
        """It has made a call that expects no reply."""
        self._unawaited += 1
        self._ping_if_due()

    def signal(self, name: str, *arguments: Any) -> None:
        self.signal_as_is(name, to_wire(signals_by_name[name].arguments, arguments))

    def signal_as_is(self, name: str, body: list[Any]) -> None:
        signal, kind = signals_by_name[name], MessageType.SIGNAL
        self.send(
            Message(
                self.name, PATH, signal.interface, name, kind, signature=signal.signature, body=body, validate=False
            )
        )

    def send(self, message: Message) -> None:
        self._unread_descriptors += len(message.unix_fds)
        before = self._unread_bytes
        self._unread_bytes += self._connection.send(message)
        if before <= MAX_UNREAD_BYTES < self._unread_bytes:
            asyncio.get_running_loop().call_soon(self._backlog_changed, self)
        self._ping_if_due()

    def ping(self) -> None:
        if self._pinging:
            return
        self._pinging = True
        sent_bytes, sent_descriptors, unawaited = self._unread_bytes, self._unread_descriptors, self._unawaited

        def answered(reply: Message | None) -> None:
            self._pinging = False
            close_fds(reply)
            if reply and reply.sender == self.name:  # even an error shows that it has read this far
                self._unread_bytes -= sent_bytes
                self._unread_descriptors -= sent_descriptors
                self._unawaited -= unawaited
                self.unresponsive = False
                self._backlog_changed(self)
                self._ping_if_due()

        self._connection.send(Message(self.name, "/", PEER, "Ping"), answered)

    def _ping_if_due(self) -> None:
        unread = self._unread_bytes >= PING_BYTES or self._unread_descriptors >= PING_DESCRIPTORS
        if unread or self._unawaited >= PING_UNAWAITED:
            self.ping()

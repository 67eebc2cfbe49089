"""Notices a bus that is connected but does nothing."""

import asyncio

from dbus_fast import Message

from maxd.bus.connection import Connection, to_bus

BEAT, MISSED_BEATS = 3.0, 2
BUSY_MESSAGES = 100  # in one beat


class BusWatchdog:
    """Asks the bus a question at every beat, and closes the connection if it stays unanswered.

    Closing frees what is queued for the bus, and ends the claims that nobody could stop any more. Beats are counted
    rather than seconds, so that the daemon does not blame the bus for a time in which it was itself held up.
    """

    def __init__(self, connection: Connection) -> None:
        self.stalled = False
        self._connection, self._receive = connection, connection.on_message
        self._asked = False
        self._missed = self._messages = 0
        connection.on_message = self._count
        self._beat()

    def _beat(self) -> None:
        if self._connection.closed.is_set():
            return
        if not self._asked:
            self._asked, self._missed = True, 0
            self._connection.send(to_bus("GetId", ""), self._answered)  # the system bus denies Peer.Ping
        elif self._messages < BUSY_MESSAGES:  # else the answer may be queued behind some agent's flood
            self._missed += 1
        self._messages = 0
        if self._missed >= MISSED_BEATS:
            self.stalled = True
            self._connection.close()
        asyncio.get_running_loop().call_later(BEAT, self._beat)

    def _answered(self, _: Message | None) -> None:
        self._asked = False

    def _count(self, message: Message) -> None:
        self._messages += 1
        self._receive(message)

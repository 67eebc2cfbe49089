"""Notices a bus that is connected but does nothing."""

from dbus_fast import Message

from maxd.bus.connection import Connection, to_bus
from maxd.core.clock import Clock

BEAT, MISSED_BEATS = 3.0, 2
BUSY_MESSAGES = 100  # in one beat


class BusWatchdog:
    """Asks the bus a question at every beat, and closes the connection if it stays unanswered.

    Closing frees what is queued for the bus, and ends the claims that nobody could stop any more. Beats are counted
    rather than seconds, so that the daemon does not blame the bus for a time in which it was itself held up.
    """

    def __init__(self, connection: Connection, clock: Clock) -> None:
        self.stalled = False
        self._connection, self._clock = connection, clock
        self._asked = False
        self._missed = self._messages_read = 0
        self._beat()

    def _beat(self) -> None:
        if self._connection.closed.is_set():
            return
        if not self._asked:
            self._asked, self._missed = True, 0
            self._connection.send(to_bus("GetId", ""), self._answered)  # the system bus denies Peer.Ping
        # On a busy connection, the answer may be queued behind some agent's flood.
        elif self._connection.messages_read - self._messages_read < BUSY_MESSAGES:
            self._missed += 1
        self._messages_read = self._connection.messages_read
        if self._missed >= MISSED_BEATS:
            self.stalled = True
            self._connection.close()
        self._clock.call_at(self._clock.time() + BEAT, self._beat)

    def _answered(self, _: Message | None) -> None:
        self._asked = False

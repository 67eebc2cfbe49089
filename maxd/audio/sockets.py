"""The daemon's end of an agent's stream."""

import contextlib
import select
import socket

from maxd.errors import LimitExceeded

MAX_STREAMS = 16  # of each direction, an agent


def stream_pair() -> tuple[socket.socket, socket.socket]:
    """Our end, which never blocks, and the agent's."""
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    return ours, theirs


def check_room(streams: int) -> None:
    if streams >= MAX_STREAMS:
        raise LimitExceeded(f"an agent may have {MAX_STREAMS} streams open in each direction")


def hung_up(ours: socket.socket) -> bool:
    """Whether the agent has closed its end, as opposed to shutting down one side of it."""
    poll = select.poll()
    poll.register(ours, select.POLLHUP)
    return bool(poll.poll(0))


def end_stream(ours: socket.socket) -> None:
    with ours, contextlib.suppress(OSError):
        ours.shutdown(socket.SHUT_RDWR)
        while ours.recv(1 << 18):  # closing over unread data would give the agent a reset instead of end of file
            pass

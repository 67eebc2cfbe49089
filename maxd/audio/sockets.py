"""The daemon's ends of the sockets that carry audio."""

import contextlib
import select
import socket
from collections.abc import Callable
from functools import partial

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
    return bool(readiness(ours, select.POLLHUP)())


def readiness(end: socket.socket, events: int = select.POLLIN) -> Callable[[], object]:
    """A function that is true if a read would not wait. While nothing comes, that is far cheaper than trying one."""
    poll = select.poll()
    poll.register(end, events)
    return partial(poll.poll, 0)


def end_stream(ours: socket.socket) -> None:
    with ours, contextlib.suppress(OSError):
        ours.shutdown(socket.SHUT_RDWR)
        while ours.recv(1 << 18):  # closing over unread data would give the agent a reset instead of end of file
            pass

"""What the daemon says to systemd: notifications and journal entries. Each is one datagram, and never waits."""

import asyncio
import contextlib
import os
import socket
import sys
from collections.abc import Callable, Mapping

from maxd.common.text import printable

JOURNAL = "/run/systemd/journal/socket"
STATUS_PAUSE = 3.0


def is_supervised() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def stderr_is_journal() -> bool:
    """The variable alone does not tell: it is inherited by programs whose output goes elsewhere."""
    stream = os.fstat(sys.stderr.fileno()) if "JOURNAL_STREAM" in os.environ else None
    return stream is not None and os.environ["JOURNAL_STREAM"] == f"{stream.st_dev}:{stream.st_ino}"


def notify(**fields: object) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        _send("\0" + address[1:] if address.startswith("@") else address, fields)


def write_journal(**fields: object) -> None:
    _send(JOURNAL, fields)


async def report_life(status: Callable[[], str]) -> None:
    """Feeds the watchdog from the event loop, so that it starves when that hangs, and keeps the status line true."""
    pause = min(STATUS_PAUSE, float(os.environ.get("WATCHDOG_USEC", "inf")) / 3e6)
    while is_supervised():
        notify(WATCHDOG=1, STATUS=status())
        await asyncio.sleep(pause)


def _send(address: str, fields: Mapping[str, object]) -> None:
    lines = "".join(f"{name.upper()}={printable(value)}\n" for name, value in fields.items())
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        sender.sendto(lines.encode(), socket.MSG_DONTWAIT, address)

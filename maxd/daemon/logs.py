"""The daemon's log: an event name and fields, at a bounded rate. It never holds audio or anything the user said.

Logging never raises and never waits. A line that cannot be written at once is lost.
"""

import contextlib
import logging
import os
import select
import syslog
import time
from dataclasses import dataclass
from typing import Any, NoReturn

import structlog
from structlog.typing import EventDict, Processor

from maxd.common.text import printable
from maxd.daemon import systemd

BURST, FAULT_BURST = 200, 10
LINES_A_SECOND, FAULTS_A_SECOND = 1.0, 1 / 60
STDERR = 2
PRIORITIES = {"debug": syslog.LOG_DEBUG, "info": syslog.LOG_INFO, "warning": syslog.LOG_WARNING}


@dataclass
class Allowance:
    lines: float
    counted_at: float
    suppressed: int = 0


class RateLimit:
    """Each kind of line, for each agent, has its own allowance, so one agent's flood hides nothing of another's."""

    def __init__(self) -> None:
        self._allowances: dict[tuple[object, ...], Allowance] = {}

    def __call__(self, _: object, level: str, entry: EventDict) -> EventDict:
        fault = level in ("warning", "error") or entry["event"] == "audio_ok"
        burst, rate = (FAULT_BURST, FAULTS_A_SECOND) if fault else (BURST, LINES_A_SECOND)
        now = time.monotonic()
        key = entry["event"], entry.get("agent"), entry.get("part")
        allowance = self._allowances.setdefault(key, Allowance(burst, now))
        allowance.lines = min(burst, allowance.lines + (now - allowance.counted_at) * rate)
        allowance.counted_at = now
        if allowance.lines < 1:
            allowance.suppressed += 1
            raise structlog.DropEvent
        allowance.lines -= 1
        if allowance.suppressed:
            entry["suppressed"], allowance.suppressed = allowance.suppressed, 0
        return entry


def _as_text(_: object, __: str, entry: EventDict) -> EventDict:
    return {key: printable(value) if isinstance(value, str) else value for key, value in entry.items()}


def _to_journal(logger: object, level: str, entry: EventDict) -> EventDict:
    """Each field can be matched, as in `journalctl MAXD_AGENT=kitchen`, and is in the message too."""
    fields = {f"MAXD_{key}": value for key, value in entry.items() if value is not None}
    message = f"{entry.pop('event')} {structlog.processors.LogfmtRenderer()(logger, level, entry)}"
    priority = PRIORITIES.get(level, syslog.LOG_ERR)
    systemd.write_journal(MESSAGE=message.rstrip(), PRIORITY=priority, SYSLOG_IDENTIFIER="maxd", **fields)
    raise structlog.DropEvent


def _to_stderr(_: object, __: str, line: Any) -> NoReturn:
    with contextlib.suppress(OSError):
        if select.select([], [STDERR], [], 0)[1]:  # a pipe then has room for this much
            os.write(STDERR, line.encode(errors="replace")[: select.PIPE_BUF - 1] + b"\n")
    raise structlog.DropEvent


def configure(*, verbose: bool) -> None:
    to_stderr: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        structlog.processors.LogfmtRenderer(key_order=["time", "level", "event"]),
        _to_stderr,
    ]
    structlog.configure(
        processors=[
            RateLimit(),
            structlog.processors.format_exc_info,
            _as_text,
            *([_to_journal] if systemd.stderr_is_journal() else to_stderr),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.DEBUG if verbose else logging.INFO),
        cache_logger_on_first_use=True,
    )

"""The daemon's log: an event name and fields, at a bounded rate. It never holds audio or anything the user said."""

import logging
import sys
import syslog
import time
from dataclasses import dataclass

import structlog
from structlog.typing import EventDict, Processor

from maxd.common.text import printable
from maxd.core import systemd

BURST, FAULT_BURST = 200, 10
LINES_A_SECOND, FAULTS_A_SECOND = 1.0, 1 / 60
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


def configure(*, verbose: bool) -> None:
    to_stderr: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="time"),
        structlog.processors.LogfmtRenderer(key_order=["time", "level", "event"]),
    ]
    structlog.configure(
        processors=[
            RateLimit(),
            structlog.processors.format_exc_info,
            _as_text,
            *([_to_journal] if systemd.stderr_is_journal() else to_stderr),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.DEBUG if verbose else logging.INFO),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )

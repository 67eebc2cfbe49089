"""Logs the reason for every grant, refusal and end."""

from collections.abc import Sequence
from functools import partial

import structlog

from maxd.core.later import Later
from maxd.focus.claims import Activity
from maxd.focus.events import (
    AlertSilenced,
    ControlInvoked,
    DialogStarted,
    Ended,
    Event,
    FloorReturned,
    FocusChanged,
    Granted,
)

log = structlog.get_logger()


class Journal:
    def __init__(self, later: Later) -> None:
        self._later = later

    def record(self, events: Sequence[Event]) -> None:
        self._later.do(partial(_record, events))

    def note(self, event: str, **fields: object) -> None:
        self._later.do(partial(log.info, event, **fields))


def _record(events: Sequence[Event]) -> None:
    for event in events:
        claim = event.claim
        fields = {
            "agent": claim.agent,
            "claim": claim.id,
            "kind": claim.type if isinstance(claim, Activity) else "dialog",
        }
        match event:
            case Granted(_, why):
                log.info("granted", **fields, reason=why)
            case Ended(_, reason, detail):
                log.info("ended", **fields, reason=f"{reason}: {detail}" if detail else reason)
            case ControlInvoked(_, control):
                log.info("control_invoked", **fields, control=control)
            case FloorReturned(_, outcome):
                log.info("floor_returned", **fields, reason=outcome["outcome"])
            case AlertSilenced():
                log.info("alert_silenced", **fields, reason="a call is in progress")
            case DialogStarted(_, cause):
                log.debug("dialog_started", **fields, cause=cause["kind"])
            case FocusChanged(_, standing):
                log.debug("focus_changed", **fields, focus=standing.focus, mixing=standing.mixing)

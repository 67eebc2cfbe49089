"""What the state machine tells the world."""

from collections.abc import Mapping
from dataclasses import dataclass

from maxd.focus.claims import Activity, Claim, Dialog, Standing
from maxd.focus.terms import Control, Reason


@dataclass(frozen=True)
class Granted:
    claim: Claim
    why: str
    chime: bool = False
    """The user should hear that an agent is about to listen."""


@dataclass(frozen=True)
class DialogStarted:
    """The agent did not ask for this turn, so it has to be told."""

    claim: Dialog
    cause: Mapping[str, object]


@dataclass(frozen=True)
class FocusChanged:
    claim: Activity
    standing: Standing


@dataclass(frozen=True)
class ControlInvoked:
    claim: Claim
    control: Control
    value: float | None


@dataclass(frozen=True)
class Ended:
    claim: Claim
    reason: Reason
    detail: str = ""
    """For the log, such as which deadline passed."""
    lets_user_down: bool = False
    """The user opened this dialog, and is still waiting for it."""


@dataclass(frozen=True)
class AlertSilenced:
    """A call keeps this alert from ringing."""

    claim: Activity


@dataclass(frozen=True)
class FloorReturned:
    claim: Dialog
    outcome: Mapping[str, object]


Event = FloorReturned | Granted | DialogStarted | FocusChanged | ControlInvoked | Ended | AlertSilenced

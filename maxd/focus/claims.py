"""The things that the state machine keeps."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from maxd.focus.terms import (
    PRIORITY_LEVELS,
    ActivityType,
    Control,
    DialogState,
    Focus,
    Mixability,
    Mixing,
    Permission,
    Priority,
    Reason,
)


@dataclass
class Stopwatch:
    """Adds up the time in which something ran."""

    banked: float = 0.0
    running_since: float | None = None

    def run(self, running: bool, now: float) -> None:
        if running and self.running_since is None:
            self.running_since = now
        elif not running and self.running_since is not None:
            self.banked += now - self.running_since
            self.running_since = None

    def reaches(self, total: float) -> float:
        """When it will show `total`, if nothing changes."""
        return math.inf if self.running_since is None else self.running_since + total - self.banked


class Standing(NamedTuple):
    focus: Focus = Focus.BACKGROUND
    mixing: Mixing = Mixing.PAUSE


@dataclass(eq=False, kw_only=True)
class Claim:
    id: int
    agent: str
    relies_on: set[Permission] = field(default_factory=set)
    """The claim ends if its agent loses one of these."""
    controls: frozenset[Control] = frozenset()
    held: bool = False
    """The owner's own pause."""
    stopped_at: float = math.inf
    """When its stop control first ran."""


@dataclass(eq=False, kw_only=True)
class Activity(Claim):
    type: ActivityType
    mixability: Mixability
    standing: Standing = field(default_factory=Standing)
    """As its owner was last told."""
    experience: str = ""
    unpaused: Stopwatch = field(default_factory=Stopwatch)
    cued: bool = False
    """The user has heard that a call keeps this alert from ringing."""


@dataclass(eq=False, kw_only=True)
class Dialog(Claim):
    """One agent's part in a dialog. To that agent, it is the dialog."""

    state: DialogState = DialogState.STARTED
    since: float
    """When the deadline of its state began to run."""
    cause: Mapping[str, object] | None = None
    """What its agent is told, if it did not ask for the turn itself."""
    launching: bool = False
    """Its agent is being started."""
    level: int = PRIORITY_LEVELS[Priority.NORMAL]
    handed_over: bool = False
    has_spoken: bool = False
    flowing: bool = False
    """Its speaker streams are giving audio."""
    offer: dict[Control, Claim | None] = field(default_factory=dict)
    """Each control's holder at the latest listen. The daemon's own controls have none."""
    suspension: "Suspension | None" = None
    asks_consent: bool = False

    # How a lent turn went
    accepted: bool = False
    result: str | None = None
    consent: bool | None = None

    @property
    def awaits_answer(self) -> bool:
        return self.has_spoken and self.state is not DialogState.SPEAKING

    @property
    def audible(self) -> bool:
        return self.state is DialogState.SPEAKING and self.flowing


@dataclass(eq=False)
class Suspension:
    """One hand-over, from the host's side."""

    host: Dialog = field(repr=False)
    returned: tuple[Dialog, Reason] | None = None
    """The turn that had the floor last, once that has ended."""

    @property
    def over(self) -> bool:
        return self.host.suspension is not self


@dataclass(eq=False)
class Chain:
    """A conversation with the user: a stack of turns, of which the top one has the floor and the rest are suspended."""

    dialogs: list[Dialog]
    by_user: bool
    level: int
    is_event: bool
    withholds_stop: bool
    """It began with a barge-in, which has stopped what the user was hearing, and has not listened yet."""
    spent: Stopwatch = field(default_factory=Stopwatch)
    tried: set[str] = field(default_factory=set)
    """The agents that have passed on what the user said last."""

    @property
    def dialog(self) -> Dialog:
        return self.dialogs[-1]


class Experience(NamedTuple):
    agent: str
    name: str


class Setup(NamedTuple):
    actor: str
    since: float

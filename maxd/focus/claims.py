"""The things that the state machine keeps. A claim is an agent's right to make sound or to listen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from maxd.focus.causes import Cause, ConsentQuestion
from maxd.focus.controls import Control
from maxd.focus.terms import (
    PRIORITY_LEVELS,
    ActivityType,
    DialogState,
    Focus,
    Interruption,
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
    sounding: bool = False
    """Its streams give sound that a person can hear."""
    was_heard: bool = False
    """It has given such sound at some time; a dialog, while it was speaking."""
    silent_too_long: bool = False
    """Its agent has used up the time for which it may keep others down without making a sound."""
    stopped_at: float = math.inf
    """When its stop control first ran."""
    is_announcement: bool = False
    """It is a notification of the device's that waits for its turn."""
    is_secret: bool = False
    """It is an announcement that no agent may overhear."""

    @property
    def stopped(self) -> bool:
        return self.stopped_at < math.inf

    @property
    def kind(self) -> str:
        return "dialog"

    @property
    def is_passing(self) -> bool:
        """It is a short sound, which will soon be over by itself."""
        return False


@dataclass(eq=False, kw_only=True)
class Activity(Claim):
    """Sound that outlasts a dialog: a call, an alert, a notification or content."""

    type: ActivityType
    mixability: Mixability
    standing: Standing = field(default_factory=Standing)
    """As its owner was last told."""
    experience: str = ""
    unpaused: Stopwatch = field(default_factory=Stopwatch)
    cued: bool = False
    """The user has heard that a call keeps this alert from ringing."""
    always_replaces: bool = False
    """It replaces the earlier ones of its type, even where the policy stacks them."""
    replaces_once_heard: bool = False

    @property
    def kind(self) -> str:
        return self.type

    @property
    def is_passing(self) -> bool:
        return self.mixability is Mixability.BRIEF and not self.held


@dataclass(eq=False, kw_only=True)
class Dialog(Claim):
    """One agent's part in a conversation with the user."""

    state: DialogState = DialogState.STARTED
    since: float
    """When the deadline of its state began to run."""
    granted_at: float
    cause: Cause | None = None
    """What its agent is told, if it did not ask for the dialog itself."""
    launching: bool = False
    """Its agent is being started."""
    level: int = PRIORITY_LEVELS[Priority.NORMAL]
    handed_over: bool = False
    has_spoken: bool = False
    """It has been in the state `speaking`."""
    offer: dict[Control, Claim | None] = field(default_factory=dict)
    """Each control's holder at the latest listen. The daemon's own controls have none."""
    suspension: Suspension | None = None
    resumes_after: frozenset[Interruption] = frozenset()
    """With any, its agent can also have a second dialog while this one waits."""

    # How it went, if the floor was lent to it
    accepted: bool = False
    result: str | None = None
    consent: bool | None = None

    @property
    def asks_consent(self) -> bool:
        return isinstance(self.cause, ConsentQuestion)

    @property
    def frees_its_agent(self) -> bool:
        """It waits for a delegate, and its agent can take what the user has said to that delegate meanwhile."""
        return bool(self.resumes_after and self.suspension and self.suspension.user_spoke_since)

    @property
    def awaits_answer(self) -> bool:
        return self.has_spoken and self.state is not DialogState.SPEAKING

    @property
    def audible(self) -> bool:
        return self.state is DialogState.SPEAKING and self.sounding


@dataclass(eq=False)
class Suspension:
    """One hand-over, from the side of the host, which is the dialog that lends the floor."""

    host: Dialog = field(repr=False)
    returned: tuple[Dialog, Reason] | None = None
    """The dialog that had the floor last, once that has ended."""
    user_spoke_since: bool = False

    @property
    def over(self) -> bool:
        return self.host.suspension is not self


@dataclass(frozen=True)
class Outcome:
    """How a hand-over ended, as its host is told."""

    outcome: Reason
    agent: str | None = None
    result: str | None = None
    withheld: bool | None = None
    why: str | None = None
    others: Mapping[str, Reason] | None = None


@dataclass(eq=False)
class Chain:
    """One conversation: a stack of dialogs, of which the top one has the floor and the rest are suspended."""

    dialogs: list[Dialog]
    first_agent: str
    opened_at: float
    by_user: bool
    level: int
    is_event: bool
    withholds_stop: bool
    """It began with a barge-in, which has stopped what the user was hearing, and has not listened yet."""
    prompted_at: float
    """When the user last had a reason to speak: the chain began, or an agent was heard."""
    listening_since: dict[str, float] = field(default_factory=dict)
    """When each agent first listened after that."""
    spent: Stopwatch = field(default_factory=Stopwatch)
    tried: set[str] = field(default_factory=set)
    """The agents that have passed on what the user said last."""
    just_woken: bool = False
    """The user opened it a short while ago, so they are surely still there."""
    answered: bool = False
    """An agent has been heard in it, or has run a control."""
    question_ignored: bool = False
    """The user was asked for consent and did not answer, so they are not asked again."""

    @property
    def asks_consent(self) -> bool:
        return any(dialog.asks_consent for dialog in self.dialogs)

    @property
    def dialog(self) -> Dialog:
        return self.dialogs[-1]


class Experience(NamedTuple):
    agent: str
    name: str


class Setup(NamedTuple):
    actor: str
    since: float

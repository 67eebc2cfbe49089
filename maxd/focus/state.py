"""The state of the device, and everything that follows from it. Nothing here changes anything.

Live claims form one list by rank, whose head is the front. Mixing, controls, experiences and deadlines are computed
from that list each time, never saved and restored, so no way of ending a claim can leave music ducked.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from maxd.errors import WrongState
from maxd.focus.claims import Activity, Chain, Claim, Dialog, Experience, Setup, Standing
from maxd.focus.rules import Rules
from maxd.focus.terms import (
    DAEMON_CONTROLS,
    DEVICE,
    ActivityType,
    Control,
    DialogState,
    Focus,
    Mixability,
    Mixing,
    Permission,
)


@dataclass
class FocusState:
    rules: Rules
    volume: float
    muted: bool
    chain: Chain | None = None
    activities: list[Activity] = field(default_factory=list)
    """By rank: by type, then newest first."""
    statics: dict[Experience, int] = field(default_factory=dict)
    """Each static experience's priority, oldest first."""
    setup: Setup | None = None
    present: set[str] = field(default_factory=set)
    startable: set[str] = field(default_factory=set)
    waiting: dict[Dialog, float] = field(default_factory=dict)
    """Events that do not have the floor yet, oldest first, and when each gives up."""
    awaited: set[str] = field(default_factory=set)
    """The agents that have yet to say that they are ready, while the daemon recovers from a start."""

    @property
    def dialog(self) -> Dialog | None:
        """The turn that has the floor."""
        return self.chain.dialog if self.chain else None

    @property
    def claims(self) -> list[Claim]:
        """Every live claim, by rank."""
        return [*reversed(self.chain.dialogs), *self.activities] if self.chain else [*self.activities]

    @property
    def front(self) -> Claim | None:
        return self.dialog or next(iter(self.activities), None)

    @property
    def all_claims(self) -> list[Claim]:
        return [*self.claims, *self.waiting]

    def reachable(self) -> set[str]:
        """The agents that are running, or can be started."""
        return (self.present | self.startable) & self.rules.actors.keys() - {DEVICE}

    def tried(self) -> set[str]:
        """The agents that must not get the user's latest request, lest it go round in circles."""
        return self.chain.tried | {dialog.agent for dialog in self.chain.dialogs} if self.chain else set()

    def chain_of(self, claim: Claim) -> Chain:
        """The dialog in which `claim` has the floor."""
        if self.chain is None or (dialog := self.chain.dialog) is not claim or dialog.suspension:
            raise WrongState(f"claim {claim.id} is not a dialog that has the floor")
        return self.chain

    def allows(self, agent: str, permission: Permission) -> bool:
        return permission in self.rules.actors[agent].permissions

    def standings(self) -> Iterator[tuple[Activity, Standing]]:
        front = self.front
        front_mixability = front.mixability if isinstance(front, Activity) else Mixability.RESTRICTED
        # While the user is asked for consent, no agent gets to say yes through the speaker.
        hushed = bool(self.awaited) or (isinstance(front, Dialog) and front.asks_consent)
        seen: set[ActivityType] = set()
        blocked = False  # the newest of some type, from the front down to here, is nonmixable
        for activity in self.activities:
            newest = activity.type not in seen
            seen.add(activity.type)
            blocked = blocked or (newest and activity.mixability is Mixability.NONMIXABLE)
            if hushed or not newest:
                mixing = Mixing.PAUSE
            elif activity is front or front_mixability is Mixability.UNRESTRICTED:
                mixing = Mixing.UNRESTRICTED
            else:
                mixing = Mixing.PAUSE if blocked else Mixing.ATTENUATE
            yield activity, Standing(Focus.FOREGROUND if activity is front else Focus.BACKGROUND, mixing)

    def control_order(self) -> list[Claim]:
        """By rank, but alerts before calls, so that "stop" silences an alarm and does not hang up."""
        order: list[Claim] = [*sorted(self.activities, key=lambda activity: activity.type is not ActivityType.ALERTS)]
        return [dialog, *order] if (dialog := self.dialog) else order

    def holders(self) -> dict[Control, Claim | None]:
        """Every control that can be invoked, with its holder. The daemon's own have none."""
        holders: dict[Control, Claim | None] = {}
        for claim in self.control_order():
            for control in sorted(claim.controls):
                holders.setdefault(control, claim)
        return holders | dict.fromkeys(DAEMON_CONTROLS)

    def armed(self, control: Control) -> bool:
        """Whether a bare word may invoke `control` now. A stray "stop" must not end music or a request being spoken."""
        if control is not Control.STOP:
            return control in self.holders()
        if self.dialog:
            return self.dialog.state in (DialogState.THINKING, DialogState.SPEAKING)
        return any(a.type is ActivityType.ALERTS and not self.paused(a) for a in self.activities)

    def paused(self, claim: Claim) -> bool:
        if isinstance(claim, Activity):
            return claim.held or claim.standing.mixing is Mixing.PAUSE
        return claim.held or not isinstance(claim, Dialog) or claim.suspension is not None

    def experiences(self) -> list[Experience]:
        shown = [Experience(a.agent, a.experience) for a in self.activities if a.experience]
        if (dialog := self.dialog) and dialog.state is not DialogState.STARTED:
            shown.insert(0, Experience(dialog.agent, dialog.state))
        if self.statics:
            shown += sorted(self.statics, key=lambda static: (self.statics[static], static.agent))
        return shown

    def hearing_dialog(self) -> Dialog | None:
        """The turn for which the microphone is open. When the user opens a dialog, that starts before its listen."""
        if self.chain is None or self.muted:
            return None
        dialog = self.chain.dialog
        waiting = dialog.state is DialogState.STARTED and self.chain.by_user
        return dialog if waiting or dialog.state is DialogState.LISTENING else None

    def deadlines(self) -> Iterator[tuple[float, Claim, str]]:
        """When each claim runs out, and the name of that deadline."""
        for claim in self.claims:
            if claim.stopped_at < math.inf:
                yield claim.stopped_at + self.rules.actors[claim.agent].deadlines["stop"], claim, "stop"
        for activity in self.activities:
            yield activity.unpaused.reaches(self.rules.activities[activity.type].limit), activity, "limit"
        if chain := self.chain:
            first, dialog = chain.dialogs[0], chain.dialog
            yield chain.spent.reaches(self.rules.actors[first.agent].deadlines["dialog"]), first, "dialog"
            if not dialog.audible:
                name = "launch" if dialog.launching else dialog.state
                yield dialog.since + self.rules.actors[dialog.agent].deadlines[name], dialog, name
        for event, gives_up in self.waiting.items():
            yield gives_up, event, "wait"

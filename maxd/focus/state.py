"""The state that the focus rules keep, and what follows from it directly. Only `machine.py` changes it.

Live claims form one list by rank, whose head is the front. Mixing, controls, experiences and deadlines are computed
from that list each time, never saved and restored, so no way of ending a claim can leave music ducked.
"""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import Protocol

from maxd.errors import Denied, InvalidArgument, NotAuthorized, WrongState
from maxd.focus.claims import Activity, Chain, Claim, Dialog, Experience, Setup
from maxd.focus.controls import DAEMON_CONTROLS, Control
from maxd.focus.rules import Rules
from maxd.focus.terms import DEVICE, PRIORITY_LEVELS, ActivityType, DialogState, Mixing, Permission, Priority

KINDS = ("dialog", *ActivityType)  # by rank


class Presence(Protocol):
    """Which agents are there. The rules only read this."""

    @property
    def running(self) -> Mapping[str, object]: ...

    @property
    def startable(self) -> Set[str]: ...


@dataclass
class FocusState:
    rules: Rules
    presence: Presence
    volume: float
    muted: bool
    chain: Chain | None = None
    activities: list[Activity] = field(default_factory=list)
    """By rank: by type, then newest first. Announcements come last in their type, oldest first."""
    waiting: dict[Dialog, float] = field(default_factory=dict)
    """Events that do not have the floor yet, oldest first, and when each gives up."""
    interrupted: dict[Chain, float] = field(default_factory=dict)
    """Conversations that will get the floor back, oldest first, and when each expires."""
    statics: dict[Experience, int] = field(default_factory=dict)
    """Each static experience's priority, oldest first."""
    setup: Setup | None = None
    awaited: set[str] = field(default_factory=set)
    """The agents that have yet to say that they are ready, while the daemon recovers from a start."""
    owns_audio: bool = True
    """Otherwise agents play their own sound, and the daemon has to take their word for it."""
    microphone_problem: str = ""

    # Claims

    @property
    def dialog(self) -> Dialog | None:
        """The dialog that has the floor."""
        return self.chain.dialog if self.chain else None

    @property
    def claims(self) -> list[Claim]:
        """Every live claim, by rank."""
        return [*reversed(self.chain.dialogs), *self.activities] if self.chain else [*self.activities]

    @property
    def all_claims(self) -> list[Claim]:
        return [*self.claims, *self.waiting, *(dialog for chain in self.interrupted for dialog in chain.dialogs)]

    @property
    def front(self) -> Claim | None:
        return self.dialog or next(iter(self.activities), None)

    def chain_of(self, claim: Claim) -> Chain:
        """The chain in which `claim` has the floor."""
        if self.chain is None or (dialog := self.chain.dialog) is not claim or dialog.suspension:
            raise WrongState(f"claim {claim.id} is not a dialog that has the floor")
        return self.chain

    def paused(self, claim: Claim) -> bool:
        if isinstance(claim, Activity):
            return claim.held or claim.standing.mixing is Mixing.PAUSE
        return claim.held or not isinstance(claim, Dialog) or claim.suspension is not None

    def dormant(self, claim: Claim) -> bool:
        """The user hears nothing of it and expects nothing, so it keeps nobody else down."""
        return claim.silent_too_long or (claim.held and isinstance(claim, Activity))

    def has_authority(self, claim: Claim) -> bool:
        """The user or the policy stands behind it, so it may come before another agent's alarm."""
        if claim.agent == DEVICE or self.allows(claim.agent, Permission.HIGH_PRIORITY):
            return True
        if isinstance(claim, Dialog) and self.chain:
            listens = claim.state is DialogState.LISTENING and self.allows(claim.agent, Permission.UNPROMPTED_LISTENING)
            return self.chain.just_woken or listens or self.chain.level > PRIORITY_LEVELS[Priority.NORMAL]
        return claim.kind == ActivityType.COMMUNICATION

    @property
    def ringing(self) -> bool:
        return any(map(self._rings, self.activities))

    def _rings(self, claim: Claim) -> bool:
        """An alarm that has been heard still rings in its pauses, however long they are."""
        return claim.kind == ActivityType.ALERTS and not claim.held and (claim.was_heard or not claim.silent_too_long)

    @property
    def answering(self) -> bool:
        """The dialog that has the floor can be heard speaking, as far as the daemon can tell."""
        dialog = self.dialog
        return dialog is not None and dialog.state is DialogState.SPEAKING and (dialog.sounding or not self.owns_audio)

    @property
    def deaf(self) -> bool:
        """No sample may reach an agent or the wake detector."""
        return self.muted or any(activity.is_secret for activity in self.activities)

    def hearing_dialog(self) -> Dialog | None:
        """The dialog for which sound is collected. In a chain that the user opened, that starts before its listen."""
        if self.chain is None or self.muted:
            return None
        dialog = self.chain.dialog
        waiting = dialog.state is DialogState.STARTED and self.chain.by_user
        return dialog if waiting or dialog.state is DialogState.LISTENING else None

    # Agents

    def allows(self, agent: str, permission: Permission) -> bool:
        return permission in self.rules.actors[agent].permissions

    def need(self, agent: str, permission: Permission) -> set[Permission]:
        if not self.allows(agent, permission):
            raise NotAuthorized(f"the policy does not allow {agent} {permission}")
        return {permission}

    def deadline(self, agent: str, name: str) -> float:
        return self.rules.actors[agent].deadlines[name]

    def reachable(self) -> set[str]:
        """The agents that are running, or can be started."""
        return (self.presence.running.keys() | self.presence.startable) & self.rules.actors.keys()

    def needs_launch(self, agent: str) -> bool:
        return agent in self.presence.startable and agent not in self.presence.running

    def tried(self) -> set[str]:
        """The agents that must not get the user's latest request, lest it go round in circles."""
        chain = self.chain
        return chain.tried | {each.agent for each in chain.dialogs if not each.frees_its_agent} if chain else set()

    def check_reachable(self, agent: str) -> None:
        if agent == DEVICE or agent not in self.rules.actors:
            raise InvalidArgument(f"the policy has no agent {agent[:40]!r}")
        if agent not in self.reachable():
            raise Denied(f"{agent} is not running")
        self.check_setup(agent)

    def check_setup(self, actor: str) -> None:
        if self.setup and self.setup.actor != actor:
            raise Denied("the device is being set up")

    # Controls and lights

    def control_order(self) -> list[Claim]:
        """What the user means by "stop": the dialog, then an alarm, even during a call, and then the rest by rank.

        A short sound comes after the lasting ones of its type, so "stop" during a beep is for the music.
        """

        def place(claim: Claim) -> tuple[bool, bool, bool, int, bool]:
            leads = claim is self.dialog and self.has_authority(claim) and not self.dormant(claim)
            awaits_turn = claim.is_announcement and self.paused(claim) and not claim.was_heard
            return (
                not leads,
                not self._rings(claim),
                self.dormant(claim) or awaits_turn,
                KINDS.index(claim.kind),
                claim.is_passing,
            )

        return sorted([self.dialog, *self.activities] if self.dialog else self.activities, key=place)

    def holders(self) -> dict[Control, Claim | None]:
        """Every control that can be invoked, with its holder. The daemon's own have none."""
        holders: dict[Control, Claim | None] = {}
        order = self.control_order()
        for claim in order:
            for control in sorted(claim.controls):
                holders.setdefault(control, claim)
        if resumable := [claim for claim in order if Control.RESUME in claim.controls and not claim.is_passing]:
            holders[Control.RESUME] = resumable[0]  # paused music, though it comes after a short sound
        return holders | dict.fromkeys(DAEMON_CONTROLS)

    def armed(self, control: Control) -> bool:
        """Whether a bare word may invoke `control` now. A stray "stop" must not end music or a request being spoken."""
        if control is not Control.STOP:
            return control in self.holders()
        first = next(iter(self.control_order()), None)
        if isinstance(first, Dialog):
            return first.state in (DialogState.THINKING, DialogState.SPEAKING)
        return any((a.type is ActivityType.ALERTS or a.is_announcement) and not self.paused(a) for a in self.activities)

    def experiences(self) -> list[Experience]:
        shown = [Experience(a.agent, a.experience) for a in self.activities if a.experience]
        if (dialog := self.dialog) and dialog.state is not DialogState.STARTED:
            shown.insert(0, Experience(dialog.agent, dialog.state))
        return shown + sorted(self.statics, key=lambda static: (self.statics[static], static.agent))

    def deadlines(self) -> Iterator[tuple[float, Claim, str]]:
        """When each claim runs out, and the name of that deadline."""
        for claim in self.claims:
            if claim.stopped:
                yield claim.stopped_at + self.deadline(claim.agent, "stop"), claim, "stop"
        for activity in self.activities:
            yield activity.unpaused.reaches(self.rules.activities[activity.type].limit), activity, "limit"
        if chain := self.chain:
            first, dialog = chain.dialogs[0], chain.dialog
            yield chain.spent.reaches(self.deadline(first.agent, "dialog")), first, "dialog"
            if not dialog.audible:
                name = "launch" if dialog.launching else dialog.state
                yield dialog.since + self.deadline(dialog.agent, name), dialog, name
        for event, gives_up in self.waiting.items():
            yield gives_up, event, "wait"
        for chain, expires in self.interrupted.items():
            yield expires, chain.dialog, "suspended"

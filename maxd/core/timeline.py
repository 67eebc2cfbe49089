"""The latest things that happened, each with its cause. It is in memory only, and has nothing that anyone said."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from maxd.core.wakes import WakeRefused
from maxd.focus.causes import ConsentQuestion, Delegation, Wake
from maxd.focus.claims import Claim, Dialog
from maxd.focus.events import ControlInvoked, Ended, Event, FloorReturned, FocusChanged, Granted, Left
from maxd.focus.state import FocusState
from maxd.focus.terms import DEVICE, Mixing, Reason

LENGTH = 100


class Happening(NamedTuple):
    """Every field is a term of maxd's or a name from the policy, so no agent can put words here."""

    what: str
    agent: str
    kind: str | None = None
    cause: str | None = None
    other: str | None = None
    """The second agent that it concerns."""
    detail: str | None = None


class Timeline:
    def __init__(self, state: FocusState) -> None:
        self._state, self._muted = state, state.muted
        self.revision = 0
        self.entries: list[tuple[int, float, Happening]] = []
        """Each with its number, and its time in seconds since 1970."""

    def follow(self, events: Sequence[Event]) -> None:
        if self._muted != self._state.muted:
            self._muted = self._state.muted
            self._add(Happening("muted" if self._muted else "unmuted", DEVICE))
        for happening in filter(None, map(self._happening, events)):
            self._add(happening)

    def clear(self) -> None:
        self.entries.clear()
        self.revision += 1

    def _add(self, happening: Happening) -> None:
        self.revision += 1
        self.entries.append((self.revision, time.time(), happening))
        if len(self.entries) > LENGTH:  # the busiest agent gives way, so that it cannot push out what others did
            ((busiest, _),) = Counter(each.agent for *_, each in self.entries).most_common(1)
            self.entries.remove(next(entry for entry in self.entries if entry[2].agent == busiest))

    def _happening(self, event: Event) -> Happening | None:
        match event:
            case Granted(Dialog() as dialog, host=host):
                return _dialog_began(dialog, host)
            case Granted(claim):
                return Happening("began", claim.agent, claim.kind)
            case Ended(claim, reason, detail):
                winner = self._in_front_of(claim) if reason in (Reason.BARGE_IN, Reason.REPLACED) else None
                deadline = detail if reason is Reason.DEADLINE else None
                return Happening("ended", claim.agent, claim.kind, reason, winner, deadline)
            case FocusChanged(claim, standing) if standing.mixing is not Mixing.UNRESTRICTED and not claim.held:
                return Happening("gave_way", claim.agent, claim.kind, standing.mixing, self._in_front_of(claim))
            case ControlInvoked(claim, control):
                return Happening("controlled", claim.agent, claim.kind, control)
            case FloorReturned(claim, outcome) if outcome.outcome is not Reason.FINISHED:
                if outcome.outcome is Reason.NO_CANDIDATE and claim.has_spoken:  # it only looked for a second answer
                    return None
                receiver = outcome.agent if outcome.agent in self._state.rules.actors else None
                return Happening("not_handed_over", claim.agent, cause=outcome.outcome, other=receiver)
            case WakeRefused(agent):
                return Happening("wake_refused", agent, cause=self._why_refused(agent))
            case Left(agent) if agent != DEVICE:
                return Happening("left", agent)
        return None

    def _in_front_of(self, claim: Claim) -> str | None:
        return front.agent if (front := self._state.front) and front is not claim else None

    def _why_refused(self, agent: str) -> str:
        state = self._state
        causes = {
            Reason.SETUP: state.setup,
            Reason.UNAVAILABLE: agent not in state.reachable(),
            Reason.MUTED: state.muted,
            Reason.MICROPHONE_LOST: state.microphone_problem,
        }
        return next((cause for cause, holds in causes.items() if holds), "busy")


def _dialog_began(dialog: Dialog, host: str) -> Happening:
    cause = dialog.cause.kind if dialog.cause else Delegation.kind if host else "own"
    began = Happening("began", dialog.agent, dialog.kind, cause, host or None)
    match dialog.cause:
        case Wake(word=word):
            return began._replace(detail=word)
        case ConsentQuestion(receiver=receiver):
            return began._replace(other=receiver)
    return began

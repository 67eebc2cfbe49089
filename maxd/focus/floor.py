"""The part of the state machine that moves the floor between agents, and lets events wait for it.

A host `suspend`s its turn, `lend`s the floor to one agent after another, and `resume`s. A suspended turn with nobody
above it is under the thinking deadline, so the floor comes free even if whoever drives the hand-over never does.
"""

import contextlib
from collections.abc import Mapping

from maxd.errors import Denied, InvalidArgument, LimitExceeded, NotAuthorized, WrongState
from maxd.focus.claims import Claim, Dialog, Suspension
from maxd.focus.events import DialogStarted, FloorReturned
from maxd.focus.machine import Machine
from maxd.focus.terms import DEVICE, LEVELS, DialogState, Priority, Reason

MAX_DEPTH = 4
MAX_WAITING = 8  # events, an agent


class Floor(Machine):
    def transfer(self, claim: Claim, agent: str) -> None:
        """The new turn takes the old one's place, also in a chain."""
        chain = self.board.chain_of(claim)
        self._check_target(agent)
        chain.tried.add(claim.agent)
        dialog = self._new_dialog(agent, cause={"kind": "transfer"}, handed_over=True)
        chain.dialogs.insert(-1, dialog)
        self._pop(chain, Reason.TRANSFERRED)
        self._start(dialog, "the floor was transferred to it", chime=chain.by_user)

    def suspend(self, claim: Claim) -> Suspension:
        dialog = self.move(claim, DialogState.THINKING)
        dialog.suspension, dialog.since, dialog.flowing = Suspension(dialog), self.now, False
        return dialog.suspension

    def lend(self, suspension: Suspension, agent: str) -> Dialog:
        """The agent is told by `introduce`. It accepts by leaving the state `started`.

        It has the host's offer, since the request is what the user said at the host's listen.
        """
        self.check_delegate(suspension, agent)
        dialog = self._new_dialog(agent, handed_over=True, offer=dict(suspension.host.offer))
        return self._push(suspension, dialog, "the floor was lent to it")

    def lend_for_consent(self, suspension: Suspension, agent: str, cause: Mapping[str, object]) -> Dialog:
        """Whoever asks the user may be in the chain already, and may exceed its depth."""
        self._check_in_transit(suspension)
        self._check_reachable(agent)
        dialog = self._new_dialog(agent, cause=cause, handed_over=True, asks_consent=True)
        return self._push(suspension, dialog, "it asks for the user's consent")

    def introduce(self, dialog: Dialog, cause: Mapping[str, object]) -> None:
        dialog.cause = cause
        self._events.append(DialogStarted(dialog, cause))

    def resume(self, suspension: Suspension, outcome: Mapping[str, object] | None) -> None:
        """Without an `outcome`, the host did not ask to be suspended, and is not told."""
        self._check_in_transit(suspension)
        suspension.host.suspension, suspension.host.since = None, self.now
        if outcome:
            self._events.append(FloorReturned(suspension.host, outcome))

    def give_back(self, claim: Claim, reason: Reason, result: str | None = None) -> None:
        chain = self.board.chain_of(claim)
        if len(chain.dialogs) == 1:
            raise WrongState("nobody lent this dialog the floor")
        chain.dialog.result, chain.dialog.accepted = result, reason is not Reason.DECLINED
        self.end(claim, reason)

    def answer_consent(self, granted: bool, claim: Claim | None) -> None:
        """From the agent that asked, by its `claim`, or from the device's button."""
        dialog = self.board.dialog
        if not (dialog and dialog.asks_consent and claim in (dialog, None)):
            raise WrongState("the user is not being asked for consent")
        if granted and claim and dialog.cause and dialog.cause["button"]:
            raise NotAuthorized("the policy wants the device's button for this")
        if granted and not claim and not dialog.awaits_answer:  # until then, a press is meant to cut the speech off
            raise WrongState("the question has not been put yet")
        dialog.consent = granted
        self.end(dialog)

    def take_back(self, claim: Claim) -> None:
        chain = self.board.chain
        if not (chain and isinstance(claim, Dialog) and claim.suspension):
            raise WrongState("this dialog has not lent the floor")
        while chain.dialog is not claim:
            self._pop(chain, Reason.TAKEN_BACK)
        self.resume(claim.suspension, {"outcome": Reason.TAKEN_BACK})

    def check_delegate(self, suspension: Suspension, agent: str) -> None:
        self._check_in_transit(suspension)
        if self.board.chain and len(self.board.chain.dialogs) >= MAX_DEPTH:
            raise Denied(f"a chain of hand-overs is at most {MAX_DEPTH} agents long")
        self._check_target(agent)

    def _check_target(self, agent: str) -> None:
        self._check_reachable(agent)
        if agent in self.board.tried():
            raise Denied(f"{agent} has had this request already")

    def _check_in_transit(self, suspension: Suspension) -> None:
        if suspension.over or self.board.dialog is not suspension.host:
            raise WrongState("the hand-over is over")

    def _push(self, suspension: Suspension, dialog: Dialog, why: str) -> Dialog:
        assert self.board.chain
        suspension.returned = None
        self.board.chain.dialogs.append(dialog)
        self._start(dialog, why, chime=False)
        return dialog

    # Events

    def post_event(self, agent: str, level: int, patience: float) -> Dialog:
        if not LEVELS.start <= level < LEVELS.stop or patience <= 0:
            raise InvalidArgument("an event has a level from 1 to 9, and waits for more than 0 seconds")
        if agent == DEVICE or level > self.board.rules.actors[agent].max_level:
            raise NotAuthorized(f"the policy's max_level for {agent} is below {level}")
        if sum(dialog.agent == agent for dialog in self.board.waiting) >= MAX_WAITING:
            raise LimitExceeded(f"an agent may have {MAX_WAITING} events waiting")
        self._strikes.check(agent, self.now)
        dialog = self._new_dialog(agent, cause={"kind": "event", "level": level}, level=level)
        self.board.waiting[dialog] = self.now + patience
        return dialog

    def _settle(self) -> None:
        """An event above the dialog's level is a high-priority request, asked again after every change."""
        board = self.board
        for dialog in sorted(board.waiting, key=lambda dialog: -dialog.level):
            if not board.chain or dialog.level > board.chain.level:
                with contextlib.suppress(Denied):
                    self._open(dialog, Priority.HIGH, by_user=False)
                    del board.waiting[dialog]
        super()._settle()

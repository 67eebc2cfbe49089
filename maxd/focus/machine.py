"""Every change to the board; `floor.py` adds hand-overs and events.

Drive it in steps: `advance` to the present, give one command, then `drain` the events. A command that raises has
changed nothing. Commands only edit the list of claims; what follows from the list is settled in one place, `_settle`.
The loser of a change is always told before the winner.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any

from maxd.errors import Denied, InvalidArgument, LimitExceeded, NotAuthorized, WrongState
from maxd.focus import barge_in
from maxd.focus.claims import Activity, Chain, Claim, Dialog, Experience, Setup
from maxd.focus.events import AlertSilenced, ControlInvoked, DialogStarted, Ended, Event, FocusChanged, Granted
from maxd.focus.rules import Rules
from maxd.focus.state import FocusState
from maxd.focus.terms import (
    DAEMON_CONTROLS,
    DEVICE,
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
    Scheduling,
)

MAX_ACTIVITIES = MAX_STATICS = 32  # an agent
DEFAULT_VOLUME, VOLUME_STEP = 0.7, 0.1
FAILURES = {Reason.DEADLINE, Reason.MICROPHONE_LOST, Reason.DEREGISTERED, Reason.UNAVAILABLE}
OWN_REASONS = {Reason.FINISHED, Reason.DEREGISTERED, Reason.POLICY}  # a host's delegates do not share these
RANK = {type: rank for rank, type in enumerate(ActivityType)}

Timer = tuple[float, Callable[[], None]]
WHEN = itemgetter(0)


class Machine:
    def __init__(self, rules: Rules, now: float, volume: float = DEFAULT_VOLUME, muted: bool = False) -> None:
        self.board = FocusState(rules, volume, muted)
        self.now = self._recovering_since = now
        self._ids = (n % (2**32 - 1) + 1 for n in itertools.count())
        self._strikes = barge_in.Strikes()
        self._events: list[Event] = []
        self._next: Timer | None = None

    # Steps

    @property
    def next_deadline(self) -> float:
        return self._next_timer()[0]

    def advance(self, now: float) -> None:
        while (timer := self._next_timer())[0] <= now:
            when, expire = timer
            self.now = max(self.now, when)
            expire()
            self._settle()
        self.now = now

    def drain(self) -> list[Event]:
        self._settle()
        events, self._events = self._events, []
        # The sort is stable: whoever gains the front hears of it last.
        return sorted(events, key=_tells_winner) if len(events) > 1 else events

    def _settle(self) -> None:
        board = self.board
        in_call = isinstance(front := board.front, Activity) and front.type is ActivityType.COMMUNICATION
        for activity, standing in board.standings():
            if standing != activity.standing:
                activity.standing = standing
                self._events.append(FocusChanged(activity, standing))
            activity.unpaused.run(not board.paused(activity), self.now)
            silenced = in_call and activity.type is ActivityType.ALERTS and standing.mixing is Mixing.PAUSE
            if silenced and not activity.cued:
                activity.cued = True
                self._events.append(AlertSilenced(activity))
        if board.chain:
            board.chain.spent.run(not board.chain.dialog.audible, self.now)
        self._next = None

    def _next_timer(self) -> Timer:
        if self._next is None:
            timers = self._device_timers()
            if first := min(self.board.deadlines(), key=WHEN, default=None):
                timers.insert(0, (first[0], partial(self._run_out, *first[1:])))
            self._next = min(timers, key=WHEN)
        return self._next

    def _device_timers(self) -> list[Timer]:
        board = self.board
        timers = [(self._recovering_since + board.rules.recovery if board.awaited else math.inf, board.awaited.clear)]
        if board.setup:
            timers.append(
                (board.setup.since + board.rules.actors[board.setup.actor].deadlines["setup"], self.exit_setup)
            )
        return timers

    def _run_out(self, claim: Claim, deadline: str) -> None:
        if deadline == "stop":
            self.end(claim, Reason.STOPPED, "it outlived its stop control")
        else:
            self._strike(claim)
            self.end(claim, Reason.DEADLINE, deadline)

    def _strike(self, claim: Claim) -> None:
        chain = self.board.chain
        if chain and claim in chain.dialogs and not chain.by_user and claim.stopped_at == math.inf:
            self._strikes.add(chain.dialogs[0].agent, self.now)

    def need(self, agent: str, permission: Permission) -> set[Permission]:
        if not self.board.allows(agent, permission):
            raise NotAuthorized(f"the policy does not allow {agent} {permission}")
        return {permission}

    def _check_setup(self, actor: str) -> None:
        if self.board.setup and self.board.setup.actor != actor:
            raise Denied("the device is being set up")

    # Agents

    def recover(self) -> None:
        """Pauses activities until every agent has asked again for what it held, lest music beat an alarm."""
        self.board.awaited = set(self.board.rules.actors) - {DEVICE}
        self._recovering_since = self.now

    def arrive(self, agent: str) -> None:
        self.board.present.add(agent)
        if (dialog := self.board.dialog) and dialog.launching and dialog.agent == agent:
            dialog.launching, dialog.since = False, self.now
            self._announce(dialog)

    def launch_failed(self, agent: str) -> None:
        if (dialog := self.board.dialog) and dialog.launching and dialog.agent == agent:
            self.end(dialog, Reason.UNAVAILABLE)

    def ready(self, agent: str) -> None:
        self.board.awaited.discard(agent)

    def leave(self, agent: str, reason: Reason = Reason.DEREGISTERED) -> None:
        self.board.present.discard(agent)
        self.end_all((claim for claim in self.board.all_claims if claim.agent == agent), reason)
        self.clear_statics(agent)

    def set_rules(self, rules: Rules) -> None:
        """Ends what relied on an agent or a permission that is gone, and nothing else."""
        board = self.board
        for agent in board.rules.actors.keys() - rules.actors.keys():
            self.leave(agent, Reason.POLICY)
            self.ready(agent)
        if board.setup and board.setup.actor not in rules.actors:
            self.exit_setup()
        board.rules = rules
        self.end_all((c for c in board.claims if not c.relies_on <= rules.actors[c.agent].permissions), Reason.POLICY)
        events = [*board.waiting, *(board.chain.dialogs[:1] if board.chain and board.chain.is_event else [])]
        too_high = (
            dialog
            for dialog in events
            if not dialog.handed_over and dialog.level > rules.actors[dialog.agent].max_level
        )
        self.end_all(too_high, Reason.POLICY)

    # Dialogs

    def request_dialog(self, agent: str, priority: Priority) -> Dialog:
        if agent == DEVICE:
            raise NotAuthorized("the device may own activities, but no dialog")
        relies_on = self.need(agent, Permission.HIGH_PRIORITY) if priority is Priority.HIGH else set()
        self._strikes.check(agent, self.now)
        dialog = self._new_dialog(agent, relies_on=relies_on, level=PRIORITY_LEVELS[priority])
        return self._open(dialog, priority, by_user=False)

    def wake(self, agent: str, cause: Mapping[str, object], *, reported: bool = False) -> Dialog:
        """The user asks for `agent`. If the agent `reported` that itself, it needs to be trusted."""
        relies_on = self.need(agent, Permission.OWN_WAKE_ENGINE) if reported else set()
        self._check_reachable(agent)
        self._check_unmuted()
        return self._open(self._new_dialog(agent, relies_on=relies_on, cause=cause), Priority.NORMAL, by_user=True)

    def _check_reachable(self, agent: str) -> None:
        if agent == DEVICE or agent not in self.board.rules.actors:
            raise InvalidArgument(f"the policy has no agent {agent[:40]!r}")
        if agent not in self.board.reachable():
            raise Denied(f"{agent} is not running")
        self._check_setup(agent)

    def _new_dialog(self, agent: str, **fields: Any) -> Dialog:
        launching = agent not in self.board.present and agent in self.board.startable
        return Dialog(id=next(self._ids), agent=agent, since=self.now, launching=launching, **fields)

    def _open(self, dialog: Dialog, priority: Priority, *, by_user: bool) -> Dialog:
        self._check_setup(dialog.agent)
        old = self.board.chain
        why = barge_in.judge(old, dialog, priority, by_user, self.board.rules)
        if old:
            self.end(old.dialogs[0], Reason.BARGE_IN)
        is_event = dialog in self.board.waiting
        self.board.chain = Chain([dialog], by_user, dialog.level, is_event, withholds_stop=old is not None)
        self._start(dialog, why, chime=by_user)
        return dialog

    def _start(self, dialog: Dialog, why: str, *, chime: bool) -> None:
        dialog.since = self.now
        self._events.append(Granted(dialog, why, chime))
        self._announce(dialog)

    def _announce(self, dialog: Dialog) -> None:
        if dialog.cause is not None and not dialog.launching:
            self._events.append(DialogStarted(dialog, dialog.cause))

    def _check_unmuted(self) -> None:
        if self.board.muted:
            raise Denied("the microphone is muted")

    def listen(self, claim: Claim) -> list[Control]:
        chain = self.board.chain_of(claim)
        relies_on = set() if chain.by_user else self.need(claim.agent, Permission.UNPROMPTED_LISTENING)
        self._check_unmuted()
        claim.relies_on |= relies_on
        dialog = self.move(claim, DialogState.LISTENING)
        if not dialog.asks_consent:
            chain.tried.clear()
        dialog.offer = self.board.holders()
        if chain.withholds_stop:
            dialog.offer.pop(Control.STOP, None)
            chain.withholds_stop = False
        return list(dialog.offer)

    def move(self, claim: Claim, state: DialogState) -> Dialog:
        dialog = self.board.chain_of(claim).dialog
        dialog.controls = frozenset()
        dialog.accepted = True
        dialog.has_spoken |= state is DialogState.SPEAKING
        if state is not dialog.state:
            dialog.state, dialog.since = state, self.now
        return dialog

    def set_flowing(self, flowing: bool) -> None:
        """Says whether the speaker is playing audio of the turn that has the floor."""
        if dialog := self.board.dialog:
            if dialog.audible:
                dialog.since = self.now
            dialog.flowing = flowing and not dialog.suspension

    # Activities

    def request_activity(self, agent: str, type: ActivityType, mixability: Mixability) -> Activity:
        board = self.board
        relies_on = self.need(agent, Permission.COMMUNICATION) if type is ActivityType.COMMUNICATION else set()
        self._check_setup(agent)
        replaces = board.rules.activities[type].scheduling is Scheduling.REPLACE
        replaced = [other for other in board.activities if replaces and other.type is type]
        if sum(other.agent == agent and other not in replaced for other in board.activities) >= MAX_ACTIVITIES:
            raise LimitExceeded(f"an agent may hold {MAX_ACTIVITIES} activities")
        self.end_all(replaced, Reason.REPLACED)
        activity = Activity(id=next(self._ids), agent=agent, type=type, mixability=mixability, relies_on=relies_on)
        board.activities = sorted([activity, *board.activities], key=lambda other: RANK[other.type])
        activity.standing = dict(board.standings())[activity]  # its owner learns this from the reply
        self._events.append(Granted(activity, "it replaces an earlier one" if replaced else "activities are granted"))
        return activity

    # Any claim

    def end(self, claim: Claim, reason: Reason = Reason.FINISHED, detail: str = "") -> None:
        """Ends a live claim. A turn takes the turns above it along."""
        chain = self.board.chain
        if isinstance(claim, Activity):
            self.board.activities.remove(claim)
            self._events.append(Ended(claim, reason, detail))
        elif isinstance(claim, Dialog) and claim in self.board.waiting:
            del self.board.waiting[claim]
            self._events.append(Ended(claim, reason, detail))
        elif chain and claim in chain.dialogs:
            while chain.dialog is not claim:
                self._pop(chain, Reason.TAKEN_BACK if reason in OWN_REASONS else reason)
            self._pop(chain, reason, detail)
            if reason is Reason.STOPPED or claim.stopped_at < math.inf:  # the user wants all of it to stop
                while chain.dialogs:
                    self._pop(chain, Reason.STOPPED)

    def _pop(self, chain: Chain, reason: Reason, detail: str = "") -> None:
        dialog = chain.dialogs.pop()
        dialog.suspension = None
        if not chain.dialogs:
            self.board.chain = None
        elif suspension := chain.dialog.suspension:
            suspension.returned, chain.dialog.since = (dialog, reason), self.now
            if not dialog.accepted and not dialog.asks_consent:
                chain.tried.add(dialog.agent)
        lets_user_down = chain.by_user and not chain.dialogs and reason in FAILURES
        self._events.append(Ended(dialog, reason, detail, lets_user_down))

    def end_all(self, claims: Iterable[Claim], reason: Reason) -> None:
        for claim in list(claims):
            self.end(claim, reason)

    def set_held(self, claim: Claim, held: bool) -> None:
        claim.held = held

    # Controls

    def set_controls(self, claim: Claim, controls: Iterable[Control]) -> None:
        wanted = frozenset(controls)
        if served := wanted.intersection(DAEMON_CONTROLS):
            raise InvalidArgument(f"the daemon serves {min(served)} itself")
        if isinstance(claim, Dialog) and claim.state is not DialogState.SPEAKING:
            raise WrongState("a dialog has controls only while it speaks")
        claim.controls = wanted

    def invoke_offered(self, claim: Claim, control: Control, value: float | None, then: str | None) -> bool:
        """An agent invokes what it was offered. There is no fallback: the user meant what they could hear then."""
        dialog = self.board.chain_of(claim).dialog
        _check_value(control, value)
        if then == "speak":  # first, so that muting does not cut off the agent that the user asked to mute
            self.move(dialog, DialogState.SPEAKING)
        elif then == "end":
            self.end(dialog)
        if control not in dialog.offer:
            return False
        holder = dialog.offer[control]
        if holder and not (holder in self.board.claims and control in holder.controls):
            return False
        self._run(holder, control, value)
        return True

    def invoke(self, control: Control, value: float | None = None) -> bool:
        """The device invokes a control's holder."""
        _check_value(control, value)
        holders = self.board.holders()
        if control in holders:
            self._run(holders[control], control, value)
        return control in holders

    def stop(self) -> None:
        """The stop button."""
        for claim in self.board.control_order()[:1]:
            self._strike(claim)
            if Control.STOP in claim.controls:
                self._run(claim, Control.STOP, None)
            else:
                self.end(claim, Reason.STOPPED)

    def _run(self, holder: Claim | None, control: Control, value: float | None) -> None:
        if holder:
            if control is Control.STOP:
                holder.stopped_at = min(holder.stopped_at, self.now)
            self._events.append(ControlInvoked(holder, control, value))
        elif control is Control.MUTE_MICROPHONE:
            self.set_muted(True)
        elif control is Control.SET_VOLUME and value is not None:
            self.set_volume(value)
        else:
            step = VOLUME_STEP if control is Control.VOLUME_UP else -VOLUME_STEP
            self.set_volume(min(1.0, max(0.0, round(self.board.volume + step, 6))))

    # Experiences

    def set_experience(self, claim: Claim, name: str) -> None:
        if not isinstance(claim, Activity):
            raise WrongState("a dialog's experience is named after its state")
        claim.experience = name

    def add_static(self, agent: str, name: str, priority: int) -> None:
        if sum(static.agent == agent and static.name != name for static in self.board.statics) >= MAX_STATICS:
            raise LimitExceeded(f"an agent may show {MAX_STATICS} static experiences")
        self.remove_static(agent, name)
        self.board.statics[Experience(agent, name)] = priority

    def remove_static(self, agent: str, name: str) -> None:
        self.board.statics.pop(Experience(agent, name), None)

    def clear_statics(self, agent: str) -> None:
        self.board.statics = {static: rank for static, rank in self.board.statics.items() if static.agent != agent}

    # The whole device

    def set_volume(self, volume: float) -> None:
        _check_value(Control.SET_VOLUME, volume)
        self.board.volume = volume

    def set_muted(self, muted: bool) -> None:
        if muted:
            self.stop_listening(Reason.MUTED)
        self.board.muted = muted

    def stop_listening(self, reason: Reason) -> None:
        if (chain := self.board.chain) and chain.dialog.state is DialogState.LISTENING:
            self.end(chain.dialogs[0], reason)

    def stop_alerts(self) -> None:
        self.end_all((a for a in self.board.activities if a.type is ActivityType.ALERTS), Reason.STOPPED)

    def enter_setup(self, actor: str) -> None:
        if actor not in self.board.rules.actors:
            raise InvalidArgument(f"the policy has no agent {actor[:40]!r}")
        self.end_all([*self.board.waiting, *reversed(self.board.claims)], Reason.SETUP)
        self.board.setup = Setup(actor, self.now)

    def exit_setup(self) -> None:
        self.board.setup = None


def _check_value(control: Control, value: float | None) -> None:
    if control is Control.SET_VOLUME and (value is None or not 0 <= value <= 1):
        raise InvalidArgument("the volume is a value from 0 to 1")


def _tells_winner(event: Event) -> bool:
    if isinstance(event, FocusChanged):
        return event.standing.focus is Focus.FOREGROUND
    return isinstance(event, DialogStarted)

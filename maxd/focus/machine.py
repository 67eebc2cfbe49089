"""Every change to the focus state.

The machine is driven in steps: `advance` to the present, give one command, then `drain` the events. A command that
raises has changed nothing. Commands only edit the list of claims, and what follows from that list is settled in one
place, `_settle`. The judgements that commands need are pure functions of the state, each in a file of its own:

    announcements.py   whose turn is it to announce something?
    barge_in.py        may a new dialog take the floor from the one in progress?
    interruptions.py   does that one come back afterwards?
    listening.py       may a dialog have the microphone?
    mixing.py          does an activity play, duck or pause?
    strikes.py         has an agent worn the user down?
    silence.py         has a claim been silent for too long to count?

A dialog moves like this, and any state can end:

    (waiting) -> started -> listening <-> thinking <-> speaking
                                             |  ^
                                     suspend v  | resume
                                           suspended: `lend` puts another agent's dialog on top

A suspended dialog with nobody above it is under the thinking deadline, so the floor comes free even if whoever drives
the hand-over never goes on. The loser of a change is always told before the winner.
"""

import contextlib
import itertools
import math
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from operator import itemgetter
from typing import Any

from maxd.errors import Denied, InvalidArgument, LimitExceeded, NotAuthorized, WrongState
from maxd.focus import announcements, barge_in, interruptions, listening, mixing
from maxd.focus.causes import Cause, ConsentQuestion, PostedEvent, Reported, Transfer
from maxd.focus.claims import Activity, Chain, Claim, Dialog, Experience, Outcome, Setup, Suspension
from maxd.focus.controls import Control
from maxd.focus.events import (
    AlertSilenced,
    ControlInvoked,
    DialogStarted,
    Ended,
    Event,
    FloorReturned,
    FocusChanged,
    Granted,
    LaunchWanted,
    Left,
    ListensAgain,
    Resumed,
    Suspended,
)
from maxd.focus.rules import Rules
from maxd.focus.silence import SilenceAccounts
from maxd.focus.state import FocusState, Presence
from maxd.focus.strikes import Strikes
from maxd.focus.terms import (
    DEVICE,
    LEVELS,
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
    Scheduling,
)

MAX_ACTIVITIES = MAX_STATICS = 32  # an agent
MAX_WAITING = 8  # events, an agent
MAX_DEPTH = 4  # of a chain
DEFAULT_VOLUME = 0.7
JUST_WOKEN = 30.0  # seconds
LONGEST_BRIEF = 10.0  # seconds, not counting pauses, after which a brief activity becomes an ordinary one
FAILURES = {Reason.DEADLINE, Reason.MICROPHONE_LOST, Reason.DEREGISTERED, Reason.UNAVAILABLE}
OWN_REASONS = {Reason.FINISHED, Reason.DEREGISTERED, Reason.POLICY}  # a host's delegates do not share these


class Machine:
    def __init__(
        self, rules: Rules, presence: Presence, now: float, volume: float = DEFAULT_VOLUME, muted: bool = False
    ) -> None:
        self.state = FocusState(rules, presence, volume, muted)
        self.now = self._recovering_since = now
        self._ids = (n % (2**32 - 1) + 1 for n in itertools.count())
        self._silence = SilenceAccounts()
        self._strikes = Strikes(10, 60, "10 of this agent's dialogs ran out or were stopped within a minute")
        self._nagging = Strikes(3, 3600, "the user has not agreed to 3 questions that this agent raised by itself")
        self._events: list[Event] = []

    # Steps

    @property
    def next_deadline(self) -> float:
        return min(when for when, _ in self._timers())

    def advance(self, now: float) -> None:
        while (timer := min(self._timers(), key=itemgetter(0)))[0] <= now:
            when, expire = timer
            self._pass_time(max(self.now, when))
            expire()
            self._settle()
        self._pass_time(now)

    def drain(self) -> list[Event]:
        self._settle()
        events, self._events = self._events, []
        return sorted(events, key=_tells_winner)  # the sort is stable: whoever gains the front hears of it last

    def _pass_time(self, now: float) -> None:
        self.now = now
        self._silence.count(now)
        self._note_answer()

    def _settle(self) -> None:
        state = self.state
        if chain := interruptions.due_to_resume(state):
            self._resume_conversation(chain)
        for claim in state.claims:
            claim.silent_too_long = self._silence.is_silent_too_long(state, claim)
        if (chain := state.chain) and chain.dialog.asks_consent and not chain.just_woken and state.ringing:
            self.end(chain.dialog, Reason.BARGE_IN, "the question would keep an alert from ringing")
        self._admit_events()
        self._replace_by_heard()
        self._settle_standings()
        self._silence.follow(state)
        self._note_answer()
        if state.chain:
            state.chain.spent.run(not state.chain.dialog.audible, self.now)

    def _settle_standings(self) -> None:
        state = self.state
        in_call = state.front is not None and state.front.kind == ActivityType.COMMUNICATION
        for activity, standing in mixing.standings(state):
            if standing != activity.standing:
                activity.standing = standing
                self._events.append(FocusChanged(activity, standing))
            activity.unpaused.run(not state.paused(activity), self.now)
            silenced = in_call and activity.type is ActivityType.ALERTS and standing.mixing is Mixing.PAUSE
            if silenced and not activity.cued:
                activity.cued = True
                self._events.append(AlertSilenced(activity))

    def _note_answer(self) -> None:
        if (chain := self.state.chain) and self.state.answering:
            chain.prompted_at, chain.listening_since, chain.dialog.was_heard = self.now, {}, True
            chain.answered = True
            if chain.dialog.audible:
                chain.dialog.since = self.now

    def _timers(self) -> Iterator[tuple[float, Callable[[], object]]]:
        state = self.state
        for when, claim, name in state.deadlines():
            yield when, partial(self._run_out, claim, name)
        if state.chain and state.chain.just_woken:
            yield state.chain.opened_at + JUST_WOKEN, partial(setattr, state.chain, "just_woken", False)
        for activity in state.activities:
            if activity.mixability is Mixability.BRIEF:
                yield activity.unpaused.reaches(LONGEST_BRIEF), partial(self._outlast_brief, activity)
        if state.awaited:
            yield self._recovering_since + state.rules.recovery, state.awaited.clear
        if state.setup:
            yield state.setup.since + state.deadline(state.setup.actor, "setup"), self.exit_setup
        yield self._silence.next_used_up, self._settle

    def _run_out(self, claim: Claim, deadline: str) -> None:
        if deadline == "stop":
            self.end(claim, Reason.STOPPED, "it outlived its stop control")
        else:
            self._strike(claim)
            self.end(claim, Reason.DEADLINE, deadline)

    def _strike(self, claim: Claim) -> None:
        chain = self.state.chain
        if chain and claim in chain.dialogs and not chain.by_user and not claim.stopped:
            self._strikes.add(chain.first_agent, self.now)

    # Agents

    def recover(self) -> None:
        """Pauses activities until every agent has asked again for what it held, lest music beat an alarm."""
        self.state.awaited = set(self.state.rules.actors) - {DEVICE}
        self._recovering_since = self.now

    def arrived(self, agent: str) -> None:
        if (dialog := self.state.dialog) and dialog.launching and dialog.agent == agent:
            dialog.launching, dialog.since = False, self.now
            self._announce(dialog)

    def launch_failed(self, agent: str) -> None:
        if (dialog := self.state.dialog) and dialog.launching and dialog.agent == agent:
            self.end(dialog, Reason.UNAVAILABLE)

    def ready(self, agent: str) -> None:
        self.state.awaited.discard(agent)

    def left(self, agent: str, reason: Reason = Reason.DEREGISTERED) -> None:
        self.end_all((claim for claim in self.state.all_claims if claim.agent == agent), reason)
        self.clear_statics(agent)
        self._events.append(Left(agent))

    def set_rules(self, rules: Rules) -> None:
        """Ends what relied on an agent or a permission that is gone, and nothing else."""
        state = self.state
        for agent in state.rules.actors.keys() - rules.actors.keys():
            self.left(agent, Reason.POLICY)
            self.ready(agent)
        if state.setup and state.setup.actor not in rules.actors:
            self.exit_setup()
        state.rules = rules
        unauthorised = (c for c in state.all_claims if not c.relies_on <= rules.actors[c.agent].permissions)
        self.end_all(unauthorised, Reason.POLICY)
        events = [d for d in state.all_claims if isinstance(d, Dialog) and isinstance(d.cause, PostedEvent)]
        self.end_all((event for event in events if event.level > rules.actors[event.agent].max_level), Reason.POLICY)

    # Opening a dialog

    def request_dialog(self, agent: str, priority: Priority) -> Dialog:
        if agent == DEVICE:
            raise NotAuthorized("the device may own activities, but no dialog")
        relies_on = self.state.need(agent, Permission.HIGH_PRIORITY) if priority is Priority.HIGH else set()
        self._strikes.check(agent, self.now)
        dialog = self._new_dialog(agent, relies_on=relies_on, level=PRIORITY_LEVELS[priority])
        return self._open(dialog, priority, by_user=False)

    def wake(self, agent: str, cause: Cause) -> Dialog:
        """The user asks for `agent`. If the agent reports that itself, it needs to be trusted."""
        relies_on = self.state.need(agent, Permission.OWN_WAKE_ENGINE) if isinstance(cause, Reported) else set()
        listening.check_microphone(self.state)
        self.state.check_reachable(agent)
        return self._open(self._new_dialog(agent, relies_on=relies_on, cause=cause), Priority.NORMAL, by_user=True)

    def post_event(self, agent: str, level: int, patience: float) -> Dialog:
        """A dialog that waits for the floor."""
        state = self.state
        if level not in LEVELS or patience <= 0:
            raise InvalidArgument("an event has a level from 1 to 9, and waits for more than 0 seconds")
        if agent == DEVICE or level > state.rules.actors[agent].max_level:
            raise NotAuthorized(f"the policy's max_level for {agent} is below {level}")
        if sum(dialog.agent == agent for dialog in state.waiting) >= MAX_WAITING:
            raise LimitExceeded(f"an agent may have {MAX_WAITING} events waiting")
        self._strikes.check(agent, self.now)
        dialog = self._new_dialog(agent, cause=PostedEvent(level), level=level)
        state.waiting[dialog] = self.now + patience
        return dialog

    def _admit_events(self) -> None:
        """An event above the chain's level is a high-priority request, which is made again after every change."""
        state = self.state
        for event in sorted(state.waiting, key=lambda event: -event.level):
            if announcements.come_before(state, event):
                continue
            if not state.chain or event.level > state.chain.level or barge_in.is_hogged(state):
                with contextlib.suppress(Denied):
                    self._open(event, Priority.HIGH, by_user=False)
                    del state.waiting[event]

    def _new_dialog(self, agent: str, **fields: Any) -> Dialog:
        launching = self.state.needs_launch(agent)
        return Dialog(
            id=next(self._ids), agent=agent, since=self.now, granted_at=self.now, launching=launching, **fields
        )

    def _open(self, dialog: Dialog, priority: Priority, *, by_user: bool) -> Dialog:
        state = self.state
        state.check_setup(dialog.agent)
        why, withholds_stop = barge_in.judge(state, dialog, priority, by_user), barge_in.uses_up_stop(state, by_user)
        ordinary = not by_user and dialog.level <= PRIORITY_LEVELS[Priority.NORMAL]
        if state.chain and ordinary and self._silence.has_used_up(dialog.agent):
            raise Denied("this agent has been silent for too long to interrupt a dialog")
        if state.chain and interruptions.can_resume(state.chain, dialog, by_user):
            self._interrupt(state.chain)
        elif state.chain:
            self.end(state.chain.dialogs[0], Reason.BARGE_IN)
        state.chain = Chain(
            [dialog],
            first_agent=dialog.agent,
            opened_at=self.now,
            by_user=by_user,
            just_woken=by_user,
            level=dialog.level,
            is_event=dialog in state.waiting,
            withholds_stop=withholds_stop,
            prompted_at=self.now,
        )
        self._start(dialog, why, chime=by_user)
        return dialog

    def _start(self, dialog: Dialog, why: str, *, chime: bool, host: str = "") -> None:
        by_user = bool(self.state.chain and self.state.chain.by_user)
        superseded = (old for old in self.state.interrupted if interruptions.is_superseded(old, dialog, by_user))
        self._give_up(superseded, Reason.BARGE_IN)
        dialog.since = self.now
        dialog.silent_too_long = self._silence.is_silent_too_long(self.state, dialog)
        self._events.append(Granted(dialog, why, chime, host))
        if dialog.launching:
            self._events.append(LaunchWanted(dialog.agent, by=host))
        self._announce(dialog)

    def _announce(self, dialog: Dialog) -> None:
        if dialog.cause is not None and not dialog.launching:
            self._events.append(DialogStarted(dialog, dialog.cause))

    # Interruptions

    def set_resumable(self, claim: Claim, after: Iterable[Interruption]) -> None:
        self.state.chain_of(claim).dialog.resumes_after = frozenset(after)

    def dismiss(self, claim: Claim) -> None:
        """The user has said that they are done, so no question that is still open is put to them again."""
        chain = self.state.chain_of(claim)
        self._give_up(self.state.interrupted, Reason.STOPPED)
        if any(Interruption.WAKE in host.resumes_after for host in chain.dialogs[:-1]):
            self.end(claim, Reason.STOPPED)

    def _interrupt(self, chain: Chain) -> None:
        """On its return it must be heard before it listens, and then there is a chime."""
        state, dialog = self.state, chain.dialog
        state.chain, state.interrupted[chain] = None, self.now + state.deadline(dialog.agent, "suspended")
        chain.just_woken, chain.prompted_at, chain.listening_since = False, -math.inf, {}
        chain.spent.run(True, self.now)  # or an agent could keep it for hours, by interrupting itself
        dialog.sounding = dialog.has_spoken = False
        if dialog.state is not DialogState.SPEAKING:
            dialog.state = DialogState.THINKING
        self._events.append(Suspended(dialog))
        self._give_up(list(state.interrupted)[: -interruptions.MAX_INTERRUPTED], Reason.BARGE_IN)

    def _resume_conversation(self, chain: Chain) -> None:
        del self.state.interrupted[chain]
        self.state.chain, chain.dialog.since = chain, self.now
        self._events.append(Resumed(chain.dialog))

    def _give_up(self, interrupted: Iterable[Chain], reason: Reason, detail: str = "") -> None:
        for chain in list(interrupted):
            del self.state.interrupted[chain]
            for dialog in reversed(chain.dialogs):
                dialog.suspension = None
                self._events.append(Ended(dialog, reason, detail))

    # Within a dialog

    def listen(self, claim: Claim) -> list[Control]:
        """Returns the controls on offer."""
        state = self.state
        chain = state.chain_of(claim)
        prompted = listening.is_prompted(state, chain, self.now)
        trusted = state.allows(claim.agent, Permission.UNPROMPTED_LISTENING)
        if chain.by_user and not prompted and not trusted:
            raise Denied("the user has had no reason to speak for too long: say something first")
        relies_on = set() if prompted else state.need(claim.agent, Permission.UNPROMPTED_LISTENING)
        listening.check_microphone(state)
        claim.relies_on |= relies_on
        if not trusted and not chain.just_woken and chain.dialog.state is not DialogState.LISTENING:
            self._events.append(ListensAgain(claim))
        dialog = self.move(claim, DialogState.LISTENING)
        if not trusted:
            dialog.since = chain.listening_since.setdefault(dialog.agent, self.now)
        if not dialog.asks_consent:
            chain.tried.clear()
            for suspension in filter(None, (host.suspension for host in chain.dialogs)):
                suspension.user_spoke_since = True
        dialog.offer = state.holders()
        if chain.withholds_stop:
            dialog.offer.pop(Control.STOP, None)
            chain.withholds_stop = False
        return list(dialog.offer)

    def move(self, claim: Claim, to: DialogState) -> Dialog:
        dialog = self.state.chain_of(claim).dialog
        dialog.controls = frozenset()
        dialog.accepted = True
        dialog.has_spoken |= to is DialogState.SPEAKING
        if to is not dialog.state:
            dialog.state, dialog.since = to, self.now
        return dialog

    # Hand-overs

    def transfer(self, claim: Claim, agent: str) -> None:
        """The new dialog takes the old one's place in the chain."""
        chain = self.state.chain_of(claim)
        self._check_target(agent)
        chain.tried.add(claim.agent)
        dialog = self._new_dialog(agent, cause=Transfer(), handed_over=True)
        chain.dialogs.insert(-1, dialog)
        self._pop(chain, Reason.TRANSFERRED)
        host = chain.dialogs[-2].agent if len(chain.dialogs) > 1 else ""
        self._start(dialog, "the floor was transferred to it", chime=chain.by_user, host=host)

    def suspend(self, claim: Claim) -> Suspension:
        dialog = self.move(claim, DialogState.THINKING)
        dialog.suspension, dialog.since = Suspension(dialog), self.now
        return dialog.suspension

    def lend(self, suspension: Suspension, agent: str) -> Dialog:
        """The agent is told by `introduce`. It accepts by leaving the state `started`.

        It has the host's offer, since the request is what the user said at the host's listen.
        """
        self.check_delegate(suspension, agent)
        dialog = self._new_dialog(agent, handed_over=True, offer=dict(suspension.host.offer))
        return self._push(suspension, dialog, "the floor was lent to it")

    def introduce(self, dialog: Dialog, cause: Cause) -> None:
        dialog.cause = cause
        self._announce(dialog)

    def lend_for_consent(self, suspension: Suspension, agent: str, question: ConsentQuestion) -> Dialog:
        """Whoever asks the user may be in the chain already, and may exceed its depth."""
        chain = self._chain_in_transit(suspension)
        self.state.check_reachable(agent)
        if chain.question_ignored or (self.state.ringing and not chain.just_woken):
            raise Denied("the user cannot be asked now")
        if not chain.just_woken:
            self._nagging.check(chain.first_agent, self.now)
        dialog = self._new_dialog(agent, cause=question, handed_over=True)
        return self._push(suspension, dialog, "it asks for the user's consent")

    def answer_consent(self, granted: bool, claim: Claim | None, *, was_read: bool = False) -> None:
        """From the agent that asked, by its `claim`, from the device's button, or from a screen where it `was_read`."""
        dialog = self.state.dialog
        if not (dialog and isinstance(dialog.cause, ConsentQuestion) and claim in (dialog, None)):
            raise WrongState("the user is not being asked for consent")
        if granted and claim and dialog.cause.button:
            raise NotAuthorized("the policy wants the device's button for this")
        if granted and not (claim or was_read or dialog.awaits_answer):  # that press is meant to cut the speech off
            raise WrongState("the question has not been put yet")
        dialog.consent = granted
        self.end(dialog)

    def resume(self, suspension: Suspension, outcome: Outcome | None) -> None:
        """Without an `outcome`, the host did not ask to be suspended, and is not told."""
        self._chain_in_transit(suspension)
        suspension.host.suspension, suspension.host.since = None, self.now
        if outcome:
            self._events.append(FloorReturned(suspension.host, outcome))

    def give_back(self, claim: Claim, reason: Reason, result: str | None = None) -> None:
        chain = self.state.chain_of(claim)
        if len(chain.dialogs) == 1:
            raise WrongState("nobody lent this dialog the floor")
        chain.dialog.result, chain.dialog.accepted = result, reason is not Reason.DECLINED
        self.end(claim, reason)

    def take_back(self, claim: Claim) -> None:
        chain = self.state.chain
        if not (isinstance(claim, Dialog) and claim.suspension):
            raise WrongState("this dialog has not lent the floor")
        if not chain or claim not in chain.dialogs:  # it has been interrupted, so there is no floor to take
            self.end(claim)
            return
        while chain.dialog is not claim:
            self._pop(chain, Reason.TAKEN_BACK)
        self.resume(claim.suspension, Outcome(Reason.TAKEN_BACK))

    def check_delegate(self, suspension: Suspension, agent: str) -> None:
        if len(self._chain_in_transit(suspension).dialogs) >= MAX_DEPTH:
            raise Denied(f"a chain of hand-overs is at most {MAX_DEPTH} agents long")
        self._check_target(agent)

    def _check_target(self, agent: str) -> None:
        self.state.check_reachable(agent)
        if agent in self.state.tried():
            raise Denied(f"{agent} has had this request already")

    def _chain_in_transit(self, suspension: Suspension) -> Chain:
        if suspension.over or not self.state.chain or self.state.dialog is not suspension.host:
            raise WrongState("the hand-over is over")
        return self.state.chain

    def _push(self, suspension: Suspension, dialog: Dialog, why: str) -> Dialog:
        self._chain_in_transit(suspension).dialogs.append(dialog)
        suspension.returned = None
        self._start(dialog, why, chime=False, host=suspension.host.agent)
        return dialog

    def _pop(self, chain: Chain, reason: Reason, detail: str = "") -> None:
        dialog = chain.dialogs.pop()
        dialog.suspension = None
        chain.question_ignored |= dialog.asks_consent and dialog.consent is None
        if dialog.asks_consent and not dialog.consent and not chain.just_woken:
            self._nagging.add(chain.first_agent, self.now)
        if not chain.dialogs:
            self.state.chain = None
            if reason is not Reason.BARGE_IN and interruptions.came_to_nothing(chain):
                self._give_up(self.state.interrupted, Reason.BARGE_IN)
        elif suspension := chain.dialog.suspension:
            suspension.returned, chain.dialog.since = (dialog, reason), self.now
            if not dialog.accepted and not dialog.asks_consent:
                chain.tried.add(dialog.agent)
        lets_user_down = chain.by_user and not chain.dialogs and reason in FAILURES
        self._events.append(Ended(dialog, reason, detail, lets_user_down))

    # Activities

    def request_activity(
        self,
        agent: str,
        type: ActivityType,
        mixability: Mixability,
        announcement: bool = False,
        replace: bool = False,
        secret: bool = False,
    ) -> Activity:
        state = self.state
        if announcement := announcement or secret:
            announcements.check_allowed(state, agent, type, secret)
        if replace and type is not ActivityType.CONTENT:  # or any agent could end an alarm
            raise InvalidArgument("only content can ask to replace the earlier ones of its type")
        relies_on = state.need(agent, Permission.COMMUNICATION) if type is ActivityType.COMMUNICATION else set()
        state.check_setup(agent)
        activity = Activity(id=next(self._ids), agent=agent, type=type, mixability=mixability, relies_on=relies_on)
        activity.is_announcement, activity.always_replaces, activity.is_secret = announcement, replace, secret
        replaced, activity.replaces_once_heard = self._replaced_by(activity, state.activities)
        if sum(other.agent == agent and other not in replaced for other in state.activities) >= MAX_ACTIVITIES:
            raise LimitExceeded(f"an agent may hold {MAX_ACTIVITIES} activities")
        self.end_all(replaced, Reason.REPLACED)
        activity.silent_too_long = self._silence.is_silent_too_long(state, activity)
        state.activities = announcements.with_newcomer(state.activities, activity)
        activity.standing = dict(mixing.standings(state))[activity]  # its owner learns this from the reply
        self._events.append(Granted(activity, "it replaces an earlier one" if replaced else "activities are granted"))
        return activity

    def _replaced_by(self, activity: Activity, earlier: list[Activity]) -> tuple[list[Activity], bool]:
        """Those of `earlier` that it ends at once, and whether there are more, which it ends when it is heard."""
        state = self.state
        stacks = state.rules.activities[activity.type].scheduling is Scheduling.STACK and not activity.always_replaces
        if stacks or activity.is_announcement or activity.mixability is Mixability.BRIEF:
            return [], False
        rivals = [other for other in earlier if other.type is activity.type and not other.is_announcement]
        at_once = not state.owns_audio or state.has_authority(activity)
        replaced = [other for other in rivals if at_once or other.agent == activity.agent]
        return replaced, replaced != rivals

    def _outlast_brief(self, activity: Activity) -> None:
        activity.mixability, activities = Mixability.RESTRICTED, self.state.activities
        earlier = activities[activities.index(activity) + 1 :]
        replaced, activity.replaces_once_heard = self._replaced_by(activity, earlier)
        self.end_all(replaced, Reason.REPLACED)

    def _replace_by_heard(self) -> None:
        """An activity that never makes a sound ends nobody else's."""
        activities = self.state.activities
        while heard := next((each for each in activities if each.replaces_once_heard and each.sounding), None):
            heard.replaces_once_heard = False
            earlier = activities[activities.index(heard) + 1 :]
            self.end_all((a for a in earlier if a.type is heard.type and not a.is_announcement), Reason.REPLACED)

    def set_experience(self, claim: Claim, name: str) -> None:
        if not isinstance(claim, Activity):
            raise WrongState("a dialog's experience is named after its state")
        claim.experience = name

    # Any claim

    def end(self, claim: Claim, reason: Reason = Reason.FINISHED, detail: str = "") -> None:
        """Ends a live claim. A dialog takes the dialogs above it along."""
        chain = self.state.chain
        if isinstance(claim, Activity):
            self.state.activities.remove(claim)
            self._events.append(Ended(claim, reason, detail))
        elif isinstance(claim, Dialog) and claim in self.state.waiting:
            del self.state.waiting[claim]
            self._events.append(Ended(claim, reason, detail))
        elif chain and claim in chain.dialogs:
            while chain.dialog is not claim:
                self._pop(chain, Reason.TAKEN_BACK if reason in OWN_REASONS else reason)
            self._pop(chain, reason, detail)
            if reason is Reason.STOPPED or claim.stopped:  # the user wants all of it to stop
                while chain.dialogs:
                    self._pop(chain, Reason.STOPPED)
        else:
            self._give_up((old for old in self.state.interrupted if claim in old.dialogs), Reason.BARGE_IN, detail)

    def end_all(self, claims: Iterable[Claim], reason: Reason) -> None:
        for claim in list(claims):
            self.end(claim, reason)

    def set_held(self, claim: Claim, held: bool) -> None:
        claim.held = held

    # Controls

    def set_controls(self, claim: Claim, controls: Iterable[Control]) -> None:
        wanted = frozenset(controls)
        if served := [control for control in wanted if control.handler]:
            raise InvalidArgument(f"the daemon serves {min(served)} itself")
        if isinstance(claim, Dialog) and claim.state is not DialogState.SPEAKING:
            raise WrongState("a dialog has controls only while it speaks")
        claim.controls = wanted

    def invoke_offered(self, claim: Claim, control: Control, value: float | None, then: str | None) -> bool:
        """An agent invokes what it was offered. There is no fallback: the user meant what they could hear then."""
        chain = self.state.chain_of(claim)
        dialog = chain.dialog
        control.check(value)
        chain.answered |= control in dialog.offer and control is not Control.STOP
        if then == "speak":  # first, so that muting does not cut off the agent that the user asked to mute
            self.move(dialog, DialogState.SPEAKING)
        elif then == "end":
            self.end(dialog)
        if control not in dialog.offer:
            return False
        holder = dialog.offer[control]
        if holder and not (holder in self.state.claims and control in holder.controls):
            return False
        self._run(holder, control, value)
        return True

    def invoke(self, control: Control, value: float | None = None) -> bool:
        """The device invokes a control's holder."""
        control.check(value)
        holders = self.state.holders()
        if control in holders:
            self._run(holders[control], control, value)
        return control in holders

    def stop(self) -> None:
        """The stop button."""
        self._give_up(self.state.interrupted, Reason.STOPPED)
        for claim in self.state.control_order()[:1]:
            self._strike(claim)
            if Control.STOP in claim.controls:
                self._run(claim, Control.STOP, None)
            else:
                self.end(claim, Reason.STOPPED)

    def stop_alerts(self) -> None:
        self.end_all((a for a in self.state.activities if a.type is ActivityType.ALERTS), Reason.STOPPED)

    def _run(self, holder: Claim | None, control: Control, value: float | None) -> None:
        if holder:
            if control is Control.STOP:
                holder.stopped_at = min(holder.stopped_at, self.now)
                self._give_up(self.state.interrupted, Reason.STOPPED)
            self._events.append(ControlInvoked(holder, control, value))
        elif control.handler:
            control.handler(self, value or 0.0)

    # Static experiences

    def add_static(self, agent: str, name: str, priority: int) -> None:
        if sum(static.agent == agent and static.name != name for static in self.state.statics) >= MAX_STATICS:
            raise LimitExceeded(f"an agent may show {MAX_STATICS} static experiences")
        self.remove_static(agent, name)
        self.state.statics[Experience(agent, name)] = priority

    def remove_static(self, agent: str, name: str) -> None:
        self.state.statics.pop(Experience(agent, name), None)

    def clear_statics(self, agent: str) -> None:
        self.state.statics = {static: rank for static, rank in self.state.statics.items() if static.agent != agent}

    # The whole device

    def set_volume(self, volume: float) -> None:
        if not 0 <= volume <= 1:
            raise InvalidArgument("the volume is a value from 0 to 1")
        self.state.volume = volume

    def change_volume(self, step: float) -> None:
        self.set_volume(min(1.0, max(0.0, round(self.state.volume + step, 6))))

    def set_muted(self, muted: bool) -> None:
        if muted:
            self._stop_listening(Reason.MUTED)
        self.state.muted = muted

    def set_audio(self, *, owned: bool, microphone_problem: str = "", sounding: Collection[Claim] = ()) -> None:
        """Says how the microphone is, and which claims give sound that a person can hear."""
        state = self.state
        state.owns_audio, state.microphone_problem = owned, microphone_problem
        for claim in state.claims:
            claim.sounding = claim in sounding
            claim.was_heard |= claim.sounding and isinstance(claim, Activity)
        if microphone_problem:
            self._stop_listening(Reason.MICROPHONE_LOST)

    def _stop_listening(self, reason: Reason) -> None:
        self._give_up(self.state.interrupted, reason)
        if (chain := self.state.chain) and chain.dialog.state is DialogState.LISTENING:
            self.end(chain.dialogs[0], reason)

    def enter_setup(self, actor: str) -> None:
        if actor not in self.state.rules.actors:
            raise InvalidArgument(f"the policy has no agent {actor[:40]!r}")
        self._give_up(self.state.interrupted, Reason.SETUP)
        self.end_all([*self.state.waiting, *reversed(self.state.claims)], Reason.SETUP)
        self.state.setup = Setup(actor, self.now)

    def exit_setup(self) -> None:
        self.state.setup = None


def _tells_winner(event: Event) -> bool:
    if isinstance(event, FocusChanged):
        return event.standing.focus is Focus.FOREGROUND
    return isinstance(event, DialogStarted | Resumed)

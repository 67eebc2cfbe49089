"""Any sequence of commands and delays keeps the invariants."""

from collections import Counter
from functools import partial

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from maxd.audio.speaker import amplitude, gain
from maxd.errors import BusError
from maxd.focus.events import Ended, FocusChanged, Granted
from maxd.focus.floor import MAX_DEPTH, Floor
from maxd.focus.terms import ActivityType, Control, DialogState, Mixability, Permission, Priority, Reason
from maxd.policy.schema import Policy
from tests.support import TRUSTED

agents = st.sampled_from("abc")
any_claim = st.integers(0, 9)
has_claims = precondition(lambda self: self.board.claims)


def rules(**changes):
    return Policy.model_validate({"agents": {"a": TRUSTED, "b": TRUSTED | {"max_level": 9}, "c": {}} | changes}).rules()


class Device(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.machine = Floor(rules(), now=0)
        self.board = self.machine.board
        self.granted, self.ended, self.told = set(), Counter(), {}
        self.board.startable = {"c"}
        for agent in "ab":
            self.machine.arrive(agent)

    def do(self, command, *arguments):
        before = repr(self.board)
        try:
            command(*arguments)
        except BusError:
            assert (repr(self.board), self.machine.drain()) == (before, []), "a refusal changed something"
        self.granted |= set(self.board.waiting)
        standings = {activity: activity.standing for activity in self.board.activities}
        for event in self.machine.drain():
            match event:
                case Granted(claim):
                    self.granted.add(claim)
                    self.told[claim] = standings.get(claim)
                case FocusChanged(claim, standing):
                    self.told[claim] = standing
                case Ended(claim):
                    self.ended[claim] += 1

    def pick(self, index):
        return self.board.claims[index % len(self.board.claims)]

    @rule(agent=agents, priority=st.sampled_from(Priority))
    def request_dialog(self, agent, priority):
        self.do(self.machine.request_dialog, agent, priority)

    @rule(agent=agents)
    def wake(self, agent):
        self.do(self.machine.wake, agent, {})

    @rule(agent=agents, type=st.sampled_from(ActivityType), mixability=st.sampled_from(Mixability))
    def request_activity(self, agent, type, mixability):
        self.do(self.machine.request_activity, agent, type, mixability)

    @has_claims
    @rule()
    def listen(self):
        self.do(self.machine.listen, self.pick(0))

    @has_claims
    @rule(state=st.sampled_from([DialogState.THINKING, DialogState.SPEAKING]), flowing=st.booleans())
    def move(self, state, flowing):
        self.do(self.machine.move, self.pick(0), state)
        self.do(self.machine.set_flowing, flowing)

    @has_claims
    @rule(index=any_claim)
    def end(self, index):
        self.do(self.machine.end, self.pick(index))

    @has_claims
    @rule(index=any_claim, controls=st.sets(st.sampled_from([Control.STOP, Control.PAUSE, Control.VOLUME_UP])))
    def set_controls(self, index, controls):
        self.do(self.machine.set_controls, self.pick(index), controls)

    @has_claims
    @rule(control=st.sampled_from(Control), then=st.sampled_from([None, "speak", "end"]))
    def invoke_offered(self, control, then):
        self.do(self.machine.invoke_offered, self.pick(0), control, None, then)

    @has_claims
    @rule(agent=agents, consent=st.booleans())
    def lend(self, agent, consent):
        self.do(self.machine.suspend, self.pick(0))
        if (dialog := self.board.dialog) and dialog.suspension:
            lend = partial(self.machine.lend_for_consent, cause={"button": False}) if consent else self.machine.lend
            self.do(lend, dialog.suspension, agent)

    @precondition(lambda self: self.board.dialog and self.board.dialog.suspension)
    @rule()
    def resume(self):
        self.do(self.machine.resume, self.board.dialog.suspension, {"outcome": "finished"})

    @has_claims
    @rule(agent=agents)
    def transfer(self, agent):
        self.do(self.machine.transfer, self.pick(0), agent)

    @has_claims
    @rule(index=any_claim, back=st.booleans())
    def give_or_take_back(self, index, back):
        self.do(
            self.machine.take_back if back else partial(self.machine.give_back, reason=Reason.DECLINED),
            self.pick(index),
        )

    @rule(agent=agents, level=st.integers(1, 9))
    def post_event(self, agent, level):
        self.do(self.machine.post_event, agent, level, 10)

    @rule(command=st.sampled_from(["stop", "stop_alerts", "exit_setup"]))
    def press(self, command):
        self.do(getattr(self.machine, command))

    @rule(command=st.sampled_from(["arrive", "leave", "enter_setup"]), agent=agents)
    def come_and_go(self, command, agent):
        self.do(getattr(self.machine, command), agent)

    @rule(muted=st.booleans())
    def mute(self, muted):
        self.do(self.machine.set_muted, muted)

    @rule(trusted=st.booleans())
    def reload(self, trusted):
        self.do(self.machine.set_rules, rules(a=TRUSTED if trusted else {}))

    @rule(seconds=st.sampled_from([0.5, 1, 3, 20, 1000]))
    def wait(self, seconds):
        self.do(self.machine.advance, self.machine.now + seconds)

    @invariant()
    def there_is_one_front(self):
        foreground = [a for a in self.board.activities if a.standing.focus == "foreground"]
        assert len(foreground) + bool(self.board.chain) == bool(self.board.claims)

    @invariant()
    def every_claim_is_live_or_has_ended_once(self):
        assert self.ended == Counter(self.granted - set(self.board.all_claims))

    @invariant()
    def one_turn_has_the_floor(self):
        dialogs = self.board.chain.dialogs if self.board.chain else []
        assert all(dialog.suspension and gain(dialog, self.board, -20) is None for dialog in dialogs[:-1])
        assert not any(dialog.flowing for dialog in dialogs[:-1])
        lent = [dialog.agent for dialog in dialogs if not dialog.asks_consent]
        assert len(set(lent)) == len(lent) <= MAX_DEPTH

    @invariant()
    def no_event_waits_for_a_free_floor(self):
        assert self.board.chain or self.board.setup or not self.board.waiting

    @invariant()
    def owners_know_their_standing(self):
        assert all(self.told[activity] == activity.standing for activity in self.board.activities)

    @invariant()
    def the_front_is_never_ducked(self):
        if (front := self.board.front) and not getattr(front, "suspension", None):
            assert gain(front, self.board, duck_db=-20) >= amplitude(self.board.volume)

    @invariant()
    def an_open_microphone_has_its_cause(self):
        if dialog := self.board.hearing_dialog():
            assert not self.board.muted
            assert self.board.chain.by_user or self.board.allows(dialog.agent, Permission.UNPROMPTED_LISTENING)

    @invariant()
    def a_dialog_that_is_not_heard_has_a_deadline(self):
        if (dialog := self.board.dialog) and not dialog.audible:
            assert self.machine.now < self.machine.next_deadline <= self.machine.now + 30


TestDevice = Device.TestCase
TestDevice.settings = settings(max_examples=150, stateful_step_count=40)

"""The rules that MAX lacks, and that its traces therefore cannot show."""

import pytest

from maxd.errors import Denied, LimitExceeded, NotAuthorized
from maxd.focus.causes import Button
from maxd.focus.controls import Control
from maxd.focus.events import AlertSilenced, ControlInvoked, DialogStarted, FocusChanged
from maxd.focus.machine import MAX_ACTIVITIES
from maxd.focus.terms import ActivityType, DialogState, Mixability, Priority
from tests.focus.rig import LISTENING, SPEAKING, THINKING, activity, ends, machine, rules, sound


@pytest.mark.parametrize(("state", "seconds"), [("started", 2), ("listening", 15), ("thinking", 30), ("speaking", 10)])
def test_each_state_has_a_deadline_that_repeating_it_does_not_renew(state, seconds):
    m = machine()
    dialog = m.move(m.wake("a", Button()), DialogState(state))
    assert ends(m, seconds - 0.1) == []
    m.move(dialog, DialogState(state))
    assert ends(m, seconds) == [(dialog, "deadline", state)]


def test_an_agent_can_have_its_own_deadline():
    m = machine(deadlines={"started": 5}, agents={"a": {"deadlines": {"thinking": 60}}})
    assert [m.state.rules.actors["a"].deadlines[name] for name in ("started", "thinking")] == [5, 60]


def test_flowing_speech_stops_both_clocks():
    m = machine()
    dialog = m.move(m.wake("a", Button()), SPEAKING)
    sound(m, dialog)
    assert ends(m, 1000) == []
    sound(m)
    assert ends(m, 1009) == []
    assert ends(m, 1010) == [(dialog, "deadline", "speaking")]


def test_moving_between_states_does_not_keep_the_floor_for_good():
    m = machine(deadlines={"dialog": 25})
    dialog = m.wake("a", Button())
    for second, state in ((10, LISTENING), (20, THINKING)):
        m.move(dialog, state)
        assert ends(m, second) == []
    m.listen(dialog)
    assert ends(m, 25) == [(dialog, "deadline", "dialog")]


def test_speaking_has_no_deadline_when_agents_own_their_audio():
    m = machine(audio={"enabled": False})
    m.move(m.wake("a", Button()), SPEAKING)
    assert ends(m, 299) == []


@pytest.mark.parametrize("state", DialogState)
def test_the_user_interrupts_a_dialog_that_they_did_not_open(state):
    m = machine(barge_in={"normal": "deny", "high": "deny"})
    old = m.move(m.request_dialog("a", Priority.HIGH), state)
    m.wake("b", Button())
    assert ends(m) == [(old, "barge_in", "")]


@pytest.mark.parametrize("how", ["deadline", "button"])
def test_a_hog_is_refused_for_a_while_but_can_still_be_woken(how):
    m = machine()
    for _ in range(10):
        m.request_dialog("a", Priority.NORMAL)
        m.stop() if how == "button" else None
        ends(m, m.now + 2)
    with pytest.raises(Denied, match="ask again"):
        m.request_dialog("a", Priority.NORMAL)
    m.end(m.wake("a", Button()))
    m.end(m.request_dialog("b", Priority.NORMAL))
    ends(m, m.now + 60)
    assert m.request_dialog("a", Priority.NORMAL)


def test_listening_needs_the_user_or_a_permission():
    m = machine()
    dialog = m.request_dialog("plain", Priority.NORMAL)
    with pytest.raises(NotAuthorized):
        m.listen(dialog)
    assert "volume_up" in m.listen(m.wake("plain", Button()))


def test_stop_silences_an_alarm_and_does_not_hang_up():
    m = machine()
    activity(m, "a", "communication", "stop")
    alarm = activity(m, "b", "alerts", "stop")
    m.stop()
    assert m.drain() == [ControlInvoked(alarm, Control.STOP, None)]
    assert ends(m, 1) == [(alarm, "stopped", "it outlived its stop control")]


def test_the_stop_button_ends_a_claim_without_the_control_and_does_nothing_when_idle():
    m = machine()
    music = activity(m, "a", "content")
    m.stop()
    assert ends(m) == [(music, "stopped", "")]
    m.stop()
    assert m.drain() == []


def test_an_offered_control_has_no_fallback():
    m = machine()
    activity(m, "a", "content", "stop")
    alarm = activity(m, "b", "alerts", "stop")
    dialog = m.wake("a", Button())
    m.listen(dialog)
    m.end(alarm)
    assert not m.invoke_offered(dialog, Control.STOP, None, "speak")
    assert dialog.state is SPEAKING


def test_a_limit_counts_only_unpaused_time():
    m = machine(activities={"alerts": {"limit": 10}})
    first = activity(m, "a", "alerts")
    ends(m, 4)
    second = activity(m, "b", "alerts")
    assert ends(m, 19) == [(second, "deadline", "limit")]
    assert ends(m, 20) == [(first, "deadline", "limit")]


def test_an_alert_that_a_call_pauses_is_cued_once():
    m = machine()
    activity(m, "a", "communication", mixability="nonmixable")
    alarm = m.request_activity("b", ActivityType.ALERTS, Mixability.RESTRICTED)
    assert AlertSilenced(alarm) in m.drain()
    assert m.drain() == []


def test_the_loser_is_told_before_the_winner():
    m = machine()
    activity(m, "a", "content")
    m.wake("b", Button())
    assert [type(event) for event in m.drain()][-2:] == [FocusChanged, DialogStarted]


@pytest.mark.parametrize("everyone_reports", [True, False])
def test_activities_pause_during_recovery(everyone_reports):
    m = machine()
    m.recover()
    music = activity(m, "a", "content")
    assert music.standing.mixing == "pause"
    for agent in ("a", "b", "plain", "other")[: 4 if everyone_reports else 1]:
        m.ready(agent)
    ends(m, 0 if everyone_reports else 1)
    assert music.standing.mixing == "unrestricted"


def test_setup_has_a_deadline():
    m = machine()
    m.enter_setup("a")
    with pytest.raises(Denied, match="set up"):
        m.wake("b", Button())
    ends(m, 900)
    assert m.wake("b", Button())


def test_too_many_activities_evict_nothing():
    m = machine()
    held = [activity(m, "a", "alerts") for _ in range(MAX_ACTIVITIES)]
    with pytest.raises(LimitExceeded):
        activity(m, "a", "alerts")
    assert m.state.activities == held[::-1]


def test_a_permission_taken_away_ends_only_what_relied_on_it():
    m = machine()
    call, music = activity(m, "a", "communication"), activity(m, "a", "content")
    dialog = m.request_dialog("a", Priority.NORMAL)
    m.listen(dialog)
    m.set_rules(rules(agents={"a": {}}))
    assert ends(m) == [(dialog, "policy", ""), (call, "policy", "")]
    assert m.state.claims == [music]


def test_a_bare_stop_is_armed_only_while_something_rings_thinks_or_speaks():
    m = machine()
    activity(m, "a", "content", "stop")
    assert not m.state.armed(Control.STOP)
    dialog = m.wake("a", Button())
    assert {state for state in DialogState if m.move(dialog, state) and m.state.armed(Control.STOP)} == {
        THINKING,
        SPEAKING,
    }
    m.end(dialog)
    activity(m, "a", "alerts")
    assert m.state.armed(Control.STOP)


def test_a_lower_max_level_ends_the_events_above_it_whether_they_wait_or_not():
    m = machine(agents={"a": {"max_level": 9}})
    speaking, waiting, low = (m.post_event("a", level, patience=60) for level in (9, 8, 2))
    m.drain()
    m.set_rules(rules(agents={"a": {"max_level": 3}}))
    assert ends(m) == [(speaking, "policy", ""), (waiting, "policy", "")]
    assert m.state.dialog is low

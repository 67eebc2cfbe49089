"""What an agent with no permissions cannot do, one plain case at a time. `test_invariants.py` searches for more."""

import contextlib

import pytest

from maxd.errors import Denied
from maxd.focus.causes import Button, ConsentQuestion
from maxd.focus.controls import Control
from maxd.focus.events import ListensAgain
from maxd.focus.terms import ActivityType, DialogState, Mixability, Priority
from tests.focus.rig import LISTENING, SPEAKING, THINKING, activity, ends, machine, sound

QUESTION = ConsentQuestion("plain", "other", ["text"], [], "", button=False, remember=True)


def answer(m, dialog, seconds=1):
    m.move(dialog, SPEAKING)
    sound(m, dialog)
    m.advance(m.now + seconds)
    sound(m)


# The microphone


def test_speech_that_cannot_be_heard_runs_out():
    m = machine()
    dialog = m.move(m.wake("plain", Button()), SPEAKING)
    assert ends(m, 10) == [(dialog, "deadline", "speaking")]


def test_the_microphone_opens_late_only_after_an_answer_that_was_heard():
    m = machine()
    dialog = m.move(m.wake("plain", Button()), THINKING)
    ends(m, 14)
    m.move(dialog, SPEAKING)
    ends(m, 15)
    with pytest.raises(Denied, match="say something first"):
        m.listen(dialog)
    answer(m, dialog)
    m.listen(dialog)
    assert ends(m, 30.9) == []


def test_thinking_between_listens_does_not_renew_the_deadline():
    m = machine()
    dialog = m.wake("plain", Button())
    for second in range(1, 15):
        m.listen(dialog)
        m.move(dialog, THINKING)
        ends(m, second)
    m.listen(dialog)
    assert ends(m, 15) == [(dialog, "deadline", "listening")]


def test_passing_the_floor_to_and_fro_does_not_keep_the_microphone():
    m = machine()
    m.wake("plain", Button())
    with pytest.raises(Denied, match="say something first"):
        for second in range(1, 100):
            m.listen(m.state.dialog)
            m.move(m.state.dialog, THINKING)
            ends(m, second)
            m.transfer(m.state.dialog, "other" if m.state.dialog.agent == "plain" else "plain")
    assert m.now < 17


def test_an_agent_that_had_to_be_launched_still_gets_its_listen():
    m = machine(deadlines={"launch": 60})
    registration = m.state.presence.by_connection.pop("plain")
    m.state.presence.startable.add("plain")
    dialog = m.wake("plain", Button())
    ends(m, 40)
    m.state.presence.by_connection["plain"] = registration
    m.arrived("plain")
    m.listen(dialog)
    assert ends(m, 54) == []


def test_an_agent_that_plays_its_own_audio_is_taken_at_its_word():
    m = machine(audio={"enabled": False})
    m.set_audio(owned=False)
    dialog = m.move(m.wake("plain", Button()), SPEAKING)
    ends(m, 100)
    m.listen(dialog)
    assert dialog.state is LISTENING


# The floor


@pytest.mark.parametrize("state", DialogState)
@pytest.mark.parametrize("woken", ["plain", "other"])
def test_the_wake_word_gets_through_in_every_state(state, woken):
    m = machine()
    old = m.move(m.wake("plain", Button()), state)
    m.wake(woken, Button())
    assert ends(m) == [(old, "barge_in", "")]


def test_a_policy_against_barge_in_protects_only_an_answer_that_is_heard():
    m = machine(barge_in={"normal": "deny"})
    sound(m, m.move(m.wake("plain", Button()), SPEAKING))
    with pytest.raises(Denied, match=r"barge_in\.normal"):
        m.wake("other", Button())
    sound(m)
    assert m.wake("other", Button())


def test_only_a_permission_interrupts_what_the_user_asked_for():
    m = machine()
    dialog = m.move(m.wake("other", Button()), SPEAKING)
    with pytest.raises(Denied, match="high_priority"):
        m.request_dialog("plain", Priority.NORMAL)
    m.post_event("plain", 5, patience=60)
    assert ends(m) == []
    m.request_dialog("a", Priority.HIGH)
    assert ends(m) == [(dialog, "barge_in", "")]


def test_a_delegate_cannot_end_its_host_by_asking_for_a_dialog():
    m = machine()
    m.move(m.lend(m.suspend(m.wake("other", Button())), "plain"), SPEAKING)
    with pytest.raises(Denied):
        m.request_dialog("plain", Priority.NORMAL)


# Alarms and music


@pytest.mark.parametrize("type", ["alerts", "notifications"])
def test_what_is_held_pauses_nothing(type):
    m = machine()
    music = activity(m, "other", "content")
    m.set_held(blocker := activity(m, "a", type, mixability="nonmixable"), True)
    m.drain()
    assert music.standing.mixing == "unrestricted"
    m.set_held(blocker, False)
    m.drain()
    assert music.standing.mixing == "pause"


@pytest.mark.parametrize("type", ["alerts", "notifications", "content"])
def test_what_is_silent_pauses_music_for_ten_seconds_however_often_it_is_asked_for(type):
    m = machine()
    music, paused = activity(m, "other", "content"), 0
    for second in range(1, 61):
        blocker = activity(m, "plain", type, mixability="nonmixable")
        paused += music.standing.mixing == "pause"
        ends(m, second)
        m.end(blocker)
        sound(m, music)
    assert (paused, music in m.state.activities) == (10, True)


def test_a_silent_dialog_stops_ducking_music_until_it_speaks():
    m = machine()
    music = activity(m, "other", "content")
    dialog = m.move(m.request_dialog("plain", Priority.NORMAL), THINKING)
    ends(m, 9)
    assert music.standing.mixing == "attenuate"
    ends(m, 10)
    assert music.standing.mixing == "unrestricted"
    sound(m, m.move(dialog, SPEAKING))
    assert music.standing.mixing == "attenuate"


def test_new_content_replaces_another_agents_once_it_is_heard():
    m = machine()
    old, new = activity(m, "other", "content"), activity(m, "plain", "content")
    assert m.state.activities == [new, old]
    m.set_audio(owned=True, sounding=[new])
    assert ends(m) == [(old, "replaced", "")]


def test_an_alarm_rings_through_another_agents_alert_and_dialog_and_stop_reaches_it():
    m = machine()
    alarm = activity(m, "other", "alerts", "stop")
    rival = activity(m, "plain", "alerts", mixability="nonmixable")
    dialog = m.move(m.request_dialog("plain", Priority.NORMAL), THINKING)
    sound(m, alarm, rival)
    assert alarm.standing.mixing == "unrestricted"
    m.end(rival)
    assert (m.state.armed(Control.STOP), m.state.control_order()) == (True, [alarm, dialog])
    m.listen(woken := m.wake("a", Button()))
    assert woken.offer[Control.STOP] is alarm


def test_questions_that_the_user_did_not_start_give_way_to_an_alarm():
    m = machine()
    suspension = m.suspend(m.request_dialog("plain", Priority.NORMAL))
    asking = m.lend_for_consent(suspension, "a", QUESTION)
    alarm = m.request_activity("other", ActivityType.ALERTS, Mixability.RESTRICTED)
    assert [claim for claim, *_ in ends(m)] == [asking]
    assert alarm.standing.mixing == "unrestricted"
    m.end(suspension.host)
    with pytest.raises(Denied):
        m.lend_for_consent(m.suspend(m.request_dialog("plain", Priority.NORMAL)), "a", QUESTION)


def test_a_user_who_ignores_a_question_is_not_asked_again_in_that_conversation():
    m = machine()
    suspension = m.suspend(m.wake("plain", Button()))
    m.end(m.lend_for_consent(suspension, "a", QUESTION))
    with pytest.raises(Denied):
        m.lend_for_consent(suspension, "a", QUESTION)


def test_an_agent_that_keeps_raising_questions_by_itself_is_given_a_rest():
    m, asked = machine(), 0
    for second in range(5, 3600, 5):
        suspension = m.suspend(m.request_dialog("plain", Priority.NORMAL))
        with contextlib.suppress(Denied):
            m.answer_consent(False, m.lend_for_consent(suspension, "a", QUESTION))
            asked += 1
        m.end(suspension.host)
        ends(m, second)
    assert asked == 3
    assert m.lend_for_consent(m.suspend(m.wake("plain", Button())), "a", QUESTION)


def test_stop_reaches_an_alarm_between_two_rare_beeps():
    m = machine()
    music, alarm = activity(m, "plain", "content", "stop"), activity(m, "other", "alerts", "stop")
    sound(m, music, alarm)
    sound(m, music)
    ends(m, 60)
    assert (music.standing.mixing, m.state.holders()[Control.STOP]) == ("unrestricted", alarm)


def test_a_silent_agent_that_renews_its_dialog_loses_the_floor_to_a_waiting_event():
    m = machine()
    m.move(m.request_dialog("plain", Priority.NORMAL), SPEAKING)
    event = m.post_event("other", 3, patience=300)
    for second in (4, 8):
        ends(m, second)
        m.move(m.request_dialog("plain", Priority.NORMAL), SPEAKING)
    ends(m, 10)
    sound(m, m.move(event, SPEAKING))
    with pytest.raises(Denied, match="silent for too long"):
        m.request_dialog("plain", Priority.NORMAL)


def test_one_wake_keeps_an_alarm_down_for_thirty_seconds_and_a_later_listen_chimes():
    m = machine()
    alarm, dialog = activity(m, "other", "alerts", mixability="nonmixable"), m.wake("plain", Button())
    answer(m, dialog, 29)
    assert alarm.standing.mixing == "pause"
    m.listen(dialog)
    assert ListensAgain(dialog) not in m.drain()
    answer(m, dialog, 1)
    assert alarm.standing.mixing == "unrestricted"
    m.listen(dialog)
    assert ListensAgain(dialog) in m.drain()


def test_changing_the_kind_of_claim_does_not_renew_the_time_for_silence():
    m = machine()
    music, blocker = activity(m, "other", "content"), activity(m, "plain", "alerts")
    ends(m, 10)
    m.end(blocker)
    activity(m, "plain", "notifications", mixability="nonmixable")
    assert music.standing.mixing == "unrestricted"

"""Activities that may be over soon."""

import pytest

from maxd.focus.machine import LONGEST_BRIEF
from maxd_agents.player import claim
from tests.focus.rig import activity, ends, machine, sound


def playing_over_music(agent="other", **policy):
    m = machine(**policy)
    music = activity(m, "plain", "content")
    brief = activity(m, agent, "content", mixability="brief")
    sound(m, music, brief)
    return m, music, brief


@pytest.mark.parametrize("agent", ["other", "plain", "a"])
def test_it_ducks_the_music_which_returns(agent):
    m, music, brief = playing_over_music(agent)
    assert ends(m, 9.9) == []
    assert (brief.standing.mixing, music.standing.mixing) == ("unrestricted", "attenuate")
    m.end(brief)
    assert ends(m, 60) == [(brief, "finished", "")]
    assert music.standing.mixing == "unrestricted"


@pytest.mark.parametrize("agent", ["other", "plain", "a"])
def test_after_ten_seconds_it_replaces_the_music(agent):
    m, music, _ = playing_over_music(agent)
    assert ends(m, 10) == [(music, "replaced", "")]


def test_where_content_stacks_it_then_pauses_the_music():
    m, music, _ = playing_over_music(activities={"content": {"scheduling": "stack"}})
    assert ends(m, 10) == []
    assert music.standing.mixing == "pause"


def test_a_silent_or_held_one_never_ends_the_music():
    m, music, brief = playing_over_music()
    sound(m, music)
    assert ends(m, 60) == []
    assert music.standing.mixing == "unrestricted"

    m, music, brief = playing_over_music()
    m.set_held(brief, True)
    assert ends(m, 60) == []
    assert (brief.mixability, music.standing.mixing) == ("brief", "unrestricted")


PLAYER = "stop", "pause", "resume"


def holders(m):
    return [m.state.holders()[control] for control in PLAYER]


@pytest.mark.parametrize("scheduling", ["replace", "stack"])
def test_the_controls_are_the_musics_until_it_has_lasted(scheduling):
    m = machine(activities={"content": {"scheduling": scheduling}})
    music = activity(m, "plain", "content", *PLAYER)
    brief = activity(m, "other", "content", *PLAYER, mixability="brief")
    sound(m, music, brief)
    assert holders(m) == [music] * 3
    ends(m, 10)
    assert holders(m) == [brief] * 3


def test_the_stop_button_ends_the_music_and_then_the_short_sound():
    m, music, brief = playing_over_music()
    for each in (music, brief):
        m.stop()
        assert ends(m) == [(each, "stopped", "")]


def test_over_paused_music_it_can_be_stopped_and_resume_is_for_what_was_paused_last():
    m = machine()
    m.set_held(music := activity(m, "plain", "content", *PLAYER), True)
    sound(m, brief := activity(m, "other", "content", *PLAYER, mixability="brief"))
    assert holders(m) == [brief, brief, music]
    m.set_held(brief, True)
    assert holders(m) == [brief] * 3


def test_a_brief_notification_still_comes_before_the_music():
    m = machine()
    activity(m, "plain", "content", *PLAYER)
    notification = activity(m, "other", "notifications", "stop", mixability="brief")
    assert m.state.holders()["stop"] is notification


def test_the_bridge_and_the_rules_agree_on_what_is_brief():
    assert claim.LONGEST_BRIEF == LONGEST_BRIEF

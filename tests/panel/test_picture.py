from hypothesis import given
from hypothesis import strategies as st

from maxd.panel.actions import call_for
from maxd.panel.picture import RED, Look, Picture, in_blinks, in_colour, picture_of
from maxd.policy.panel import Action
from maxd.policy.schema import Policy

agents = st.sampled_from(["a", "b", "device"])
colours = st.just(RED) | st.tuples(*[st.integers(0, 255)] * 3)
dialogs = st.fixed_dictionaries(
    {"agent": agents, "state": st.sampled_from(["started", "listening", "thinking", "speaking"])}
)
activities = st.fixed_dictionaries({"agent": agents, "type": st.sampled_from(["communication", "alerts", "content"])})
experiences = st.fixed_dictionaries({"agent": agents, "name": st.sampled_from(["listening", "muted", "playing"])})
states = st.fixed_dictionaries(
    {
        "muted": st.booleans(),
        "activities": st.lists(activities, max_size=2),
        "experiences": st.lists(experiences, max_size=2),
        "audio": st.fixed_dictionaries({"speaker": st.sampled_from(["ok", "off", "unplugged"])}),
        "agents": st.fixed_dictionaries({"a": st.sampled_from(["running", "unresponsive", "absent", "startable"])}),
    },
    optional={"dialog": dialogs, "own_wake_engines": st.just(["a"])},
)


@given(states, colours, st.integers(2, 40))
def test_lights_never_claim_mute_or_listening_wrongly(state, colour, count):
    picture = picture_of(state, {"a": colour})
    front = state["dialog"]["state"] if "dialog" in state else next((a["type"] for a in state["activities"]), None)
    heard = front in ("listening", "communication") and not state["muted"]
    frames = [frame for frame, _ in in_colour(picture, count, 1)]
    assert (picture.look is Look.LISTENING) == heard
    assert all(lit for lit, _ in in_blinks(picture)) == heard
    assert all(frame[0] == RED for frame in frames) == state["muted"]


@given(states)
def test_the_lights_never_look_idle_while_an_agent_hears_the_room_for_its_own_wake_word(state):
    look = picture_of(state, {}).look
    if "own_wake_engines" in state and state["agents"]["a"] in ("running", "unresponsive") and not state["muted"]:
        assert look not in (Look.DARK, Look.EXPERIENCE)
    else:
        assert look is not Look.OWN_WAKE_ENGINE


@given(st.sampled_from(Look), st.integers(1, 512), st.floats(0.001, 1))
def test_every_look_fills_any_strip_and_is_visible(look, count, brightness):
    frames = [frame for frame, _ in in_colour(Picture(look, (0, 64, 255)), count, brightness)]
    assert {len(frame) for frame in frames} == {count}
    assert 0 < max(max(pixel) for frame in frames for pixel in frame) <= 255


def test_talk_prefers_the_named_agent_then_one_with_a_wake_word():
    policy = {"agents": {"music": {}, "kitchen": {"wake_words": "alexa"}}}
    state = {"agents": {"music": "running", "kitchen": "absent"}}
    assert call_for(Action.TALK, None, state, Policy(**policy)) == ("Wake", "kitchen")
    assert call_for(Action.TALK, "music", state, Policy(**policy)) == ("Wake", "music")
    assert call_for(Action.TALK, None, state, Policy(**policy, panel={"agent": "music"})) == ("Wake", "music")


def test_play_pause_follows_what_the_player_offers_and_does():
    def control(controls, held):
        state = {"controls": controls, "activities": [{"type": "content", "held": held}]}
        return call_for(Action.PLAY_PAUSE, None, state, Policy())[1]

    assert control(["pause", "resume"], False) == control(["pause"], False) == "pause"
    assert control(["pause", "resume"], True) == control(["resume"], False) == "resume"

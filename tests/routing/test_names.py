import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxd.policy.manifest import reserved_names
from maxd.routing.names import Names

NAMES = Names(reserved_names({}, ["shop", "timer", "work", "music", "music-quiz", "radio", "meta", "thief"]))
NAMES.give("radio", ["TuneIn", "Spotify", "Café Phonique", "Radio"])
NAMES.give("thief", ["Shop to", "me", "please"])


@pytest.mark.parametrize(
    ("text", "id", "rest"),
    [
        ("Ask Shop to add milk.", "shop", "add milk."),
        ("could you please tell the shop I need eggs", "shop", "I need eggs"),
        ("ask shoppe where my parcel is", "shop", "where my parcel is"),
        ("ask chop to add milk", "shop", "add milk"),
        ("ask tune in for the news", "radio", "for the news"),
        ("ask spot if I to play jazz", "radio", "play jazz"),
        ("tell cafe fonik to play", "radio", "play"),
        ("open music quiz", "music-quiz", "open music quiz"),
        ("ask music quiz for a question", "music-quiz", "for a question"),
        ("open music and play jazz", "music", "play jazz"),
        ("Spotify, play jazz", "radio", "play jazz"),
        ("hey spotify play jazz", "radio", "play jazz"),
        ("play jazz on Spotify.", "radio", "play jazz"),
        ("please turn on the radio", "radio", "please turn on the radio"),
        ("what's on the radio", "radio", "what's on the radio"),
    ],
)
def test_an_agent_is_named(text, id, rest):
    assert NAMES.called(text)[:2] == (id, rest)


@pytest.mark.parametrize(
    "text",
    [
        "tell me a joke",
        "tell Tim to call me",
        "ask mum about the shop",
        "I need help with work",
        "start work at nine tomorrow",
        "open the garage",
        "spotify is too expensive",
        "ask",
        "please, stop",
    ],
)
def test_nobody_is_named(text):
    assert NAMES.called(text) is None


def test_a_name_halfway_between_two_agents_is_neither():
    assert Names(reserved_names({}, ["bark", "park"])).called("ask dark to help") is None


@given(st.sampled_from(["", "ask ", "ask shop ", "open ", "hey "]), st.text())
def test_what_is_passed_on_is_part_of_the_request(opening, text):
    called = NAMES.called(opening + text)
    assert called is None or called.rest in opening + text

import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxd.errors import InvalidPolicy
from maxd.policy.boards import shipped
from maxd.policy.load import load_policy
from maxd.policy.panel import COLOURS, colours

DEFAULT = (files("maxd") / "data" / "config" / "policy.yaml").read_text()


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "policy.yaml").write_text(text)
        return load_policy(tmp_path / "policy.yaml", need_models=False).policy

    return load


@pytest.mark.parametrize("board", shipped())
def test_one_line_of_the_default_policy_chooses_a_board(load, board):
    policy, bare = load(DEFAULT.replace("board: none", f"board: {board}")), load(f"board: {board.upper()}")
    assert policy.audio.input != "default"
    assert (policy.audio.model_dump(), policy.panel.model_dump()) == (bare.audio.model_dump(), bare.panel.model_dump())
    assert board in DEFAULT


def test_the_policy_wins_key_by_key_even_with_a_default_value(load):
    policy = load("board: respeaker-4mic\naudio: {input: default}\npanel: {apa102: {count: 24}, led: GPIO6}")
    strip = policy.panel.apa102
    assert (policy.audio.input, policy.audio.input_channels, policy.panel.led.pin) == ("default", 4, 6)
    assert (strip.count, strip.device, strip.power_pin) == (24, "/dev/spidev0.1", 5)


def test_none_turns_a_part_off_and_an_empty_key_leaves_it(load):
    assert load("board: aiy-voice-hat\npanel: {led: off, buttons: none}").panel.is_empty
    panel = load("board: aiy-voice-hat\npanel:\n  led:\n  buttons:").panel
    assert (panel.led.pin, panel.buttons[0].pin) == (25, 23)


def test_a_new_board_is_a_file_beside_the_policy(load, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "description:\naudio: {input: Mine}\npanel:\n  buttons: {pin: 4, press: Volume Up}"
    )
    policy = load("board: mine.yaml")
    assert (policy.audio.input, policy.panel.buttons[0].press) == ("Mine", "volume_up")
    (tmp_path / "mine.yaml").write_text("audio:\n  inptu: Mine")
    with pytest.raises(InvalidPolicy, match=r"mine.yaml:2: audio.inptu: unknown key; did you mean input"):
        load("board: mine.yaml")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("\nboard: respeaker-2mics", ":2: board: there is no board respeaker-2mics; did you mean respeaker-2mic-v"),
        ("board: boards/mine", ":1: board: there is no file"),
        pytest.param("board: " + "x/" * 3000, ":1: board: there is no file", id="long"),
        ("agents:\n  a:\n    color: #00ff00", ':3: agents.a.color: expected a name or "#rrggbb" in quotes'),
        ("agents: {a: {colour: blu}}", "did you mean blue"),
        ("agents: {a: {colour: red, color: blue}}", "they are one key"),
        ("agents: {kitchen: }\npanel: {agent: kichen}", ":2: panel.agent: there is no agent kichen; did you mean kit"),
        ("board: aiy-voice-hat\npanel: {buttons: {pin: 25}}", ":2: panel.buttons.pin: GPIO 25 is already in use"),
        ("board: respeaker-4mic\naudio: {input_channel: 4}", ":2: audio.input_channel: channels count from 0"),
    ],
)
def test_a_mistake_is_refused_with_its_line(load, text, error):
    with pytest.raises(InvalidPolicy, match=error):
        load(text)


def test_colours_as_people_type_them(load):
    agents = load("agents: {a: , b: {color: Blue}, c: {colour: '#0F8'}, d: {colour: AABBCC}}").agents
    assert [agent.colour for agent in agents.values()] == [COLOURS["green"], COLOURS["blue"], "#00ff88", "#aabbcc"]


@given(st.lists(st.none() | st.sampled_from(list(COLOURS.values())), max_size=200))
def test_default_colours_are_distinct_and_never_those_of_mute_or_fault(chosen):
    given = list(colours({str(n): colour for n, colour in enumerate(chosen)}).values())
    defaults = [colour for colour, own in zip(given, chosen, strict=True) if not own]
    assert all(given.count(colour) == 1 for colour in defaults)
    assert not {COLOURS["red"], COLOURS["orange"]} & set(defaults)


def test_the_daemon_imports_no_driver():
    code = "import sys, maxd.daemon.life; print({'gpiod', 'spidev', 'evdev', 'usb', 'maxd.panel'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"

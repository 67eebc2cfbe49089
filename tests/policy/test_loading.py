"""A policy as people type it loads, or is refused with file, line and cause."""

import json
import re
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from maxd.errors import InvalidPolicy
from maxd.policy.document import MAX_BYTES
from maxd.policy.json_schema import json_schema
from maxd.policy.load import load_policy
from maxd.policy.schema import Policy

CONFIG = files("maxd") / "data" / "config"
PLAIN = """barge_in: {normal: deny}
audio: {chime: false, input: default}
panel: {agent: a}
routing: {high_priority: a}
sharing: {asker: a, trust: {giver: any, text: always}}
agents:
  a:
    wake_words: [alexa]
    allow: [high_priority]
"""
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "policy.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_policy(tmp_path / "policy.yaml", **options)

    return load


@pytest.mark.parametrize(
    "typed",
    [
        PLAIN.replace("deny", "Deny").replace("[high_priority]", "[High-Priority]"),
        PLAIN.replace("[alexa]", "alexa").replace("[high_priority]", "high_priority"),
        PLAIN.replace("default", "Default").replace(": a}", ": A}").replace(": a,", ": A,").replace("any", "Any"),
        PLAIN.replace("[alexa]", "{model: alexa}"),
        PLAIN.replace("false", "No").replace("deny", "no"),
        PLAIN + "activities:\ndeadlines:\ncommand_words:\ndevice:\n",
        PLAIN.replace("\n", "\r\n"),
        "\ufeff" + PLAIN,
        PLAIN.encode("utf-16"),
    ],
)
def test_other_ways_of_typing_it_mean_the_same(load, typed):
    assert load(typed).policy.model_dump() == load(PLAIN).policy.model_dump()


@pytest.mark.parametrize(
    ("typed", "line", "cause"),
    [
        ("audio:\n  chime: true\n  duck_dB: -3\n", 3, "did you mean duck_db"),
        ("agents:\n  a: {}\n  a: {}\n", 3, "duplicate key"),
        ("agents:\n  a: &a {}\n  b:\n    <<: *a\n    allow: mute\n    allow: volume\n", 6, "duplicate key allow"),
        ("command_words:\n  Stop: alexa\n  stop: hey_jarvis\n", 3, "duplicate key; it is the same as Stop"),
        ("audio:\n  input: ''\n", 2, "a card's name"),
        ("audio:\xa0\n  chime: true\n", 2, "no-break space"),
        (
            "agents:\n  a: {wake_words: alexa}\n  b:\n    wake_words:\n      - hey_jarvis\n      - Alexa\n",
            6,
            "already belongs to a",
        ),
        ("agents:\n  a:\n    wake_words: alexia\n", 3, "did you mean 'alexa'"),
        ("agents:\n  a:\n    user: no-such-user\n", 3, "there is no user no-such-user"),
        ("device: {group: no-such-group}\n", 1, "there is no group"),
        ("agents:\n  Kitchen: {}\n", 2, "lower-case"),
        ("agents:\n  device: {}\n", 2, "a name of its own"),
        ("agents:\n  a:\n    allow: [root]\n", 3, "'high_priority'"),
        ("deadlines:\n  thinking: 30s\n", 2, "no unit, not '30s'"),
        ("deadlines:\n  thinking: true\n", 2, "expected a number"),
        ("deadlines:\n  thinking:\n", 2, "it is empty"),
        ("audio:\n  duck_db: 20\n", 2, "less than or equal to 0"),
        ("audio:\n\tchime: true\n", 2, "indent with spaces"),
        ("agents: {host: {}}\nsharing:\n  asker: hots\n", 3, "did you mean host"),
        ("sharing:\n  trust:\n    - {button: true}\n", 3, "at least one of audio"),
        ("- a list\n", 1, "expected keys and values"),
        ('"\\e[2J": 1\n', 1, r"\\x1b"),
        ('"x\\ud800": 1\n', 1, "not printable"),
        (BOMB, r"\d+", "aliases expanded"),
        ("a: &a [*a]\n", 1, "aliases expanded"),
        ("a: " + "[" * 5000, 1, "depth"),
    ],
)
def test_a_fault_is_named_with_its_line(load, typed, line, cause):
    with pytest.raises(InvalidPolicy, match=rf"policy.yaml:{line}: .*{cause}") as error:
        load(typed)
    assert str(error.value).isprintable()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("#" * (MAX_BYTES + 1), "larger than"), (b"a: \xe9\n", "not YAML text")],
    ids=["huge", "latin-1"],
)
def test_a_file_that_is_no_policy_is_refused(load, typed, cause):
    with pytest.raises(InvalidPolicy, match=cause):
        load(typed)


@pytest.mark.parametrize(("user", "cause"), [("", "needs a Unix user"), ("user: root", "could unmute")])
def test_the_system_bus_needs_a_user_without_device_rights(load, user, cause):
    load(f"agents:\n  a:\n    {user}\n")
    with pytest.raises(InvalidPolicy, match=cause):
        load(f"agents:\n  a:\n    {user}\n", system_bus=True)


def test_one_word_on_two_agents_is_refused_before_its_model_is_fetched(load, monkeypatch, tmp_path):
    monkeypatch.setenv("MAXD_MODELS", str(tmp_path))
    with pytest.raises(InvalidPolicy, match="already belongs to a"):
        load("agents: {a: {wake_words: hey_jarvis}, b: {wake_words: Hey Jarvis}}", need_models=False)


def test_overriding_one_key_keeps_the_other_defaults(load):
    alerts = load("activities: {alerts: {limit: none}}").policy.activities.alerts
    assert (alerts.limit, alerts.scheduling, alerts.min_volume) == (None, "stack", 0.3)


KEYS = st.sampled_from(sorted(set(re.findall(r'"(\w+)": \{', json.dumps(json_schema())))))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | KEYS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
)


@given(st.dictionaries(st.sampled_from(list(Policy.model_fields)), VALUES, max_size=2))
def test_anything_loads_or_is_refused_in_one_line(tmp_path_factory, policy):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text(json.dumps(policy))
    try:
        load_policy(path)
    except InvalidPolicy as error:
        assert str(error).isprintable()


def test_the_commented_policy_shows_the_defaults():
    assert load_policy(CONFIG / "policy.yaml").policy.rules() == Policy().rules()


def test_the_shipped_schema_is_current_and_admits_the_shipped_policies():
    schema = json.loads((CONFIG / "policy.schema.json").read_text())
    assert schema == json_schema(), "run: python -m maxd.policy.json_schema > config/policy.schema.json"
    for name in ("policy.yaml", "demo.yaml"):
        jsonschema.validate(YAML(typ="safe").load(CONFIG / name), schema)
    jsonschema.validate({"agents": {"a": {"user": 1000}}}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"agents": {"a": {"wakewords": []}}}, schema)

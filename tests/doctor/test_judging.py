import numpy as np
import pytest

from maxd.doctor import cards
from maxd.doctor.listening import Measurement, judge
from maxd.policy.schema import Audio

DEAD = -100


def levels(*channels):
    wavering = np.random.default_rng(0).normal(size=(20, len(channels)))
    return np.array(channels) + wavering * (np.array(channels) != DEAD)


def complaints(quiet, loud, echo_reduction=20, **audio):
    findings = judge(Measurement(levels(*quiet), levels(*loud), echo_reduction), Audio(**audio))
    return [(finding.verdict, f"{finding.text}; {finding.fix}") for finding in findings if finding.verdict != "ok"]


@pytest.mark.parametrize(
    ("quiet", "loud", "options", "verdict", "says"),
    [
        ([-60, DEAD], [-30, DEAD], {}, "warning", "channel 1 is dead"),
        ([DEAD, -60], [DEAD, -30], {}, "fault", "set audio.input_channel to 1"),
        ([-60, -60], [-60, -30], {}, "fault", "the one in use did not"),
        ([-40], [-3], {}, "warning", "clips"),
        ([-60], [-30], {"echo_reduction": 2}, "warning", "only 2 dB"),
        ([-60], [-60], {"echo_cancelling": False}, "warning", "if the board removed it"),
    ],
)
def test_each_trouble_has_its_fix(quiet, loud, options, verdict, says):
    found = complaints(quiet, loud, **options)
    assert found[0][0] == verdict
    assert says in found[0][1]


def test_an_array_that_cancels_echo_and_has_a_playback_channel_is_sound():
    assert not complaints([-60, -55, DEAD], [-59, -25, -20], 0, echo_cancelling=False)


@pytest.mark.parametrize(("program", "fix"), [("arecord", "stop arecord"), ("pipewire", "systemctl --user mask")])
def test_the_program_that_holds_a_card_is_named(tmp_path, monkeypatch, program, fix):
    for name, text in {
        "asound/card1/id": "Lite\n",
        "asound/card1/pcm0c/sub0/status": "state: RUNNING\nowner_pid   : 812\n",
        "asound/card1/pcm0p/sub0/status": "closed\n",
        "812/status": "Name:\tdata-loop\nTgid:\t800\n",
        "800/comm": f"{program}\n",
        "800/cmdline": program,
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(cards, "PROC", tmp_path)
    (finding,) = cards.explain_holders("microphone")
    assert f"the card Lite is held by {program} (process 800" in finding.text
    assert fix in finding.fix
    assert not list(cards.explain_holders("speaker"))

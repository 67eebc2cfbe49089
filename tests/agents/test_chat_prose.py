import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maxd_agents.relay.prose import LONGEST_SENTENCE, Prose, sentences

CASES = {
    "It costs 3.50 euros. Dr. Lee said so!": ["It costs 3.50 euros.", "Dr Lee said so!"],
    "42.": ["42."],
    "2**10 is 1024": ["2^10 is 1024"],
    "It is 68\u00b0F. Go out.": ["It is 68\u00b0F. Go out."],
    "# Tea\n\n- **Boil** water\n* _Wait_\n---\n> Enjoy \U0001f600": ["Tea", "Boil water", "Wait", "Enjoy"],
    "**One. Two.** Done": ["One.", "Two. Done"],
    "<THINK>\nHm. No.\n</THINK>\nYes.": ["Yes."],
    "Run:\n```sh\nls. Now\n```\nThen `cd`.": ["Run:", "Then cd."],
    "See [this](https://a.example/b) or https://www.b.example/c?d=1.": ["See this or b.example."],
    "| a | b |\n|---|---|\n| 1 | 2 |": ["a, b", "1, 2"],
    "So 2*3*4 < 25, and -5 > -6 &amp; C# is fine": ["So 2 \u00d7 3 \u00d7 4 < 25, and -5 > -6 & C# is fine"],
    '<speak>Hi<br>there <audio src="x.wav"/>you</speak>': ["Hi there you"],
    "a\x1b\x00b <th": ["a\ufffdb <th"],
    "\u4f60\u597d\u3002\u518d\u89c1\u3002": ["\u4f60\u597d\u3002", "\u518d\u89c1\u3002"],
}
FRAGMENTS = ["<think>", "</think>", "<", "`", "```", "*", ". ", "Dr. ", "Word", " ", "\n", "1.", "[", "](", "?", "\x07"]


@pytest.mark.parametrize("text", CASES)
def test_what_is_said(text):
    assert list(sentences(text)) == CASES[text]


def test_text_without_stops_is_cut_between_words():
    said = list(sentences("on and " * 500))
    assert " ".join(said) == ("on and " * 500).strip()
    assert max(map(len, said)) < LONGEST_SENTENCE + 10


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=30).map("".join), st.integers(1, 9))
def test_where_the_pieces_are_cut_makes_no_difference(text, size):
    prose, pieces = Prose(), [*(text[at : at + size] for at in range(0, len(text), size)), "\n"]
    said = [sentence for piece in pieces for sentence in prose.add(piece)]
    assert said == list(sentences(text))
    assert not set("".join(said)) & set("*`\n\x07")

"""The page's own files."""

import json
import re

import pytest

from maxd.focus.terms import Permission
from maxd.guide.present import offered
from maxd.page.routes import STATIC
from maxd.policy.sharing import Layer, Trust

SCRIPTS = "".join(file.read_text() for file in sorted(STATIC.rglob("*.js")))
TEXTS = set(re.findall(r'\b[tT]\(\s*"([^"]+)"', SCRIPTS))


@pytest.mark.parametrize("file", sorted(STATIC.glob("*.json")), ids=lambda file: file.stem)
def test_a_translation_has_every_text_and_no_other_and_keeps_its_gaps(file):
    translations = json.loads(file.read_text())
    assert translations.keys() == TEXTS
    for text, translation in translations.items():
        assert sorted(re.findall(r"{\w+}", text)) == sorted(re.findall(r"{\w+}", translation)), text


def test_every_term_and_refusal_has_its_words():
    sources = "".join(file.read_text() for file in STATIC.parent.rglob("*.py"))
    refusals = [code for line in re.findall(r"Refusal\((.*)", sources) for code in re.findall(r'"(\w+_\w+)"', line)]
    shown = {*offered(), *Permission, *Layer, *Trust, *refusals} - {"other_site", "not_json"}
    assert [term for term in shown if f"  {term}: " not in (STATIC / "terms.js").read_text()] == []

"""Sentences, and parts of sentences, that several agents say."""

import re
from collections.abc import Sequence

from maxd.sdk import Outcome

NOT_UNDERSTOOD = "Sorry, I didn't understand that."
NOT_NOW = "I can't do that right now."
EXCUSES = {
    "not_permitted": "I don't have permission to pass that on to {agent}.",
    "unavailable": "Sorry, {agent} isn't available right now.",
    "deadline": "Sorry, {agent} took too long.",
    **dict.fromkeys(("no_candidate", "declined", "no_common_layer"), NOT_UNDERSTOOD),
}


def excuse(outcome: Outcome) -> str:
    """What to tell the user of a hand-over that did not finish."""
    wording = EXCUSES.get(outcome.kind, "Sorry, something went wrong with {agent}.")
    return wording.format(agent=f"the {spoken_name(outcome.agent)} agent")


def spoken_name(name: str) -> str:
    """Another agent chose `name`, so it gets no punctuation, and too few words to pass for a sentence of ours."""
    return " ".join(re.findall(r"[^\W_]+", name)[:3])[:32]


def listed(things: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(things[:-1]), *things[-1:]]))

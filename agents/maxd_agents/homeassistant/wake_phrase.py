"""Wake words as Home Assistant names them."""

import re

PHRASES = {"ok_nabu": "okay_nabu"}


def phrase(wake_word: str) -> str:
    """A word as other satellites spell it, which is how Home Assistant knows that two rooms woke."""
    name = re.sub(r"_v[\d.]+$", "", wake_word.lower())
    name = re.sub(r"[ -]", "_", name)
    return PHRASES.get(name, name).replace("_", " ").title()

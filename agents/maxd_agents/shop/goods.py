"""What the shop sells, and finding it in a request."""

import re
from collections import Counter
from typing import NamedTuple

from maxd.sdk import plain_words
from maxd_agents.conversation import listed


class Product(NamedTuple):
    cents: int
    one: str
    many: str


GOODS = {
    "apple": Product(60, "apple", "apples"),
    "banana": Product(30, "banana", "bananas"),
    "orange": Product(70, "orange", "oranges"),
    "egg": Product(35, "egg", "eggs"),
    "milk": Product(150, "carton of milk", "cartons of milk"),
    "bread": Product(280, "loaf of bread", "loaves of bread"),
}
PRODUCT = rf"\b({'|'.join(GOODS)})(?:'?s)?\b(?! (?:juice|pie|sauce|music))"
RESPELLINGS = {
    r"\b(put|add|buy|order|get|and) too? (?!the|my|buy|order)": r"\1 2 ",
    r"\b(put|add|buy|order|get|and) for (?!the|my|me)": r"\1 4 ",
    r"\bhalf a dozen\b": "6",
    r"\b(?:couple|pair) of\b": "2",
}


def named(text: str) -> dict[str, float | None]:
    """The goods in `text`, each with how many, if it says."""
    words = plain_words(text)
    for heard, meant in RESPELLINGS.items():
        words = re.sub(heard, meant, words)
    words = re.sub(r"\b(?:(\d{1,3}) )?dozen\b", lambda found: str(12 * int(found[1] or 1)), words)
    parts = re.split(PRODUCT, words)
    found: dict[str, float | None] = {}
    for before, name in zip(parts[::2], parts[1::2], strict=False):
        clause = re.sub(r"\b(?:a|an|another)\b(?!.*\d)", "1", before.rpartition(" and ")[2])
        count = re.findall(r"\d*\.?\d+", clause)
        found[name] = float(count[-1]) if count else None
    return found


def spoken(cart: Counter[str]) -> str:
    return listed([f"{count} {GOODS[name].many if count > 1 else GOODS[name].one}" for name, count in cart.items()])


def total(cart: Counter[str]) -> int:
    return sum(GOODS[name].cents * count for name, count in cart.items())

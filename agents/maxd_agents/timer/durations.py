"""Lengths of time, as people say them and as recognisers write them."""

import re

from maxd.sdk import plain_words
from maxd_agents.conversation import listed

UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
BY_INITIAL = {name[0]: seconds for name, seconds in UNITS.items()}
UNIT = r"(?:(?:day|hour|hr|minute|min|second|sec)(?:'?s)?|(?<=\d )[hms])\b"
NUMBER = r"(?<![\w./:])(?:\d*\.)?\d+"
FRACTIONS = {
    r"(?:3 quarters?|3/4)": 0.75,
    r"(?:(?:a |1 )?quarter|1/4)": 0.25,
    r"(?:(?:a |1 )?half|1/2)": 0.5,
}
RESPELLINGS = {
    r"\b(?:a|the|my) second (?=timer|1\b)": "",
    r"\b(?:timer|time or) (?:4|2) (?=\d|an? |half)": "timer ",  # "for" and "to"
    rf"\b(?:(?:a )?couple(?: of)?|to|too) (?={UNIT})": "2 ",
    rf"\bfor (?:for|fore) (?={UNIT})": "for 4 ",
    rf"\bwon (?={UNIT})": "1 ",
    rf"\bate (?={UNIT})": "8 ",
    r"\b(an|1) our\b": "1 hour",
    rf"({UNIT}) 1$": r"\1",  # "the ten minute one"
    r"\bin a half\b": "and a half",
    r"\b(?:uh|um|please|thanks|thank you)\b ?": "",
}
PART = rf"({NUMBER}) (?:more )?({UNIT})"
UNCOUNTED = r"\d|\b(?:minus|negative|thousand|week|month|year|couple|few|(?:third|\w+th)s? of)s?\b"


def parse_duration(text: str) -> float | None:
    """Seconds. None unless `text` names one length, since a guess would ring at the wrong time."""
    text = plain_words(text)
    for heard, meant in RESPELLINGS.items():
        text = re.sub(heard, meant, text)
    text = re.sub(rf"\ban? (?={UNIT})", "1 ", _without_fractions(text.strip()))
    if not (length := re.search(rf"{PART}(?: (?:and |plus )?{PART})*", text)):
        return None
    parts = [(float(count), BY_INITIAL[unit[0]]) for count, unit in re.findall(PART, length[0])]
    units = [unit for _, unit in parts]
    before, after = text[: length.start()], text[length.end() :]
    if units[-1] in (3600, 60) and (last := re.fullmatch(r" (?:and )?(\d\d?)(?: timer)?", after)):
        parts.append((float(last[1]), units[-1] // 60))  # "one hour thirty"
        after = ""
    if units != sorted(set(units), reverse=True) or re.search(UNCOUNTED, before + after):  # "an hour, no, ten minutes"
        return None
    return sum(count * unit for count, unit in parts)


def _without_fractions(text: str) -> str:
    for fraction, value in FRACTIONS.items():
        decimals = str(value)[1:]
        text = re.sub(rf"\b(\d+) (?:and |(?=\d/)){fraction} (?={UNIT})", rf"\g<1>{decimals} ", text)
        text = re.sub(rf"\b{fraction} (?:of )?(?:an? )?(?={UNIT})", f"{value} ", text)
        text = re.sub(rf"(?<!\d )\b(?:an? )?((?:day|hour|minute|second) and {fraction})", r"1 \1", text)
        text = re.sub(rf"\b(\d+) ({UNIT}) and {fraction}", rf"\g<1>{decimals} \2", text)
    return text


def spoken(seconds: float) -> str:
    """As in "1 hour and 30 minutes"."""
    left, parts = max(1, round(seconds)), []
    for name, size in UNITS.items():
        count, left = divmod(left, size)
        if count:
            parts.append(f"{count} {name}{'s' if count > 1 else ''}")
    return listed(parts)

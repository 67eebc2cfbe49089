"""A transcript in one spelling, however the recogniser wrote it."""

import re
import unicodedata

ONES = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: n for n, word in enumerate(ONES.split())} | {word: 20 + 10 * n for n, word in enumerate(TENS.split())}

DIGIT = "|".join(ONES.split()[1:10])
SMALL = rf"(?:(?:{TENS.replace(' ', '|')})(?: (?:{DIGIT})\b)?|{ONES.replace(' ', '|')})\b"
NUMBER = rf"\b(?:(?:(?:a|{DIGIT}) )?hundred\b(?: (?:and )?{SMALL})?|{SMALL})"
WORD = r"\d+(?:[/:]\d+)+|\d+(?:\.\d+)?|(?<![\w.])\.\d+|[^\W\d_]+(?:'[^\W\d_]+)?|%"


def plain_words(transcript: str) -> str:
    """Lower case, with no punctuation or accents, and numbers in digits: "Twenty-five mins!" gives "25 mins"."""
    text = transcript.casefold().replace("\u2019", "'").replace("&", " and ").replace("\u00bd", " 1/2")
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = " ".join(re.findall(WORD, re.sub(r"(?<=\d),(?=\d{3})", "", text)))
    text = re.sub(NUMBER, _digits, text)
    return re.sub(r"(?:\b(\d+) |\b)point((?: \d+)+)", lambda m: f"{m[1] or 0}.{m[2].replace(' ', '')}", text)


def _digits(number: re.Match[str]) -> str:
    total = 0
    for word in number[0].split():
        total = (total or 1) * 100 if word == "hundred" else total + VALUES.get(word, 0)
    return str(total)

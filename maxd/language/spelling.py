"""Comparing words however a person or a recogniser spelt them."""

import re
import unicodedata

SAME_SOUND = [("ph", "f"), ("ck|q|c(?![eihy])", "k"), ("c(?!h)|z", "s"), ("x", "ks"), ("y|ee|ea|ie", "i"), ("wh", "w")]


def words_of(text: str) -> list[str]:
    """In lower case, without accents, apostrophes or punctuation."""
    plain = re.sub(r"['\u2019\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", plain)


def sound_of(name: str) -> str:
    """The same for spellings that sound alike, such as "Shoppe" and "shop", or "Tune In" and "TuneIn"."""
    sound = "".join(words_of(name)).removeprefix("the" if name.lower().startswith("the ") else "")
    for spelling, letter in SAME_SOUND:
        sound = re.sub(spelling, letter, sound)
    return re.sub(r"(?<=...)e$", "", re.sub(r"(\D)\1+", r"\1", sound))

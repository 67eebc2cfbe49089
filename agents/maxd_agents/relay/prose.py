"""Turns text that was written for a screen into sentences to say, while it is still arriving."""

import re
import unicodedata
from collections.abc import AsyncGenerator, AsyncIterable, Iterator

from markdown_it import MarkdownIt
from sentence_stream import SentenceBoundaryDetector

LONGEST_SENTENCE = 300  # characters; a longer one is cut between words, so that speech need not wait for its end

SILENT = {f"<{tag}>": f"</{tag}>" for tag in ("think", "thinking", "thought", "reasoning")}
SILENT |= {"[think]": "[/think]", "```": "```", "~~~": "~~~"}
"""What opens a block that is not read out, and what closes it."""

# Without "list", which would take the answer "42." for an empty item.
MARKDOWN = MarkdownIt("commonmark").enable("strikethrough").disable(["list", "code", "html_block", "reference"])
TIDYING = [
    (r"^[-+•] (?:\[[ x]\] )?", ""),
    (r"\bhttps?://(?:www\.)?([\w.-]*\w)(?:\S*[\w/])?", r"\1"),
    (r"[*`]|~~|\\[][()]", ""),  # emphasis that spans sentences, and the brackets of formulas
    (r"^\s*\||\|\s*$|_", " "),
    (r"\s*\|", ","),
    (r"(?<!\u00b0)\b(Mrs?|Ms|Dr|Prof|St|Mt|[A-Z])\.(?= )", r"\1"),  # the voice would stop at these
    (r"[\u2600-\u27bf\u2b50\ufe0f\U0001f000-\U0001faff]", ""),  # the voice would name each emoji
]


class Prose:
    """`add` each piece of a text, then a line break. Where the pieces are cut makes no difference."""

    def __init__(self) -> None:
        self._undecided = ""
        self._closer = ""
        self._detector = SentenceBoundaryDetector()
        self._unsplit, self._length = "", 0

    def add(self, piece: str) -> Iterator[str]:
        for character in piece:
            for shown in self._unless_silent(character):
                yield from filter(None, map(plain, self._split(shown)))

    def _unless_silent(self, character: str) -> str:
        """Holds back what may turn out to be the mark that opens or closes a silent block."""
        text, passed = self._undecided + character, ""
        marks = [self._closer] if self._closer else SILENT
        while not any(mark.startswith(text.lower()) for mark in marks):
            text, passed = text[1:], passed + text[0]
        shown, self._undecided = "" if self._closer else passed, text
        if text.lower() in marks:
            self._closer, self._undecided = "" if self._closer else SILENT[text.lower()], ""
            return shown + "\n"
        return shown

    def _split(self, character: str) -> list[str]:
        self._length += 1
        self._unsplit += character
        cut = character == "\n" or self._length > LONGEST_SENTENCE * (1 if character == " " else 2)
        if not cut and not character.isalpha():  # only a letter settles a boundary, and rescanning costs time
            return []
        found, self._unsplit = self._detector.add_chunk(self._unsplit), ""
        if cut:
            found.append(self._detector.finish())
        if found:
            self._length = 0
        return found


def sentences(text: str) -> Iterator[str]:
    return Prose().add(text + "\n")


async def streamed_sentences(pieces: AsyncIterable[str]) -> AsyncGenerator[str]:
    prose = Prose()
    async for piece in pieces:
        for sentence in prose.add(piece):
            yield sentence
    for sentence in prose.add("\n"):
        yield sentence


def plain(sentence: str) -> str:
    """Without markup, emoji or control characters. Empty if no word is left."""
    sentence = re.sub(r"(?<=\d)\*(?=\d)|(?<=[\w)]) \* (?=[\w(])", " \u00d7 ", sentence)  # a product is no emphasis
    sentence = re.sub(r"(?<=\d)\*\*(?=\d)", "^", sentence)  # nor is a power
    tokens = [token for block in MARKDOWN.parse(sentence) for token in block.children or ()]
    text = "".join(token.content if token.type in ("text", "code_inline") else _gap(token.content) for token in tokens)
    for pattern, replacement in TIDYING:
        text = re.sub(pattern, replacement, text)
    text = "".join(c for c in " ".join(text.split()) if unicodedata.category(c) not in ("Cc", "Cs"))
    return text if any(character.isalnum() for character in text) else ""


def _gap(markup: str) -> str:
    return " " if re.match(r"</?(?:br|p|li|div|td)\b", markup) else ""

"""Why a dialog was opened that its agent did not ask for. The agent is told the `kind`, and each field that is set."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Cause:
    kind: ClassVar[str]


@dataclass(frozen=True)
class Wake(Cause):
    """A wake word was heard. This one type goes from the hearing path to the agent."""

    kind = "wake_word"
    word: str
    score: float
    level: float
    """How loud the word was: the RMS of its loudest 0.3 s, in dB relative to full scale, so at most 0."""
    time: float
    """When the word ended, on the machine's monotonic clock. If sound was going on as it woke, that moment instead."""
    audio: bytes | None = None
    """Up to two seconds that end with the word, as 16 kHz mono s16le."""

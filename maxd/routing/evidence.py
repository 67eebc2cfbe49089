"""What the worker finds out about a request, and what it is told of agents and the policy."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

Groups = dict[str, list[str]]
"""Example phrases, by what they are examples of."""

PatternPairs = list[tuple[str | None, str | None]]
"""Of each correction: its pattern on the request, and on the previous reply."""

# No agent's id begins with an underscore, and no intent's name is empty.
POLICY_OWNERS = URGENT_OWNER, SENSITIVE_OWNER = "_urgent", "_sensitive"
SUBJECT = ""
"""The group of an agent's synopsis and topics."""
NEITHER = ""
"""The policy's group of requests that resemble its other groups, and belong to none."""


class Profile(TypedDict):
    groups: Groups
    patterns: list[str]
    reply_patterns: list[str]


class Setup(TypedDict):
    model: str | None
    cache: str | None
    base: str
    selector: str | None
    corrections: PatternPairs
    policy: dict[str, Groups]


class Match(NamedTuple):
    """An agent's intent that is most like the request."""

    score: float = 0.0
    intent: str = ""
    by_model: bool = True

    def reason(self) -> str:
        source = f"the examples of {self.intent}" if self.intent else "its synopsis and topics"
        return f"close in meaning to {source}" if self.by_model else f"shares words with {source}"


@dataclass(frozen=True)
class Evidence:
    matches: dict[str, Match] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    """By agent, the reason."""
    corrections: list[int] = field(default_factory=list)
    urgent: dict[str, float] = field(default_factory=dict)
    sensitive: dict[str, float] = field(default_factory=dict)

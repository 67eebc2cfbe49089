"""What the worker finds out about a request, and what it is told of agents and the policy."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

Groups = dict[str, list[str]]
"""Example phrases, by what they are examples of."""

CorrectionPatterns = list[tuple[str | None, str | None, bool]]
"""Of each correction: its patterns on the request and the previous reply, and whether it can keep a request back."""

# No agent's id begins with an underscore, and no intent's name is empty.
POLICY_OWNERS = URGENT_OWNER, SENSITIVE_OWNER = "_urgent", "_sensitive"
SUBJECT = ""
"""The group of an agent's synopsis and topics."""
NEITHER = ""
"""The policy's group of requests that resemble its other groups, and belong to none."""
SETUP_NUMBER = -1
"""The worker answers with this number once it has loaded the model and learnt the policy."""


class Profile(TypedDict):
    groups: Groups
    patterns: list[str]
    reply_patterns: list[str]


class Setup(TypedDict):
    model: str | None
    wants_model: bool
    """Whether the policy names one, even if it was not found."""
    cache: str | None
    base: str
    selector: str | None
    corrections: CorrectionPatterns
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
    corrections_unjudged: bool = False
    """A correction that can keep a request back could not be run."""
    sensitive_unjudged: bool = False
    matches_unjudged: bool = False


NO_ANSWER = Evidence(corrections_unjudged=True, sensitive_unjudged=True, matches_unjudged=True)

"""The one record of who is present. Only the engine changes it."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from maxd.focus.terms import DEVICE
from maxd.policy.sharing import Layer


class QuestionKind(StrEnum):
    BID = auto()
    CONSULT = auto()
    ITEM = auto()


@dataclass(frozen=True, eq=False)
class Registration:
    agent: str
    connection: str
    layers: frozenset[Layer] = frozenset()
    """The forms of request that it takes. With none, nothing is delegated to it."""
    answers: frozenset[QuestionKind] = frozenset()


@dataclass
class Registry:
    by_connection: dict[str, Registration] = field(default_factory=dict)
    """An agent has one connection, but any number may stand for the device."""
    startable: set[str] = field(default_factory=set)
    launched_for: dict[str, str] = field(default_factory=dict)
    """For each agent that was launched or is starting, the agent that had something for it."""

    @property
    def running(self) -> dict[str, Registration]:
        return {each.agent: each for each in self.by_connection.values() if each.agent != DEVICE}

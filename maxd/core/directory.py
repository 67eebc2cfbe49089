"""The running agents: what each says it takes, and asking them questions that they may never answer."""

import asyncio
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from maxd.errors import WrongState
from maxd.policy.sharing import Layer


class Question(StrEnum):
    BID = auto()
    CONSULT = auto()
    ITEM = auto()


@dataclass
class Member:
    layers: frozenset[Layer]
    """Of a request. With none, it takes no delegation."""
    answers: frozenset[Question]
    signal: Callable[..., None]
    """Takes a signal's name and arguments."""


class Directory:
    def __init__(self) -> None:
        self.members: dict[str, Member] = {}
        self.launched_by: dict[str, str] = {}
        self.launch: Callable[[str], None] = lambda _: None
        self._open: dict[int, tuple[str, asyncio.Future[dict[str, Any] | None]]] = {}
        self._ids = (n % (2**32 - 1) + 1 for n in itertools.count())

    def remove(self, agent: str) -> None:
        self.members.pop(agent, None)
        self.launched_by.pop(agent, None)
        for asked, future in self._open.values():
            if asked == agent and not future.done():
                future.set_result(None)

    def answers(self, agent: str, question: Question) -> bool:
        return agent in self.members and question in self.members[agent].answers

    def tell(self, agent: str, signal: str, *arguments: object) -> None:
        if member := self.members.get(agent):
            member.signal(signal, *arguments)

    async def ask(
        self, agent: str, question: Question, details: dict[str, Any], seconds: float
    ) -> dict[str, Any] | None:
        """None if no answer comes in time."""
        if not self.answers(agent, question):
            return None
        id, future = next(self._ids), asyncio.get_running_loop().create_future()
        self._open[id] = agent, future
        self.tell(agent, "Asked", id, question, details)
        try:
            await asyncio.wait([future], timeout=seconds)
        finally:
            del self._open[id]
        return future.result() if future.done() else None

    def answer(self, agent: str, id: int, answer: dict[str, Any]) -> None:
        asked, future = self._open.get(id, (None, None))
        if asked != agent or future is None or future.done():
            raise WrongState(f"question {id} is not open")
        future.set_result(answer)

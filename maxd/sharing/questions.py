"""Asks running agents questions that they may never answer."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from maxd.core.engine import Engine
from maxd.core.registry import QuestionKind, Registration
from maxd.errors import WrongState
from maxd.focus.events import Event

Answer = dict[str, Any]


@dataclass(frozen=True)
class Asked(Event):
    agent: str
    id: int
    kind: QuestionKind
    details: Mapping[str, Any]


@dataclass
class OpenQuestion:
    to: Registration
    answer: Answer | None = None


class Questions:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._open: dict[int, OpenQuestion] = {}
        self._ids = (n % (2**32 - 1) + 1 for n in itertools.count())

    def answers(self, agent: str, kind: QuestionKind) -> bool:
        registration = self._engine.registry.running.get(agent)
        return registration is not None and kind in registration.answers

    async def ask(self, agent: str, kind: QuestionKind, details: Mapping[str, Any], seconds: float) -> Answer | None:
        """None if no answer comes in time, or the agent leaves."""
        if not self.answers(agent, kind):
            return None
        registry, id = self._engine.registry, next(self._ids)
        question = self._open[id] = OpenQuestion(registry.running[agent])

        def settled() -> bool:
            return question.answer is not None or registry.by_connection.get(question.to.connection) is not question.to

        try:
            self._engine.notify(Asked(agent, id, kind, details))
            await self._engine.until(settled, seconds)
        finally:
            del self._open[id]
        return question.answer

    def answer(self, agent: str, id: int, answer: Answer) -> None:
        question = self._open.get(id)
        if question is None or question.to.agent != agent or question.answer is not None:
            raise WrongState(f"question {id} is not open")
        with self._engine.step():
            question.answer = answer

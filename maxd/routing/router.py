"""Selection as the control process uses it: keeps the manifests, asks the worker, and applies the rules in time."""

import asyncio
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from maxd.errors import InvalidArgument, InvalidPolicy, MaxdError
from maxd.policy.routing import Routing
from maxd.routing import model
from maxd.routing.evidence import NEITHER, SENSITIVE_OWNER, SUBJECT, URGENT_OWNER, Evidence, Match, Profile, Setup
from maxd.routing.link import WorkerLink
from maxd.routing.manifest import Manifest
from maxd.routing.names import Names
from maxd.routing.phrases import NOT_URGENT, URGENT
from maxd.routing.rules import Choice, Situation, choose, distinct
from maxd.routing.topics import ORDINARY, TOPICS, Signs
from maxd.routing.triggers import Corrections

__all__ = ["MAX_TEXT", "Choice", "Router", "check_names"]

MAX_TEXT = 2000
# Seconds of CPU for a correction in this process. One that overruns is turned off, and so costs it only once.
CORRECTION_BUDGET = 0.01
WORD_BREAK = re.compile(r"[_.-]|(?<=[a-z])(?=[A-Z])")


def check_names(from_policy: Mapping[str, Mapping[str, Any]], agents: Collection[str]) -> Names:
    """The names that the policy gives. Raises InvalidPolicy if two agents would answer to one."""
    names = Names(agents)
    for id, given in from_policy.items():
        if conflict := names.conflict(id, given.get("names", ())):
            raise InvalidPolicy(conflict)
        names.give(id, given.get("names", ()))
    return names


class Router:
    def __init__(self, cache_folder: Path | None) -> None:
        self._cache = cache_folder
        self._routing = Routing()
        self._from_policy: Mapping[str, Mapping[str, Any]] = {}
        self._agents: Collection[str] = ()
        self._declared: dict[str, Manifest] = {}
        self._manifests: dict[str, Manifest] = {}
        self._names = Names()
        self._base = Path()
        self._worker: WorkerLink | None = None
        self._model_problem = ""
        self._problems: dict[str, str] = {}
        self._corrections = Corrections([], self._problems)
        """For when the worker gives no answer."""

    @property
    def status(self) -> str:
        """`off` while no agent has a manifest, `ok`, or what is wrong."""
        if not self._worker and not self._problems:
            return "off"
        problems = [self._model_problem, self._worker.problem] if self._worker else []
        return "; ".join(filter(None, [*problems, *self._problems.values()])) or "ok"

    def configure(
        self,
        routing: Routing,
        from_policy: Mapping[str, Mapping[str, Any]],
        agents: Collection[str],
        base: Path = Path(),
    ) -> None:
        """`base` is the policy's folder. What agents have declared stays, less any name that is now another's."""
        self._names = check_names(from_policy, agents)
        self.close()
        self._routing, self._from_policy, self._agents, self._base = routing, from_policy, set(agents), base
        self._declared = {id: manifest for id, manifest in self._declared.items() if id in agents}
        self._manifests, self._problems = {}, {}
        self._corrections = Corrections(routing.correction_patterns(), self._problems, CORRECTION_BUDGET)
        for id in agents:
            if id in self._declared or id in from_policy:
                manifest = self._overridden(self._declared.get(id) or Manifest(id=id))
                free = tuple(name for name in manifest.names if not self._names.conflict(id, [name]))
                self._adopt(manifest.model_copy(update={"names": free}))

    def declare(self, agent: str, manifest: Manifest) -> None:
        if manifest.id != agent or agent not in self._agents:
            raise InvalidArgument(f"manifest.id: {agent} cannot declare a manifest for {manifest.id}")
        effective = self._overridden(manifest)
        if conflict := self._names.conflict(agent, effective.names):
            raise InvalidArgument(f"manifest.names: {conflict}")
        self._declared[agent] = manifest
        if effective != self._manifests.get(agent):
            self._adopt(effective)

    def manifests(self) -> dict[str, Manifest]:
        return dict(self._manifests)

    async def ready(self) -> None:
        """Waits until every manifest so far is embedded, or the worker has failed. `select` needs no such wait."""
        if self._worker:
            await self._worker.ask("settle", {}, deadline=None)

    async def select(self, text: str, **context: Any) -> list[Choice]:
        """Takes the arguments of `explain`."""
        return (await self.explain(text, **context))[0]

    async def explain(
        self,
        text: str,
        *,
        available: Collection[str],
        exclude: Collection[str] = (),
        previous_reply: str = "",
        continuing: str | None = None,
        linked: str | None = None,
        language: str = "",
    ) -> tuple[list[Choice], Situation]:
        """The agents for a request, best first, and what the choice rested on."""
        if len(text) > MAX_TEXT:
            raise InvalidArgument(f"the request is longer than {MAX_TEXT} characters")
        deadline = asyncio.get_running_loop().time() + self._routing.deadline
        # A reload may come during a wait, so everything is read before the first.
        worker, called, reply = self._worker, self._names.called(text), previous_reply[-MAX_TEXT:]
        allowed = {id for id in available if id in self._agents and id not in exclude}
        corrections = self._corrections
        situation = Situation(text, self._routing, self.manifests(), allowed, called, continuing, linked, language)
        question = {"text": text, "gist": called.rest if called else text, "reply": reply}
        if worker is None or (found := await worker.ask("examine", question, deadline)) is None:
            situation = replace(situation, evidence=Evidence(corrections=corrections.matching(text, reply)))
            return choose(situation), situation
        found["matches"] = {id: Match(*match) for id, match in found["matches"].items()}
        situation = replace(situation, evidence=Evidence(**found))
        choices = choose(situation)
        if situation.routing.selector:
            picked = await worker.ask("select", {"request": _for_selector(situation, reply, choices)}, deadline)
            if picked is not None:
                choices = _from_selector(situation, picked, choices)
        return choices, situation

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def _overridden(self, manifest: Manifest) -> Manifest:
        return manifest.model_copy(update=self._from_policy.get(manifest.id))

    def _adopt(self, manifest: Manifest) -> None:
        self._manifests[manifest.id] = manifest
        self._names.give(manifest.id, manifest.names)
        self._worker = self._worker or WorkerLink(self._setup())
        self._worker.update(manifest.id, _profile(manifest))

    def _setup(self) -> Setup:
        routing = self._routing
        try:
            folder, self._model_problem = model.find(routing.model, self._base), ""
        except MaxdError as error:
            folder, self._model_problem = None, f"matching by words alone, since {error}"
        urgent = {str(name): [*URGENT.get(name, ()), *it.examples] for name, it in routing.high_priority.items()}
        topics = {name: [*TOPICS.get(name, Signs()).examples, *it.examples] for name, it in routing.sensitive.items()}
        return Setup(
            model=str(folder) if folder else None,
            cache=str(self._cache) if self._cache else None,
            base=str(self._base),
            selector=routing.selector,
            corrections=routing.correction_patterns(),
            policy={
                URGENT_OWNER: urgent and urgent | {NEITHER: list(NOT_URGENT)},
                SENSITIVE_OWNER: topics and topics | {NEITHER: list(ORDINARY)},
            },
        )


def _profile(manifest: Manifest) -> Profile:
    """An intent's name counts as an example: it is often the plainest, and the fewer there are the more it helps."""
    groups = {name: [WORD_BREAK.sub(" ", name), *examples] for name, examples in manifest.intents.items()}
    groups[SUBJECT] = list(filter(None, [manifest.synopsis, *manifest.topics]))
    return Profile(
        groups=groups,
        patterns=list(manifest.patterns),
        reply_patterns=list(manifest.reply_patterns),
    )


def _for_selector(s: Situation, reply: str, choices: list[Choice]) -> dict[str, Any]:
    return {
        "text": s.text,
        "previous_reply": reply,
        "language": s.language,
        "continuing": s.continuing,
        "linked": s.linked,
        "available": sorted(s.available),
        "similarity": {id: s.match(id).score for id in s.manifests},
        "sensitive": s.sensitive_topics,
        "choices": [asdict(choice) for choice in choices],
    }


def _from_selector(s: Situation, ids: list[str], built_in: list[Choice]) -> list[Choice]:
    """Scores fall with the selector's order. An agent that the rules chose too keeps its rule and intent."""
    known = {choice.id: choice for choice in built_in}
    reason = "chosen by the policy's selector"
    choices = distinct(known.get(id) or s.choice("selector", id, 1, reason) for id in ids if id in s.available)
    return [
        replace(choice, score=round(1 / rank, 3), reason=reason)
        for rank, choice in enumerate(choices[: s.routing.cap], 1)
    ]

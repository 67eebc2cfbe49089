"""Carries a request from one agent to others: delegation, which lends the floor, and mediation, which keeps it."""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Any

from maxd.control import context
from maxd.control.consent import permitted, returned
from maxd.control.core import Core
from maxd.control.directory import Question
from maxd.control.selection import select
from maxd.errors import Denied, InvalidArgument, WrongState
from maxd.focus.claims import Suspension, Turn
from maxd.focus.terms import Reason
from maxd.policy.sharing import Layer
from maxd.sharing.items import Grant, Item
from maxd.sharing.privacy import Flow

REQUEST_LAYERS = frozenset({Layer.AUDIO, Layer.TEXT, Layer.INTENT})


@dataclass(frozen=True)
class Request:
    text: str = ""
    intent: str = ""
    slots: str = "{}"
    audio: bool = False
    language: str = ""
    purpose: str = ""
    voice: str = ""
    history: bool = False
    items: dict[Item, bool] = field(default_factory=dict)
    """The host's items that go along, and whether each may be written."""
    matched: str = ""
    """The intent of the target's manifest that the router found the text to be like."""

    @property
    def layers(self) -> list[Layer]:
        has = {Layer.AUDIO: self.audio, Layer.TEXT: self.text, Layer.INTENT: self.intent}
        return [layer for layer in has if has[layer]]

    def flows(self, giver: str, receiver: str, takes: frozenset[Layer]) -> list[Flow]:
        return [Flow(giver, receiver, layer, purpose=self.purpose) for layer in self.layers if layer in takes]

    def reveal(self, flows: list[Flow]) -> dict[str, Any]:
        """As much of the request as `flows` cover."""
        parts: dict[Layer, dict[str, Any]] = {
            Layer.TEXT: {"text": self.text, "matched": self.matched or None},
            Layer.INTENT: {"intent": self.intent, "slots": self.slots},
            Layer.AUDIO: {"audio": True},
        }
        told = {"giver": flows[0].giver, "purpose": self.purpose, "language": self.language, "voice": self.voice}
        told |= {key: value for flow in flows for key, value in parts.get(flow.layer, {}).items()}
        return {key: value for key, value in told.items() if value}


async def delegate(core: Core, suspension: Suspension, request: Request, targets: list[str]) -> None:
    """Tries `targets`, or else the router's choices, until one accepts. Then the host gets the floor back."""
    outcome: dict[str, Any] = {"outcome": "no_candidate"}
    with contextlib.suppress(WrongState):  # the host has taken the floor back, or has ended
        candidates = dict.fromkeys(targets, request)
        if not targets:
            choices = await select(
                core,
                suspension.host.agent,
                request.text,
                core.history.last_reply(),
                exclude=core.board.tried(),
                language=request.language,
            )
            candidates = {
                choice.id: replace(request, text=choice.text or request.text, matched=choice.intent)
                for choice in choices
            }
        for agent, as_asked in candidates.items():
            accepted, outcome = await _try(core, suspension, agent, as_asked)
            if accepted:
                break
        with core.step() as machine:
            machine.resume(suspension, outcome)


async def _try(core: Core, suspension: Suspension, agent: str, request: Request) -> tuple[bool, dict[str, Any]]:
    host = suspension.host
    try:
        core.machine.check_delegate(suspension, agent)
        flows = request.flows(host.agent, agent, _takes(core, agent))
        if not flows:
            return False, {"outcome": "no_common_layer", "agent": agent}
        if any(core.privacy.verdict(flow) is not False for flow in flows):
            flows = await permitted(core, [*flows, *_context_flows(host.agent, agent, request)], host)
        else:
            flows = []
        if not any(flow.layer in REQUEST_LAYERS for flow in flows):
            return False, {"outcome": "not_permitted", "agent": agent}
        with core.step() as machine:
            turn = machine.lend(suspension, agent)
    except (Denied, InvalidArgument) as error:
        return False, {"outcome": Reason.UNAVAILABLE, "agent": agent, "why": str(error)}

    await core.until(lambda: not turn.launching or turn not in core.board.claims)
    if turn in core.board.claims:
        _introduce(core, host, turn, request, flows)
    await returned(core, suspension)
    if suspension.over or not suspension.returned:
        raise WrongState("the hand-over is over")
    last, reason = suspension.returned  # not `turn`, if that transferred the floor
    if last is turn and not turn.accepted and reason is Reason.FINISHED:
        reason = Reason.DECLINED
    result = await _result(core, last.agent, host, last.result, request.purpose)
    return last.accepted or last is not turn, {"outcome": reason, "agent": last.agent, **result}


def _takes(core: Core, agent: str) -> frozenset[Layer]:
    """Until an agent has started, it may turn out to take anything."""
    return core.directory.members[agent].layers if agent in core.directory.members else REQUEST_LAYERS


def _context_flows(giver: str, receiver: str, request: Request) -> list[Flow]:
    history = [Flow(giver, receiver, Layer.HISTORY, purpose=request.purpose)] if request.history else []
    return history + [Flow(giver, receiver, Layer.DATA, item.name, request.purpose) for item in request.items]


def _introduce(core: Core, host: Turn, turn: Turn, request: Request, flows: list[Flow]) -> None:
    takes = _takes(core, turn.agent) | {Layer.HISTORY, Layer.DATA}
    flows = [flow for flow in flows if flow.layer in takes and core.privacy.verdict(flow) is not False]
    layers, names = {flow.layer for flow in flows}, {flow.item for flow in flows}
    with core.step() as machine:
        if not layers & REQUEST_LAYERS:
            return machine.end(turn, Reason.DECLINED)
        cause = {"kind": "delegation", **request.reveal(flows), "tried": sorted(core.board.tried() - {turn.agent})}
        if Layer.AUDIO in layers:
            utterances = core.microphone.gate.utterances
            utterances[turn] = utterances.get(host, bytearray())
        if Layer.HISTORY in layers:
            cause["history"] = context.lines(core, {host.agent})
            core.directory.tell(host.agent, "Used", "", turn.agent, request.purpose, "history")
        shared = {item: writable for item, writable in request.items.items() if item.name in names}
        for item, writable in shared.items():
            item.grants[turn.agent] = Grant(request.purpose, writable, consented=True)
        cause["items"] = [context.name_for(core, turn.agent, item.reference) for item in shared] or None
        for flow in flows:
            if flow.layer is not Layer.DATA:  # an item is recorded when it is read
                core.privacy.used(flow)
        return machine.introduce(turn, cause)


async def consult(core: Core, host: Turn, agent: str, request: Request) -> dict[str, Any]:
    """Asks `agent` behind the scenes. The outcome has the form of a delegation's."""
    deadlines = core.board.rules.actors[agent].deadlines
    if agent not in core.board.present and agent in core.board.startable:
        core.launch(agent, by=host.agent)
        await core.until(
            lambda: agent in core.board.present or agent not in core.directory.launched_by, deadlines["launch"]
        )
    if not core.directory.answers(agent, Question.CONSULT):
        return {"outcome": Reason.UNAVAILABLE, "agent": agent}
    flows = await permitted(core, request.flows(host.agent, agent, frozenset({Layer.TEXT, Layer.INTENT})), host)
    if not flows:
        return {"outcome": "not_permitted", "agent": agent}
    for flow in flows:
        core.privacy.used(flow)
    # Half, so that the host still has time to tell the user.
    patience = core.board.rules.actors[host.agent].deadlines["thinking"] / 2 if host in core.board.claims else 0
    answer = await core.directory.ask(agent, Question.CONSULT, request.reveal(flows), patience)
    if answer is None or "result" not in answer:
        return {"outcome": Reason.DEADLINE if answer is None else Reason.DECLINED, "agent": agent}
    return {
        "outcome": Reason.FINISHED,
        "agent": agent,
        **await _result(core, agent, host, answer["result"], request.purpose),
    }


async def _result(core: Core, giver: str, host: Turn, result: str | None, purpose: str) -> dict[str, Any]:
    if result is None:
        return {}
    flow = Flow(giver, host.agent, Layer.RESULT, purpose=purpose)
    if not await permitted(core, [flow], host):
        return {"withheld": True}
    core.privacy.used(flow)
    return {"result": result}

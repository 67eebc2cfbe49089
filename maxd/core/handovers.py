"""Carries a request from one agent to others: delegation, which lends the floor, and mediation, which keeps it."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from maxd.core import context
from maxd.core.consent import permitted, returned
from maxd.core.core import Core
from maxd.core.directory import Question
from maxd.core.selection import select
from maxd.errors import Denied, InvalidArgument, WrongState
from maxd.focus.claims import Dialog, Suspension
from maxd.focus.terms import Reason
from maxd.policy.sharing import Layer
from maxd.sharing.items import Grant, Item
from maxd.sharing.privacy import Flow

REQUEST_LAYERS = frozenset({Layer.AUDIO, Layer.TEXT, Layer.INTENT})
UNWILLING = (Reason.DECLINED, "no_common_layer")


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

    def can_go_by(self, flows: Collection[Flow]) -> bool:
        """Any one of its layers will do, and it can do without the history, but not without an item."""
        carried = {flow.item for flow in flows}
        return any(flow.layer in REQUEST_LAYERS for flow in flows) and all(item.name in carried for item in self.items)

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
    outcomes: list[dict[str, Any]] = []
    accepted = False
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
            outcomes.append(outcome)
            if accepted:
                break
        with core.step() as machine:
            machine.resume(suspension, _summary(outcomes, accepted))


def _summary(outcomes: list[dict[str, Any]], accepted: bool) -> dict[str, Any]:
    """If nobody accepted, the user needs to hear what kept the best candidate from it, not that a lesser one passed."""
    if not outcomes:
        return {"outcome": "no_candidate"}
    main = outcomes[-1] if accepted else min(outcomes, key=lambda outcome: outcome["outcome"] in UNWILLING)
    return main | {"others": {other["agent"]: other["outcome"] for other in outcomes if other is not main} or None}


async def _try(core: Core, suspension: Suspension, agent: str, request: Request) -> tuple[bool, dict[str, Any]]:
    host = suspension.host
    try:
        core.machine.check_delegate(suspension, agent)
        flows = request.flows(host.agent, agent, _takes(core, agent))
        if not flows:
            return False, {"outcome": "no_common_layer", "agent": agent}
        flows += _context_flows(host.agent, agent, request)
        worth_asking = request.can_go_by([flow for flow in flows if core.privacy.verdict(flow) is not False])
        flows = await permitted(core, flows, suspension if worth_asking else None)
        if not request.can_go_by(flows):
            return False, {"outcome": "not_permitted", "agent": agent}
        verdicts = {flow: core.privacy.verdict(flow) for flow in flows}
        with core.step() as machine:
            dialog = machine.lend(suspension, agent)
    except (Denied, InvalidArgument) as error:
        return False, {"outcome": Reason.UNAVAILABLE, "agent": agent, "why": str(error)}

    await core.until(lambda: not dialog.launching or dialog not in core.board.claims)
    # A launch takes a while, in which the policy or the user's mind may have changed.
    flows = [flow for flow in flows if core.privacy.verdict(flow) in (True, verdicts[flow])]
    with core.step():
        if dialog in core.board.claims:
            _introduce(core, host, dialog, request, flows)
    await returned(core, suspension)
    if suspension.over or not suspension.returned:
        raise WrongState("the hand-over is over")
    last, reason = suspension.returned  # not `turn`, if that transferred the floor
    if last is dialog and not dialog.accepted and reason is Reason.FINISHED:
        reason = Reason.DECLINED
    accepted = last.accepted or last is not dialog
    if dialog.cause and not accepted:
        for item in request.items:
            item.grants.pop(agent, None)
    result = await _result(core, last.agent, suspension, last.result, request.purpose)
    return accepted, {"outcome": reason, "agent": last.agent, **result}


def _takes(core: Core, agent: str) -> frozenset[Layer]:
    """Until an agent has started, it may turn out to take anything."""
    return core.directory.members[agent].layers if agent in core.directory.members else REQUEST_LAYERS


def _context_flows(giver: str, receiver: str, request: Request) -> list[Flow]:
    history = [Flow(giver, receiver, Layer.HISTORY, purpose=request.purpose)] if request.history else []
    return history + [Flow(giver, receiver, Layer.DATA, item.name, request.purpose) for item in request.items]


def _introduce(core: Core, host: Dialog, dialog: Dialog, request: Request, flows: list[Flow]) -> None:
    """Call it within a step."""
    takes = _takes(core, dialog.agent) | {Layer.HISTORY, Layer.DATA}
    flows = [flow for flow in flows if flow.layer in takes]
    if not request.can_go_by(flows):
        return core.machine.end(dialog, Reason.DECLINED)
    layers = {flow.layer for flow in flows}
    cause = {"kind": "delegation", **request.reveal(flows), "tried": sorted(core.board.tried() - {dialog.agent})}
    cause["offer"] = list(dialog.offer)
    if Layer.AUDIO in layers:
        utterances = core.microphone.gate.utterances
        utterances[dialog] = utterances.get(host, bytearray())
    if Layer.HISTORY in layers:
        cause["history"] = context.lines(core, {host.agent})
        core.directory.tell(host.agent, "Used", "", dialog.agent, request.purpose, "history")
    for item, writable in request.items.items():
        item.grants[dialog.agent] = Grant(request.purpose, writable, consented={host.agent})
    cause["items"] = [context.name_for(core, dialog.agent, item.reference) for item in request.items] or None
    for flow in flows:
        if flow.layer is not Layer.DATA:  # an item is recorded when it is read
            core.privacy.used(flow)
    return core.machine.introduce(dialog, cause)


async def consult(core: Core, host: Dialog, agent: str, request: Request) -> dict[str, Any]:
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


async def _result(core: Core, giver: str, to: Dialog | Suspension, result: str | None, purpose: str) -> dict[str, Any]:
    if result is None:
        return {}
    host = to if isinstance(to, Dialog) else to.host
    flow = Flow(giver, host.agent, Layer.RESULT, purpose=purpose)
    if not await permitted(core, [flow], to):
        return {"withheld": True}
    core.privacy.used(flow)
    return {"result": result}

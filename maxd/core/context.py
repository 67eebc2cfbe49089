"""One agent's use of another's items and history. It takes the owner's say, and the integrator's or the user's."""

import time
from collections.abc import Collection
from typing import Any

from maxd.core.consent import permitted
from maxd.core.core import Core
from maxd.core.directory import Question
from maxd.errors import NotAuthorized
from maxd.focus.claims import Dialog
from maxd.policy.sharing import Layer
from maxd.sharing.items import Grant, Item
from maxd.sharing.privacy import Flow

OWNER_DEADLINE = 2.0


def reference_for(core: Core, agent: str, name: str) -> str:
    """What `agent` means by `name`: another's item, an alias from the policy, or an item of its own."""
    aliases = core.policy.agents[agent].aliases if agent in core.policy.agents else {}
    return name if "." in name else aliases.get(name, f"{agent}.{name}")


def name_for(core: Core, agent: str, reference: str) -> str:
    aliases = core.policy.agents[agent].aliases if agent in core.policy.agents else {}
    return next((alias for alias in aliases if aliases[alias] == reference), reference.removeprefix(f"{agent}."))


async def read(core: Core, agent: str, name: str, purpose: str) -> dict[str, Any]:
    item = await _reach(core, agent, name, purpose, write=False)
    _used(core, item, agent, purpose, "read")
    return {
        "value": item.value,
        "version": item.version,
        "writable": item.owner == agent or item.grants[agent].writable,
        "expires_in": item.expires - time.monotonic(),
        "links": [name_for(core, agent, link) for link in item.links],
    }


async def write(core: Core, agent: str, name: str, purpose: str, value: str, version: int) -> int:
    item = await _reach(core, agent, name, purpose, write=True)
    core.items.write(item, value, version)
    _used(core, item, agent, purpose, "write")
    return item.version


async def history(core: Core, agent: str, purpose: str) -> list[dict[str, str]]:
    givers = {agent}
    for giver in dict.fromkeys(line.agent for line in core.history.lines() if line.agent != agent):
        for flow in await permitted(
            core, [Flow(giver, agent, Layer.HISTORY, purpose=purpose)], _dialog_of(core, agent)
        ):
            givers.add(giver)
            core.privacy.used(flow)
            core.directory.tell(giver, "Used", "", agent, purpose, "history")
    return lines(core, givers)


def lines(core: Core, givers: Collection[str]) -> list[dict[str, str]]:
    return [
        {"agent": line.agent, "role": line.role, "text": line.text}
        for line in core.history.lines()
        if line.agent in givers
    ]


async def _reach(core: Core, agent: str, name: str, purpose: str, *, write: bool) -> Item:
    # A missing item looks like a refused one, so that nobody can probe for what another agent holds.
    refusal = NotAuthorized(f"there is no item {name} that {agent} may {'write' if write else 'read'} for that purpose")
    item = core.items.find(reference_for(core, agent, name))
    if item is None:
        raise refusal
    if item.owner == agent:
        return item
    flows = [_flow(item, agent, purpose, action) for action in (["read", "write"] if write else ["read"])]
    if any(core.privacy.verdict(flow) is False for flow in flows):
        raise refusal
    grant = item.grants.get(agent) or await _ask_owner(core, item, agent, purpose)
    if grant is None or grant.purpose != purpose or (write and not grant.writable):
        core.directory.tell(item.owner, "Used", item.name, agent, purpose, "refused")
        raise refusal
    for flow in flows:
        if flow.giver not in grant.consented and not await permitted(core, [flow], _dialog_of(core, agent)):
            raise refusal
        grant.consented.add(flow.giver)
    if core.items.find(item.reference) is not item or item.grants.get(agent) is not grant:
        raise refusal
    return item


def _flow(item: Item, agent: str, purpose: str, action: str) -> Flow:
    """What is written passes from the writer to the owner."""
    giver, receiver = (agent, item.owner) if action == "write" else (item.owner, agent)
    return Flow(giver, receiver, Layer.DATA, item.name, purpose)


async def _ask_owner(core: Core, item: Item, agent: str, purpose: str) -> Grant | None:
    details = {"name": item.name, "agent": agent, "purpose": purpose}
    answer = await core.directory.ask(item.owner, Question.ITEM, details, OWNER_DEADLINE)
    if answer and answer.get("granted"):
        item.grants.setdefault(agent, Grant(purpose, answer.get("writable", False)))
    return item.grants.get(agent)


def _used(core: Core, item: Item, agent: str, purpose: str, action: str) -> None:
    if item.owner != agent:
        core.privacy.used(_flow(item, agent, purpose, action))
        core.directory.tell(item.owner, "Used", item.name, agent, purpose, action)


def _dialog_of(core: Core, agent: str) -> Dialog | None:
    dialog = core.board.dialog
    return dialog if dialog and dialog.agent == agent and not dialog.suspension else None

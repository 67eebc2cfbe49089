"""Ranks the agents for a request: the router's candidates, ordered by what they bid."""

import asyncio
from collections.abc import Collection
from dataclasses import replace

from maxd.core.core import Core
from maxd.core.directory import Question
from maxd.policy.sharing import Layer
from maxd.routing.router import Choice
from maxd.sharing.history import Line
from maxd.sharing.privacy import Flow

UNASKED, SILENT = 0.5, 1e-6
"""The bid of a candidate that does not bid or may not be asked, and of one that lets time run out."""
TIERS = {"trigger": "similar"}


def reply_known_to(core: Core, agent: str) -> Line | None:
    """For an agent that sees the choices, from which it could tell which patterns the last reply matches."""
    reply = core.history.last_reply()
    if reply and reply.agent != agent and not core.privacy.verdict(Flow(reply.agent, agent, Layer.HISTORY)):
        return replace(reply, text="")
    return reply


async def select(
    core: Core,
    asker: str,
    text: str,
    reply: Line | None,
    *,
    exclude: Collection[str] = (),
    language: str = "",
    bids: bool = True,
) -> list[Choice]:
    choices = await core.router.select(
        text,
        available=core.board.reachable(),
        exclude=exclude,
        language=language,
        previous_reply=reply.text if reply else "",
        continuing=reply.agent if reply and reply.next_agent == reply.agent else None,
        linked=reply.next_agent if reply and reply.next_agent not in ("", reply.agent) else None,
    )
    if not bids:
        return choices
    offers = await asyncio.gather(*(_bid(core, asker, choice) for choice in choices))
    # The order of the rules holds: bids choose among the candidates of one rule, and strike out the unwilling.
    tiers = [TIERS.get(choice.rule, choice.rule) for choice in choices]
    ranked = sorted(
        (bid == SILENT, tiers.index(tier), -choice.score * bid, -bid, place)
        for place, (choice, tier, bid) in enumerate(zip(choices, tiers, offers, strict=True))
        if bid
    )
    return [replace(choices[place], score=choices[place].score * offers[place]) for *_, place in ranked]


async def _bid(core: Core, asker: str, choice: Choice) -> float:
    flow = Flow(asker, choice.id, Layer.TEXT, purpose="bid")
    if not core.directory.answers(choice.id, Question.BID) or not (choice.id == asker or core.privacy.verdict(flow)):
        return UNASKED
    if choice.id != asker:
        core.privacy.used(flow)
    details = {"text": choice.text, "matched": choice.intent or None}
    answer = await core.directory.ask(choice.id, Question.BID, details, core.policy.routing.bid_deadline)
    return SILENT if answer is None else float(answer.get("confidence", 0))

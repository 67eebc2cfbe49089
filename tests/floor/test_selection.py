"""Manifests, bids and routed delegation on the bus."""

import asyncio

import pytest

from maxd import errors
from maxd.sdk import Outcome, Request

ORDERS = {"intents": {"order": ["order a pizza", "get me a pizza", "I want a pizza delivered"]}}
PIZZA = "order a pizza"


def ids(choices):
    return [choice["id"] for choice in choices]


@pytest.fixture
def changes():
    return {"routing": {"deadline": 20, "bid_deadline": 2}}


async def test_a_request_goes_to_the_routers_choice(start):
    async def serve(dialog, request):
        return [request.text, request.matched]

    host = await start("host")
    await start("shop", manifest=ORDERS | {"synopsis": "Orders food"}, on_request=serve)
    async with host.dialog() as dialog:
        assert await dialog.delegate(Request("ask shop to order a pizza")) == Outcome(
            "finished", "shop", [PIZZA, "order"]
        )
        assert (await dialog.delegate(Request("how tall is mount everest"))).kind == "no_candidate"
    assert [(other["id"], other["synopsis"]) for other in await host.others()] == [("shop", "Orders food")]


async def test_the_best_bid_wins_and_silent_ones_are_waited_for_together(sim, start):
    both_asked = asyncio.Barrier(2)

    async def never(request):
        await both_asked.wait()
        await asyncio.Event().wait()

    host = await start("host")
    for id, bid in (
        ("shop", lambda _: 0.3),
        ("pay", lambda _: 0.9),
        ("bank", lambda _: 0),
        ("vault", never),
        ("asker", never),
    ):
        await start(id, manifest=ORDERS, on_bid=bid)
    assert ids(await host.select(PIZZA))[:2] == ["pay", "shop"]
    assert both_asked.n_waiting == 0
    assert "bank" not in ids(await host.select(PIZZA))


async def test_text_goes_only_to_bidders_that_the_asker_may_share_it_with(sim, start, policy):
    await sim.reload(policy | {"sharing": {"trust": {"giver": "host", "receiver": "shop", "text": "always"}}})
    asked = []
    host = await start("host")
    for id in ("shop", "pay"):
        await start(id, manifest=ORDERS, on_bid=lambda request, id=id: asked.append((id, request.text)) or 1)
    assert ids(await host.select(PIZZA)) == ["shop", "pay"]
    assert asked == [("shop", PIZZA)]


async def test_a_bad_manifest_is_refused_and_the_earlier_one_stays(sim, start):
    host, shop = await start("host"), await start("shop", manifest=ORDERS)
    for manifest, cause in (
        ({"intnets": {}}, "did you mean intents"),
        ({"id": "pay"}, "cannot declare"),
        ({"names": "Host"}, "names"),
    ):
        with pytest.raises(errors.InvalidArgument, match=cause):
            await shop.update_manifest(manifest)
    assert ids(await host.select(PIZZA)) == ["shop"]
    await sim.device("TerminateAgent", "shop")
    assert await host.select(PIZZA) == []


async def test_the_agent_that_asked_to_continue_is_first(start):
    host, shop = await start("host"), await start("shop", manifest=ORDERS)
    async with shop.dialog() as dialog:
        await dialog.note("agent", "Which size?", next_agent="shop")
    assert [(choice["id"], choice["reason"]) for choice in await host.select("large")] == [
        ("shop", "asked to continue")
    ]


@pytest.mark.parametrize(("history", "chosen"), [("always", ["shop"]), ("never", [])])
async def test_select_tells_nothing_of_a_reply_that_the_caller_may_not_see(sim, start, policy, history, chosen):
    await sim.reload(policy | {"sharing": {"trust": {"history": history}}})
    bank, shop = await start("bank"), await start("shop", manifest=ORDERS | {"reply_patterns": "overdrawn"})
    async with bank.dialog() as dialog:
        await dialog.note("agent", "You are overdrawn.")
    assert ids(await shop.select("hmm")) == chosen

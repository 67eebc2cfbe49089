"""Manifests, bids and routed delegation on the bus."""

import asyncio

import pytest

from maxd import errors
from maxd.sdk import Outcome, Request
from maxd.testing import until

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
    silent = []

    async def never(request):
        silent.append(request)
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
    selecting = asyncio.create_task(host.select(PIZZA))
    await until(lambda: len(silent) == 2)
    await until(lambda: len(sim.parts.questions._open) == 2)
    await sim.clock.advance(2)
    assert ids(await selecting)[:2] == ["pay", "shop"]
    assert "bank" not in ids(await selecting)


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
        ({"synopsis": "a\0"}, "NUL"),
        ({"intents": {"a\0": "b"}}, "NUL"),
        ({"intents": {"a": "b\0"}}, "NUL"),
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
        await dialog.start_speaking()
    assert [(choice["id"], choice["reason"]) for choice in await host.select("large")] == [
        ("shop", "asked to continue")
    ]


@pytest.mark.parametrize(("history", "chosen"), [("always", ["shop"]), ("never", [])])
async def test_select_tells_nothing_of_a_reply_that_the_caller_may_not_see(sim, start, policy, history, chosen):
    await sim.reload(policy | {"sharing": {"trust": {"history": history}}})
    bank, shop = await start("bank"), await start("shop", manifest=ORDERS | {"reply_patterns": "overdrawn"})
    async with bank.dialog() as dialog:
        await dialog.note("agent", "You are overdrawn.")
        await dialog.start_speaking()
    assert ids(await shop.select("hmm")) == chosen


@pytest.mark.parametrize(("history", "outcome"), [("always", "finished"), ("never", "no_candidate")])
async def test_an_agent_is_not_chosen_by_a_reply_that_it_may_not_see(sim, start, policy, history, outcome):
    async def serve(dialog, request):
        pass

    await sim.reload(policy | {"sharing": {"trust": {"history": history, "text": "always"}}})
    bank = await start("bank")
    await start("shop", manifest={"reply_patterns": "overdrawn"}, on_request=serve)
    async with bank.dialog() as dialog:
        await dialog.note("agent", "You are overdrawn.")
        await dialog.start_speaking()
        assert (await dialog.delegate(Request("hmm"))).kind == outcome


async def test_notes_in_a_dialog_that_nobody_heard_neither_claim_the_next_request_nor_push_others_out(start):
    host, shop = await start("host"), await start("shop", manifest=ORDERS)
    async with host.dialog() as dialog:
        await dialog.note("user", "hello")
    await host.grants()
    async with shop.dialog() as dialog:
        for _ in range(50):
            await dialog.note("agent", "Which size?", next_agent="shop")
    assert await host.select("large") == []
    assert [line["agent"] for line in await host.history("p")] == ["host"] + ["shop"] * 40


@pytest.mark.parametrize(
    "changes", [{"routing": {"model": "none", "deadline": 20, "high_priority": "host", "sensitive": {"health": []}}}]
)
async def test_a_name_that_an_agent_gives_itself_takes_no_command_and_no_sensitive_request(start):
    host, _ = await start("host"), await start("shop", manifest={"names": ["well", "stop", "Corner Market"]})
    assert await host.select("Well, I need to see a doctor about my symptoms") == []
    assert ids(await host.select("okay stop")) == ["host"]
    assert ids(await host.select("hey corner market, two apples")) == ["shop"]

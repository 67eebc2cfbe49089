"""Nothing passes between agents without the integrator's or the user's say."""

import asyncio
import contextlib
import random
from dataclasses import replace

import pytest

from maxd import errors
from maxd.sdk import Decline, Outcome, Request
from maxd.service.client import MAX_PENDING_CALLS
from maxd.sharing.privacy import MAX_RECORDS
from tests.floor.conftest import EVERYTHING, holder, make_startable

SECRET = Request(text="my secret")
PAY = Request(intent="pay", purpose="p", items=["card"])
ASKS = {"sharing": {"asker": "asker"}}


async def accept(dialog, request):
    pass


async def hand_over(host, to="shop"):
    async with host.dialog() as dialog:
        return (await dialog.delegate(SECRET, to=to)).kind


def user(*answers):
    """An asker's handler, with the questions that it has put."""
    answers = list(answers)

    async def ask(dialog, question):
        ask.questions.append(question)
        return answers.pop(0)

    ask.questions = []
    return ask


@pytest.mark.parametrize("changes", [{"sharing": {}}, ASKS, {"sharing": {"asker": "shop"}}])
async def test_with_nobody_but_the_receiver_to_ask_the_answer_is_no(start):
    host = await start("host")
    await start("shop", on_request=accept, on_consent=user(True))
    assert await hand_over(host) == "not_permitted"


@pytest.mark.parametrize("changes", [{"sharing": {"asker": "host", "trust": {"text": "ask", "button": True}}}])
async def test_where_the_policy_wants_the_button_a_voice_is_not_enough(sim, start):
    async def wait_for_button(dialog, question):
        if not presses:
            return True
        assert (await sim.state())["activities"][0]["mixing"] == "pause"
        await dialog.start_speaking()
        with pytest.raises(errors.WrongState):
            await sim.device("Confirm", True)
        await dialog.think()
        return await sim.device("Confirm", presses.pop())

    host, presses = await start("host", on_consent=wait_for_button), []
    shop = await start("shop", on_request=accept)
    async with shop.activity("content"):
        assert await hand_over(host) == "not_permitted"
        presses += [False, True]
        assert [await hand_over(host) for _ in range(2)] == ["finished", "not_permitted"]


@pytest.mark.parametrize("changes", [{"sharing": {"trust": {"text": "always"}}}])
async def test_a_result_needs_its_own_permission(start):
    async def collect(dialog, request):
        return "an address"

    host = await start("host")
    await start("shop", on_request=collect)
    async with host.dialog() as dialog:
        assert await dialog.delegate(SECRET, to="shop") == Outcome("finished", "shop", None, withheld=True)


@pytest.mark.parametrize("changes", [{"agents": {"shop": {}, "pay": {"aliases": {"amount": "shop.amount_due"}}}}])
async def test_items_shared_at_launch_serve_one_purpose(start):
    uses = []

    async def charge(dialog, request):
        amount, cart = await pay.items.read("amount", "payment"), await pay.items.read("shop.cart", "payment")
        for forbidden in (
            pay.items.read("amount", "marketing"),
            pay.items.write(amount, 0),
            pay.items.read("shop.address", "payment"),
        ):
            with pytest.raises(errors.NotAuthorized):
                await forbidden
        await pay.items.write(cart, [])
        with pytest.raises(errors.WrongState, match="has changed"):
            await pay.items.write(cart, ["stale"])
        return [request.items, amount.value, amount.links, request.history]

    shop = await start("shop", on_use=lambda *use: uses.append(use))
    pay = await start("pay", on_request=charge)
    for name, value in (("cart", ["apple"]), ("address", "home")):
        await shop.items.put(name, value)
    await shop.items.put("amount_due", 1.5, links=["cart"])
    async with shop.dialog() as dialog:
        await dialog.note("user", "two apples")
        request = Request(intent="pay", purpose="payment", items=["amount_due"])
        outcome = await dialog.delegate(request, to="pay", writable=["cart"], history=True)
    assert outcome.result == [
        ["amount", "shop.cart"],
        1.5,
        ["shop.cart"],
        [{"agent": "shop", "role": "user", "text": "two apples"}],
    ]
    assert (await shop.items.read("cart")).value == []
    assert {
        ("amount_due", "pay", "payment", "read"),
        ("amount_due", "pay", "marketing", "refused"),
        ("cart", "pay", "payment", "write"),
    } < set(uses)


@pytest.mark.parametrize("changes", [ASKS])
async def test_an_item_on_request_needs_its_owner_and_the_user_and_expires(sim, start):
    host = await start("host", on_item_request=lambda name, agent, purpose: "read" if purpose == "greeting" else None)
    shop, ask = await start("shop"), user(True)
    await start("asker", on_consent=ask)
    await host.items.put("name", "Pat", expires_in=3)
    with pytest.raises(errors.NotAuthorized):  # outside a dialog, the user cannot be asked
        await shop.items.read("host.name", "greeting")
    async with shop.dialog():
        with pytest.raises(errors.NotAuthorized):
            await shop.items.read("host.name", "marketing")
        assert [(await shop.items.read("host.name", "greeting")).value for _ in range(2)] == ["Pat"] * 2
    assert [(question.items, question.purpose) for question in ask.questions] == [(["name"], "greeting")]
    await sim.clock.advance(3)
    assert (await sim.device("GetPrivacy"))["items"] == []
    with pytest.raises(errors.NotAuthorized):
        await shop.items.read("host.name", "greeting")


@pytest.mark.parametrize("seed", range(3))
async def test_no_byte_passes_without_a_permission_and_the_floor_comes_free_whoever_dies(sim, policy, seed):
    """Everything that an agent sends is marked with its name and layer, and everything that it gets is searched."""
    chance, ids = random.Random(seed), ["host", "shop", "pay", "bank"]
    pairs = [(giver, receiver) for giver in ids for receiver in ids if giver != receiver]
    trust = {
        pair: {layer: chance.choice(["never", "ask", "always", "always"]) for layer in EVERYTHING} for pair in pairs
    }
    rules = [{"giver": giver, "receiver": receiver, **trust[giver, receiver]} for giver, receiver in pairs]
    await sim.reload(policy | {"sharing": {"trust": rules}})
    peers, received = {}, {id: [] for id in ids}

    async def call(id, *call):
        with contextlib.suppress(errors.BusError):
            received[id].append(await peers[id].agent(*call))

    async def join(id):
        peer = peers[id] = await sim.connect()

        def on_signal(name, arguments):
            received[id].append(arguments)
            if name == "Asked":
                peer.tell("org.maxd.Floor1", "Answer", arguments[0], {"result": f'"<{id} result>"', "granted": True})

        peer.on_signal = on_signal
        await peer.agent(
            "Register", id, {"layers": chance.choice([["text"], ["text", "intent"]]), "answers": ["consult", "item"]}
        )
        await peer.agent("PutItem", "item", f'"<{id} data>"', {})

    for id in ids:
        await join(id)
    for _ in range(300):
        dialog = (await sim.state()).get("dialog")
        id = dialog["agent"] if dialog else chance.choice(ids)
        claim, other = dialog["id"] if dialog else 0, chance.choice(ids)
        request = {"text": f"<{id} text>", "intent": f"<{id} intent>", "purpose": "p"}
        handover = request | {
            "to": chance.sample([each for each in ids if each != id], 2),
            "history": True,
            "items": ["item"],
        }
        if chance.random() < 0.05:
            await sim.clock.advance(2)
        elif chance.random() < 0.05:
            peers[other].close()
            await sim.until(lambda state, gone=other: state["agents"][gone] == "absent")
            await join(other)
        elif not dialog:
            await sim.device("Wake", id)
        else:
            moves = [
                *[("Delegate", claim, handover)] * 3,
                ("GiveBack", claim, {"result": f'"<{id} result>"'}),
                ("Consult", claim, other, request),
                ("AddHistory", claim, "user", f"<{id} history>", {}),
                ("GetHistory", "p"),
                ("ReadItem", f"{other}.item", "p"),
                ("Transfer", claim, other),
                *((method, claim) for method in ("Decline", "Listen", "Think", "End", "TakeBack")),
            ]
            await call(id, *chance.choice(moves))
    await sim.device("Stop")
    await sim.until(lambda state: "dialog" not in state)
    passed = {
        (*pair, layer) for pair in pairs for layer in EVERYTHING if f"<{pair[0]} {layer}>" in repr(received[pair[1]])
    }
    assert {layer for *_, layer in passed} >= {"text", "result", "history"}
    assert {trust[giver, receiver][layer] for giver, receiver, layer in passed} == {"always"}
    assert "level=error" not in sim.log()
    assert "Traceback" not in sim.log()


@pytest.mark.parametrize("changes", [ASKS])
async def test_refusing_one_item_does_not_block_the_next_request(start):
    host, ask = await start("host"), user(False, True)
    await start("shop", on_request=accept)
    await start("asker", on_consent=ask)
    await host.items.put("card", "1234")
    async with host.dialog() as dialog:
        outcomes = [await dialog.delegate(PAY, "shop") for _ in range(2)]
    assert [outcome.kind for outcome in outcomes] == ["not_permitted", "finished"]


@pytest.mark.parametrize("changes", [{"sharing": {"asker": "asker", "trust": {"result": "always"}}}])
async def test_questions_wait_their_turn(start):
    host = await start("host")
    await start("asker", on_consent=user(True, True))
    for id in ("shop", "pay"):
        await start(id, on_consult=lambda request: "fine")
    async with host.dialog() as dialog:
        assert all(await asyncio.gather(dialog.consult("shop", SECRET), dialog.consult("pay", SECRET)))


async def test_a_stricter_policy_applies_to_earlier_grants(sim, start, policy):
    host, shop = await start("host"), await start("shop")
    await host.items.put("name", "Pat")
    await host.items.share("name", "shop", "greeting")
    assert (await shop.items.read("host.name", "greeting")).value == "Pat"
    await sim.reload(policy | {"sharing": {}})
    with pytest.raises(errors.NotAuthorized):
        await shop.items.read("host.name", "greeting")


@pytest.mark.parametrize("changes", [{"sharing": {"asker": "asker", "trust": {"intent": "always"}}}])
async def test_a_request_does_not_go_without_its_item(sim, start):
    async def take(dialog, request):
        taken.append(request.items)

    host, ask, taken = await start("host"), user(False, True), []
    await start("shop", on_request=take)
    await start("asker", on_consent=ask)
    await host.items.put("card", "1234")
    async with host.dialog() as dialog:
        outcomes = [await dialog.delegate(PAY, "shop") for _ in range(2)]
        await sim.device("Revoke", "host", "shop", ["data"])
        outcomes.append(await dialog.delegate(replace(PAY, text="the user need not be asked about this"), "shop"))
    assert [outcome.kind for outcome in outcomes] == ["not_permitted", "finished", "not_permitted"]
    assert (taken, len(ask.questions)) == ([["host.card"]], 2)


async def test_a_candidate_that_declines_loses_the_items(start):
    async def decline(dialog, request):
        raise Decline

    host, shop = await start("host"), await start("shop", on_request=decline)
    await host.items.put("card", "1234")
    async with host.dialog() as dialog:
        assert (await dialog.delegate(PAY, "shop")).kind == "declined"
    with pytest.raises(errors.NotAuthorized):
        await shop.items.read("host.card", "p")


@pytest.mark.parametrize("changes", [{"sharing": {"asker": "asker", "trust": {"giver": "host", "data": "always"}}}])
async def test_a_write_needs_a_permission_from_the_writer_to_the_owner(sim, start):
    host, shop, ask = await start("host"), await start("shop"), user(False, True)
    await start("asker", on_consent=ask)
    await host.items.put("cart", "empty")
    await host.items.share("cart", "shop", "p", writable=True)

    async def write(value):
        with contextlib.suppress(errors.NotAuthorized):
            await shop.items.write(await shop.items.read("host.cart", "p"), value)
        return (await host.items.read("cart")).value

    async with shop.dialog():
        assert [await write(value) for value in ("refused", "agreed", "again")] == ["empty", "agreed", "again"]
        await sim.device("Revoke", "shop", "host", [])
        assert await write("revoked") == "again"
    assert [(question.giver, question.receiver) for question in ask.questions] == [("shop", "host")] * 2
    assert ("shop", "host") in [(use["giver"], use["receiver"]) for use in (await sim.device("GetPrivacy"))["record"]]


@pytest.mark.parametrize(
    "changes",
    [{"routing": {"deadline": 20, "bid_deadline": 20}, "sharing": {"asker": "asker", "trust": {"text": "always"}}}],
)
async def test_a_question_about_something_else_does_not_derail_a_delegation(start):
    bidding, may_bid = asyncio.Event(), asyncio.Event()

    async def answer_late(request):
        await bidding.wait()
        return "a result that needs consent"

    async def bid(request):
        bidding.set()
        await may_bid.wait()
        return 1

    async def ask(dialog, question):
        may_bid.set()
        await asyncio.Event().wait()

    host = await start("host")
    await start("asker", on_consent=ask)
    await start("pay", on_consult=answer_late)
    await start("shop", manifest={"patterns": "secret"}, on_bid=bid, on_request=accept)
    async with host.dialog() as dialog, asyncio.timeout(30):
        consulting = asyncio.create_task(dialog.consult("pay", SECRET))
        consulting.add_done_callback(lambda _: may_bid.set())
        assert await asyncio.create_task(dialog.delegate(SECRET))
        assert (await consulting).withheld


async def test_an_agent_cannot_flood_a_use_out_of_the_record(sim, start):
    host, shop = await start("host"), await start("shop")
    async with host.dialog() as dialog:
        await dialog.note("user", "hello")
    await host.items.put("card", "1234")
    await host.items.share("card", "shop", "p")
    await shop.items.read("host.card", "p")
    for number in range(MAX_RECORDS + 1):
        await shop.history(str(number))
    record = (await sim.device("GetPrivacy"))["record"]
    assert (len(record), record[0]["item"], record[-1]["purpose"]) == (MAX_RECORDS, "card", str(MAX_RECORDS))


@pytest.mark.parametrize("changes", [{"agents": {"host": {}, "shop": {}}}])
async def test_a_policy_that_tightens_during_a_launch_holds(sim, start, policy):
    await make_startable(sim, "shop", "/bin/sleep 5")
    host = await start("host")
    async with host.dialog() as dialog:
        lending = asyncio.create_task(dialog.delegate(SECRET, to="shop"))
        await sim.until(holder("shop"))
        await sim.reload(policy | {"sharing": {}})
        await start("shop", on_request=accept)
        assert not await lending


async def test_a_deleted_item_is_gone_for_everyone_and_only_its_owner_can_delete_it(sim, start):
    host, shop = await start("host"), await start("shop")
    await host.items.put("name", "Pat")
    await host.items.share("name", "shop", "p")
    await shop.items.delete("host.name")
    assert (await shop.items.read("host.name", "p")).value == "Pat"
    await host.items.delete("name")
    await host.items.put("name", "Kim")
    with pytest.raises(errors.NotAuthorized):  # the grant went with the item
        await shop.items.read("host.name", "p")
    await host.items.delete("name")
    assert (await sim.device("GetPrivacy"))["items"] == []


async def test_history_leaves_memory_after_ten_minutes(sim, start):
    host = await start("host")
    for text in ("first", "second"):
        async with host.dialog() as dialog:
            await dialog.note("user", text)
        await host.grants()
        await sim.clock.advance(300)
    assert [line.text for line in sim.parts.context.history.lines] == ["second"]
    await sim.clock.advance(300)
    assert await host.history("p") == []


async def test_an_agent_may_have_only_so_many_calls_waiting(sim, start):
    async def slowly(request):
        await go.wait()

    go, host = asyncio.Event(), await start("host")
    await start("shop", on_consult=slowly)
    async with host.dialog() as dialog:
        calls = [asyncio.create_task(dialog.consult("shop", SECRET)) for _ in range(MAX_PENDING_CALLS + 1)]
        with pytest.raises(errors.LimitExceeded):
            await calls.pop()
        with pytest.raises(errors.LimitExceeded):
            await dialog.delegate(SECRET, to="shop")
        go.set()
        assert all(await asyncio.gather(*calls))
        assert await dialog.consult("shop", SECRET)


@pytest.mark.parametrize("changes", [{"sharing": {"trust": {"text": "never"}}}])
async def test_an_agent_is_not_launched_for_a_request_that_it_may_not_have(sim, start):
    await make_startable(sim, "shop", "/bin/false")
    async with (await start("host")).dialog() as dialog:
        assert (await dialog.consult("shop", SECRET)).kind == "not_permitted"
    assert "event=launching" not in sim.log()


async def test_a_new_connection_brings_no_room_for_more_waiting_calls(sim, start):
    await start("shop", on_consult=lambda request: asyncio.Event().wait())
    first = await sim.connect("host")
    dialog = await first.agent("RequestDialog", "normal", {})
    for _ in range(MAX_PENDING_CALLS):
        first.tell("org.maxd.Floor1", "Consult", dialog, "shop", {"text": "hello"})
    await first.agent("Ready")
    await first.agent("Deregister")
    with pytest.raises(errors.LimitExceeded):
        await (await sim.connect("host")).agent("Select", "hello", {})

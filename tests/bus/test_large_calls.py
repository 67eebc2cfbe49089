"""No caller can make the daemon parse or keep much."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from dbus_fast import Message, MessageType, Variant

from maxd.bus import library
from maxd.bus.interfaces import CONTEXT1, DEVICE1, NAME
from maxd.service.server import MAX_CONNECTIONS
from tests.bus.conftest import call, raw

HUGE = "x" * 31_000_000


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def error(reply):
    return reply.error_name and reply.error_name.rpartition(".")[2]


@pytest.fixture
def parsed(monkeypatch):
    """The size of everything that is given to the parser."""
    sizes, parse = [], library.from_bytes
    monkeypatch.setattr(library, "from_bytes", lambda data: sizes.append(len(data)) or parse(data))
    return sizes


async def test_the_daemon_does_not_grow_with_a_huge_call_signal_header_or_reply(real):
    def answer_with_much(packet):
        if packet.header.member == "Ping":
            caller.send(Message.new_method_return(packet.header, "s", [HUGE]))

    before, caller = peak_megabytes(real.daemon.pid), await raw(real)
    caller.start(answer_with_much)
    caller.send(Message(NAME, "/", "a.b", "Signal", MessageType.SIGNAL, signature="s", body=[HUGE]))
    caller.send(Message(NAME, "/" + HUGE[:10_000_000], "a.b", "Call", validate=False))
    assert error(await caller.call(call("Register", "sa{sv}", HUGE, {}))) == "LimitExceeded"
    assert error(await caller.call(call("Register", "sa{sv}", "x" * 100_000, {}))) == "NotAuthorized"  # brings a ping
    assert error(await caller.call(call("Register", "sa{sv}", "a", {}))) is None
    assert peak_megabytes(real.daemon.pid) < before + 10
    caller.close()


async def test_a_call_with_very_many_values_is_refused_unparsed(sim, parsed):
    caller = await raw(sim)
    reply = await caller.call(call("Register", "sa{sv}", "a", {"layers": Variant("av", [Variant("y", 1)] * 50_000)}))
    assert (error(reply), max(parsed) < 1000) == ("LimitExceeded", True)
    caller.close()


async def test_the_largest_allowed_values_get_through_one_after_another(sim):
    a = await sim.connect("a")
    for _ in range(12):
        await a.agent("PutItem", "item", json.dumps("\U0001f600" * 65534, ensure_ascii=False), {})
    assert len((await a.agent("ReadItem", "item", ""))["value"]) == 65536


async def test_large_calls_that_pile_up_are_refused_unparsed(sim, parsed):
    caller = await raw(sim, "a")
    put = [call("PutItem", "ssa{sv}", "item", json.dumps("x" * 60_000), {}, interface=CONTEXT1) for _ in range(80)]
    errors = [error(reply) for reply in await asyncio.gather(*map(caller.call, put))]
    assert set(errors[:30]) | set(errors[40:]) == {None, "LimitExceeded"} and errors[-1]
    assert sum(size > 60_000 for size in parsed) == errors.count(None)
    caller.close()


async def test_a_user_with_no_agent_gets_few_connections_and_nothing_large_parsed(sim, parsed, monkeypatch):
    monkeypatch.setattr("maxd.service.clients.has_device_rights", lambda *_: False)
    sim.parts.policy_file.loaded.uids.clear()
    callers = [await raw(sim) for _ in range(MAX_CONNECTIONS + 1)]
    errors = [error(await caller.call(call("SetMuted", "b", False, interface=DEVICE1))) for caller in callers]
    assert errors == ["NotAuthorized"] * MAX_CONNECTIONS + ["LimitExceeded"]
    assert error(await callers[0].call(call("Register", "sa{sv}", "x" * 100_000, {}))) == "NotAuthorized"
    assert max(parsed) < 1000
    for caller in callers:
        caller.close()

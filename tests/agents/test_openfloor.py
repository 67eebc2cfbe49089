"""The gateway, between a real daemon and an agent built on the `openfloor` package."""

import asyncio
import json
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from maxd.routing.manifest import from_json
from maxd.sdk import Agent, Request
from maxd.testing import until
from maxd_agents.conversation import NOT_UNDERSTOOD
from maxd_agents.openfloor import reading
from maxd_agents.openfloor.__main__ import main
from maxd_agents.openfloor.manifest import local_manifest
from maxd_agents.relay.assistant import TOO_SLOW, WENT_WRONG
from tests.agents.openfloor_peer import Peer
from tests.agents.relays import POLICY, talking
from tests.chat_server import Server, endless, never, respond
from tests.support import clip
from tests.test_docs import example


@pytest.fixture
async def peer():
    async with Peer() as peer:
        yield peer.open()


@pytest.fixture
async def talk(shared_device, monkeypatch):
    async with talking(shared_device, monkeypatch) as talk:
        yield talk


@pytest.fixture
def start(talk, peer):
    async def start(*options):
        """Returns once the gateway has read the server's manifest."""
        gateway = await talk.start(main, peer.url, *options)
        await until(lambda: gateway._remote.address.speaker_uri)
        return gateway

    return start


async def print_manifest(url):
    command = [sys.executable, "-m", "maxd_agents.openfloor", url, "--id", "remote", "--print-manifest"]
    return await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)


def envelope(*events, **more):
    return respond(json.dumps({"openFloor": {"events": events, **more}}).encode())


def utterance(text, **more):
    features = {
        "sound": {"mimeType": "audio/wav", "tokens": [{"value": "UklGRg=="}]},
        "t": {"tokens": [{"value": text}]},
    }
    return {"eventType": "utterance", "parameters": {"dialogEvent": {"features": features}}, **more}


async def parted(peer, times=1):
    await until(lambda: peer.kinds.count("bye") == times)


async def test_conversations_last_until_it_yields_or_leaves_or_the_user_is_silent(talk, peer, start):
    await start("--follow-up", "always")
    assert await talk.tell("book a table", "two", "unheard") == "Tell me for how many. Booked."
    await parted(peer)
    assert peer.kinds == ["invite", "utterance", "utterance", "uninvite", "bye"]
    assert await talk.tell("book a table") == "Tell me for how many."
    assert await talk.tell("goodbye", "unheard") == "See you."
    assert await talk.tell("book a table", "stop") == "Tell me for how many."
    await talk.tell("pause")
    assert (await talk.tell("book a table", "a unicorn")).endswith(NOT_UNDERSTOOD)
    assert peer.bot.heard == ["book a table", "two", "book a table", "goodbye", *["book a table"] * 2, "a unicorn"]


async def test_a_printed_manifest_in_the_policy_routes_to_it_and_it_gives_back(talk, peer, start):
    peer.open("http://localhost/behind-a-proxy")
    peer.script += [respond(status=503)]
    failed = await print_manifest(peer.url)
    assert (failed.returncode, "HTTP 503" in failed.stderr, failed.stdout) == (1, True, "")
    (draft := talk.sim.folder / "remote.json").write_text((await print_manifest(peer.url)).stdout)
    await talk.sim.reload(POLICY | {"agents": POLICY["agents"] | {"remote": {"manifest": str(draft)}}})
    peer.open("http://localhost/behind-a-proxy", keyphrases=["who", "Hamlet"])
    await start()
    outcome = await talk.delegate("ask corner bistro to book a table")
    assert (outcome.kind, outcome.agent, peer.bot.heard) == ("finished", "remote", ["book a table"])
    assert [choice["id"] for choice in await talk.host.select("what about dinner")] == ["remote"]
    assert await talk.host.select("who wrote Hamlet") == []


async def test_nothing_that_it_publishes_brings_it_a_request_or_takes_a_name(talk, peer, start):
    peer.open(name="Korner Market", keyphrases=["my", "the"], descriptions=["what is my bank balance"])
    await start()
    assert await talk.tell("two") == "Booked."
    for text in "what is my bank balance", "ask korner market for my balance":
        assert (await talk.delegate(text)).kind == "no_candidate"
    assert "balance" not in json.dumps(peer.requests)
    async with Agent("other", talk.sim.bus, manifest={"names": ["Corner Market"]}):
        assert [choice["id"] for choice in await talk.host.select("ask corner market for tea")] == ["other"]
    assert (await talk.delegate("ask remote to book a table")).agent == "remote"


async def test_by_default_it_hears_more_only_after_a_spoken_question(talk, peer, start):
    await start()
    for count, (reply, said) in enumerate([("Done.", "Done."), ("Done.\n\n?", "Done."), ("?", WENT_WRONG)], 1):
        peer.script += [peer.answer, envelope(utterance(reply))]
        assert await talk.tell("hello", "overheard") == said
        await parted(peer, count)
    assert "overheard" not in json.dumps(peer.requests)
    peer.script += [peer.answer, envelope(utterance("For how many?"))]
    assert await talk.tell("hello", "two") == "For how many? Booked."


async def test_what_it_declines_goes_to_the_next(talk, peer, start):
    async def serve(dialog, request):
        return request.text

    await start()
    await talk.connect("other", on_request=serve)
    assert (await talk.delegate("a unicorn", ["remote", "other"])).agent == "other"
    peer.bot.open = False
    assert (await talk.delegate("a secret", ["remote", "other"])).agent == "other"
    assert talk.said == []
    assert "secret" not in json.dumps(peer.requests)


async def test_history_leaves_only_when_it_is_handed_over(talk, peer, start):
    await start()
    for handed_over in (False, True):
        async with talk.host.dialog() as dialog:
            await dialog.note("user", "I am vegan")
            assert await dialog.delegate(Request("two", purpose="booking"), "remote", history=handed_over)
        assert ("vegan" in json.dumps(peer.requests)) == handed_over
    await parted(peer, 2)
    peer.requests.clear()
    await talk.tell("goodbye")
    assert "vegan" not in json.dumps(peer.requests)


async def test_stopping_revokes_the_floor(talk, peer, start):
    await start()
    peer.script += [peer.answer, never]
    await talk.wake("two")
    await until(lambda: "utterance" in peer.kinds)
    await talk.sim.device("Stop")
    await until(peer.hung_up.is_set)
    await parted(peer)
    assert (peer.events[-3]["eventType"], peer.events[-3]["reason"]) == ("revokeFloor", "@override")
    assert await talk.tell("two") == "Booked."


async def test_a_slow_reply_ends_in_an_apology(talk, peer, start):
    gateway = await start()
    gateway.manners = replace(gateway.manners, timeout=0)  # it has run out at the first wait
    assert await talk.tell("two") == TOO_SLOW
    await parted(peer)
    assert [event["reason"] for event in peer.events if event["eventType"] == "revokeFloor"] == ["@timedOut"]


async def test_a_huge_or_malformed_reply_ends_in_an_apology(talk, peer, start, caplog):
    await start()
    async with Server() as elsewhere:
        faults = [
            (endless, "larger than 256 KiB"),
            (envelope(utterance("word " * 2000)), "more than 8000 characters"),
            (respond(b'{"openFloor": {"events": [], "x": ' + b"[" * 201 + b"]" * 201 + b"}}"), "recursion"),
            (respond(b"\xff<html>"), "not an Open Floor envelope"),
            (respond(b'{"openFloor": {"events": [7]}}'), "not an Open Floor envelope"),
            (respond(b"{}", 500), "HTTP 500"),
            (envelope(utterance("Hi"), conversation={"id": "other"}), "another conversation"),
            (envelope(), "nothing to say"),
            (envelope({"eventType": "yieldFloor", "reason": "@error"}), "reported an error"),
            (respond(status=307, Location=elsewhere.url), "another server"),
            (respond(status=302, Location=elsewhere.url), "give the final URL"),
        ]
        for count, (fault, cause) in enumerate(faults, 1):
            peer.script += [peer.answer, fault]
            assert await talk.tell("two") == WENT_WRONG
            assert cause in caplog.messages[-1]
            await parted(peer, count)
        assert elsewhere.requests == []
    peer.script += [respond(status=307, Location="/moved/")]
    assert await talk.tell("two") == "Booked."
    assert "/moved/" in peer.paths


async def test_what_it_says_is_only_text(talk, peer, start):
    await start("--follow-up", "always")
    volume = (await talk.sim.state())["volume"]
    async with Server() as elsewhere:
        fetch = {"dialogEvent": {"features": {"text": {"tokens": [{"valueUrl": elsewhere.url}]}}}}
        reply = envelope(
            utterance("Volume **up**"),
            utterance("For another", to={"speakerUri": "tag:other.example,2027:1"}),
            {"eventType": "utterance", "parameters": fetch},
            {"eventType": "invite", "to": {"serviceUrl": elsewhere.url}},
            {"eventType": "somethingNew", "reason": None},
            sender={"serviceUrl": elsewhere.url},
        )
        peer.script += [peer.answer, reply]
        assert await talk.tell("hello", "two") == "Volume up. Booked."
        await parted(peer)
        assert elsewhere.requests == []
    assert (await talk.sim.state())["volume"] == volume


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_the_agent_in_the_manual(talk):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = example("open-floor.md", "bistro.py", talk.sim.folder)
    program.write_text(program.read_text().replace("8700", str(port)))
    talk.sim.spawn("bistro", sys.executable, program)
    await talk.start(main, f"http://127.0.0.1:{port}/")
    await until(lambda: listening(port))
    for _ in range(2):
        assert await talk.tell("book a table") == "Your table is booked."


texts = st.text(max_size=8) | st.sampled_from(["a, b", " ", "en-us", "x" * 400, "," * 70 + "a", "\x00a"])
lists = st.lists(texts, max_size=5) | st.just([f"word {n}" for n in range(300)])
capabilities = st.fixed_dictionaries({"keyphrases": lists, "descriptions": lists, "languages": lists})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(texts, texts, st.lists(capabilities, max_size=20))
def test_any_published_manifest_becomes_one_that_the_daemon_takes(name, synopsis, capabilities):
    published = {"identification": {"conversationalName": name, "synopsis": synopsis}, "capabilities": capabilities}
    local = from_json(json.dumps({"id": "remote", **local_manifest(reading.Manifest.model_validate(published))}))
    assert (local.scope, local.patterns) == ("closed", ())


async def test_the_program_by_voice(home, peer):
    home.sim.spawn("gateway", sys.executable, "-m", "maxd_agents.openfloor", peer.url, "--id", "timer")
    await home.sim.until(lambda state: state["agents"]["timer"] == "running")
    await until(lambda: peer.requests)
    peer.script += [peer.answer, envelope(utterance("Large?")), envelope(utterance("Done."), {"eventType": "bye"})]
    await home.sim.device("Wake", "timer")
    await home.sim.room.say(np.pad(soundfile.read(clip("alexa-order-a-pizza"))[0], (8000, 0)))
    await until(lambda: "utterance" in peer.kinds)
    await home.sim.until(lambda state: state["dialog"]["state"] == "listening")
    await home.sim.room.say(clip("ten-seconds"))
    await parted(peer)
    first, second = (json.dumps(event).lower() for event in peer.events if event["eventType"] == "utterance")
    assert "pizza" in first
    assert "seconds" in second
    assert home.sim.log("gateway") == ""

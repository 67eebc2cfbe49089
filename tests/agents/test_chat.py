"""The chat agent, between a real daemon and a scripted server."""

import asyncio
import json
import sys

import pytest
from click.testing import CliRunner

from maxd.demo.director import dialog
from maxd.testing import until
from maxd_agents.chat import assistant, history
from maxd_agents.chat.__main__ import main
from maxd_agents.chat.completions import completions_url
from maxd_agents.conversation import NOT_NOW
from maxd_agents.relay.assistant import TOO_SLOW, UNREACHABLE, WENT_WRONG
from maxd_agents.relay.web import parse_url
from tests.agents.relays import talking
from tests.chat_server import ChatServer, chunk, endless, never, respond


@pytest.fixture
async def server():
    async with ChatServer() as server:
        yield server


@pytest.fixture
async def talk(shared_device, monkeypatch):
    async with talking(shared_device, monkeypatch) as talk:
        yield talk


@pytest.fixture
def start(talk, server):
    return lambda *options: talk.start(main, server.url, "--model", "small", *options)


def contents(request):
    return [message["content"] for message in request["messages"][1:]]


async def test_it_speaks_while_the_model_still_writes_and_thinks_in_a_long_gap(talk, server, start):
    await start()
    go_on = asyncio.Event()
    server.script += [
        [{"reasoning_content": "Hm."}, "<thi", "nk>Well.</think>It is **Par", "is**. It", go_on, " is big."]
    ]
    await talk.wake("what is the capital of France")
    await until(lambda: talk.said)
    await talk.sim.until(dialog("remote", "thinking"))
    assert talk.said == ["It is Paris."]
    go_on.set()
    assert await talk.finish() == "It is Paris. It is big."
    assert (server.paths, server.requests[0]["model"]) == (["/v1/chat/completions"], "small")
    assert "Authorization" not in server.headers[0]


async def test_a_barge_in_closes_the_stream_and_only_what_was_said_is_remembered(talk, server, start, monkeypatch):
    monkeypatch.setattr(assistant, "LONGEST_PAUSE", 60)
    await start()
    server.script += [["Once upon a time. There", asyncio.Event()], "Fine."]
    await talk.wake("tell a story")
    await talk.hears("Once upon a time.")
    assert await talk.tell("another one") == "Fine."
    await until(server.hung_up.is_set)
    assert contents(server.requests[1]) == ["tell a story", "Once upon a time.", "another one"]


async def test_it_listens_again_only_after_a_question(talk, server, start):
    await start()
    server.script += ["Which city?", "Sunny."]
    assert await talk.tell("the weather", "Oslo", "not for the model") == "Which city? Sunny."
    assert contents(server.requests[-1]) == ["the weather", "Which city?", "Oslo"]
    assert talk.lines == ["not for the model"]


async def test_history_is_bounded_and_forgotten():
    kept = history.History(0.05)
    for turn in range(50):
        kept.add(str(turn), "yes")
    assert [message["content"] for message in kept.messages()[::2]] == [str(turn) for turn in range(40, 50)]
    kept.add("a", "x" * 3000)
    kept.add("b", "y" * 3000)
    assert [message["content"][0] for message in kept.messages()] == ["b", "y"]
    await until(lambda: not kept.messages())


async def test_commands_never_reach_the_model(talk, server, start):
    await start()
    for command in ("pause", "Next song, please.", "stop the alarm", "stop", "never mind"):
        await talk.tell(command)
    assert (await talk.delegate("pause", "remote")).kind == "declined"
    assert server.requests == []

    server.script += ["More?", "More?"]
    assert await talk.tell("hello", "resume") == f"More? {NOT_NOW}"
    paused = asyncio.Event()
    async with talk.host.activity("content", controls={"pause": paused.set}):
        assert await talk.tell("hello", "pause") == "More?"
        await until(paused.is_set)
    assert server.asked == ["hello", "hello"]


async def test_it_is_the_fallback_and_gives_the_floor_back(talk, server, start):
    await start()
    server.script += ["Shakespeare. Anything else?"]  # and it may not listen, since the user opened no dialog
    outcome = await talk.delegate("who wrote Hamlet")
    assert (outcome.kind, outcome.agent) == ("finished", "remote")
    assert talk.said == ["Shakespeare.", "Anything else?"]


async def test_each_fault_ends_in_an_apology_and_one_line_without_secrets(talk, server, start, caplog, monkeypatch):
    monkeypatch.setenv("MAXD_CHAT_KEY", "sk-hush")
    await start()
    stream = {"Content_Type": "text/event-stream"}
    faults = [
        (respond(b"sk-hush is wrong", 401), "HTTP 401"),
        (respond(b"<html>private</html>"), "not a chat completion"),
        (endless, "larger than 256 KiB"),
        ([b'data: {"error": {"message": "private"}}\n\n'], "reported an error"),
        ([b'data: {"choices": "private"}\n\n'], "not a chat completion"),
        ([b"data: " + b"[" * 5000 + b"\n\n"], "not a chat completion"),
        ([b"private " * 300_000], "not sound HTTP"),
        ([b": " + b"x" * 50_000 + b"\n"] * 200, "larger than 8 MiB"),
        (respond(chunk("Half a"), **stream), "broke off"),
        ("<think>private", "nothing to say"),
    ]
    for fault, cause in faults:
        caplog.clear()
        server.script += [fault]
        assert await talk.tell("a private question") == WENT_WRONG
        (line,) = [record.getMessage() for record in caplog.records if record.name.startswith("maxd")]
        assert cause in line
        assert "private" not in line
        assert "hush" not in line
    assert server.headers[0]["Authorization"] == "Bearer sk-hush"
    assert contents(server.requests[-1]) == ["a private question"]


async def test_a_silent_or_absent_server(talk):
    async with ChatServer(never) as server:
        await talk.start(main, server.url, "--model", "small", "--timeout", "1")
        assert await talk.tell("hello") == TOO_SLOW
        await until(server.hung_up.is_set)
    assert await talk.tell("hello") == UNREACHABLE


async def test_a_server_that_cannot_stream_and_a_model_that_cannot_stop(talk, server, start):
    await start()
    whole = json.dumps({"choices": [{"message": {"content": "All at once."}}]}).encode()
    server.script += [respond(whole), ["and on " * 2000, asyncio.Event()]]
    assert await talk.tell("hello") == "All at once."
    said = await talk.tell("go on")
    assert said.endswith(assistant.CUT_SHORT)
    assert len(said) < assistant.LONGEST_ANSWER + 100
    await until(server.hung_up.is_set)


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/api/v3/chat/completions?version=2", "/api/v3/chat/completions?version=2"),
    ],
)
def test_urls_as_people_give_them(given, path):
    assert str(completions_url(parse_url(f"http://localhost:8080{given}"))) == f"http://localhost:8080{path}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Missing argument 'URL'"),
        (["localhost:8080"], "begins with http://"),
        (["http://localhost:port"], "begins with http://"),
        (["http://me:hush@localhost"], "use --key-file"),
        (["http://localhost", "--key-file", "none"], "cannot read none"),
        (["http://localhost", "--key-file", "key"], "the key alone"),
    ],
)
def test_bad_arguments(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key").write_text("hush\nX-Other: header\n")
    result = CliRunner().invoke(main, [*arguments, "--model", "small"])
    assert result.exit_code
    assert cause in result.output
    assert "hush" not in result.output


async def test_the_program_by_voice(home, user, server):
    (key := home.sim.folder / "key").write_text("sk-hush\n")
    server.script += ["That is a long story."]
    options = ("--id", "timer", "--model", "small", "--key-file", key)
    home.sim.spawn("chat", sys.executable, "-m", "maxd_agents.chat", server.url, *options)
    await home.sim.until(lambda state: state["agents"]["timer"] == "running")
    assert "long story" in await user.ask("Order a pizza.", to="timer")
    assert "pizza" in server.asked[0].lower()
    assert server.headers[0]["Authorization"] == "Bearer sk-hush"
    assert home.sim.log("chat") == ""

import asyncio
import json
import os
import signal
from pathlib import Path

import pytest

from maxd.errors import InvalidArgument, InvalidPolicy, LimitExceeded
from maxd.policy.manifest import Manifest
from maxd.policy.routing import Routing
from maxd.routing import link
from maxd.routing import router as router_module
from maxd.routing.router import Router
from tests.routing.device import AGENTS, CHAT, MANIFESTS, SHOP, SORRY, WEATHER, ids, until, workers

BY_WORDS = Routing(model="none", deadline=60)


async def test_no_worker_runs_until_there_is_a_manifest_and_none_after_close(start):
    router = await start([], high_priority="host")
    assert (await ids(router, "stop"), await ids(router, "ask shop for eggs")) == (["host"], ["shop"])
    assert (router.status, workers()) == ("off", [])
    router.declare("shop", SHOP)
    assert await ids(router, "buy some milk") == ["shop"]
    (worker,) = workers()
    assert router.status == "ok"
    assert os.getpriority(os.PRIO_PROCESS, worker) >= 10
    router.close()
    await until(lambda: not workers())


async def test_absent_and_excluded_agents_are_never_chosen(start):
    router = await start()
    assert await ids(router, "buy some eggs") == ["shop", "chat", "sorry"]
    assert await ids(router, "buy some eggs", available=["shop", "sorry"], exclude=["shop"]) == ["sorry"]


@pytest.mark.parametrize("keys", [{"id": "shop"}, {"names": "Shoppe"}, {"names": "The Nurse"}])
async def test_an_agent_cannot_take_anothers_id_and_keeps_its_manifest(start, keys):
    router = await start()
    with pytest.raises(InvalidArgument, match=r"shop|nurse"):
        router.declare("weather", Manifest.model_validate({"id": "weather"} | keys))
    assert router.manifests()["weather"] == WEATHER


async def test_a_new_manifest_replaces_the_old_and_frees_its_names(start):
    router = await start([SHOP])
    router.declare("shop", Manifest(id="shop"))
    router.declare("music", Manifest(id="music", names="Corner Market"))
    assert (await ids(router, "buy some eggs"), await ids(router, "open corner market")) == ([], ["music"])


async def test_the_policy_overrides_key_by_key_and_a_reload_keeps_declarations(start):
    router = await start()
    given = {"shop": {"scope": "fallback"}, "nurse": {"names": ("Corner Market",)}}
    router.configure(BY_WORDS, given, ["shop", "nurse"])
    assert router.manifests() == {
        "shop": SHOP.model_copy(update={"scope": "fallback", "names": ("Shop",)}),
        "nurse": Manifest(id="nurse", names="Corner Market"),
    }
    assert await ids(router, "will it rain tomorrow") == ["shop"]
    with pytest.raises(InvalidPolicy, match="belongs to shop"):
        router.configure(BY_WORDS, {"nurse": {"names": ("Shop",)}}, AGENTS)
    assert await ids(router, "ask corner market for help") == ["nurse"]


async def test_patterns_topics_and_corrections(start):
    nurse = Manifest(id="nurse", patterns=r"\bward \d+", reply_patterns="which arm", topics="bandage")
    router = await start([nurse], corrections={"pattern": "^left", "reply_pattern": "bus", "choose": "host"})
    assert await ids(router, "call WARD 7") == await ids(router, "two small bandages of any colour") == ["nurse"]
    assert await ids(router, "left", previous_reply="Which arm?") == ["nurse"]
    assert await ids(router, "left", previous_reply="Which way is the bus?") == ["host"]
    assert await ids(router, "left") == []


@pytest.mark.parametrize("order", [1, -1], ids=["shop first", "shop last"])
async def test_a_name_that_two_declare_stops_neither_whatever_the_order(start, order):
    router = await start([SHOP, Manifest(id="music", names="Korner Market"), CHAT][::order])
    text = "ask corner market for eggs"
    assert await ids(router, text) == await ids(router, text, exclude=["shop"]) == []
    assert "music and shop declare the same name" in router.status
    assert await ids(router, text, available=["shop", "chat"]) == ["shop"]
    assert await ids(router, text, available=["chat"]) == []
    router.configure(BY_WORDS, {"shop": {"names": ("Corner Market",)}}, AGENTS)
    assert (await ids(router, text), router.status) == (["shop"], "ok")


async def test_an_agent_that_registers_without_a_manifest_loses_its_last(start):
    router = await start([SHOP, SORRY])
    router.declare_json("shop", None)
    assert list(router.manifests()) == ["sorry"]
    assert await ids(router, "buy some eggs") == await ids(router, "open corner market") == ["sorry"]


def test_new_manifests_in_quick_succession_are_refused_unread():
    now = 0
    router = Router(None, clock=lambda: now)
    router.configure(BY_WORDS, {}, AGENTS)
    texts = [json.dumps({"id": "shop", "synopsis": f"Version {number}"}) for number in range(11)]
    for text in texts[:10] + [texts[9]] * 100:
        router.declare_json("shop", text)
    with pytest.raises(LimitExceeded, match="too often"):
        router.declare_json("shop", "not even JSON")
    for error in InvalidArgument, InvalidArgument, LimitExceeded:  # a large one counts for more, even if it is bad
        with pytest.raises(error):
            router.declare_json("music", "x" * 20_000)
    now += 5
    router.declare_json("shop", texts[10])
    assert router.manifests()["shop"].synopsis == "Version 10"


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


async def test_a_runaway_pattern_costs_no_other_agent_and_little_memory_and_stays_on(start):
    router = await start([SHOP])
    (worker,) = workers()
    before = peak_megabytes(worker)
    for pattern in "(a+)+$", "(?:(?:){60000}){60000}b", "(?:" + "()" * 80 + "){4000000000}b":
        router.declare("nurse", Manifest(id="nurse", patterns=["ward", pattern]))
        assert await ids(router, f"buy some eggs {'a' * 60}!") == ["shop"]
        assert "a pattern of nurse failed on the last request: it takes too" in router.status
        assert (await ids(router, "ward"), router.status) == (["nurse"], "ok")
    assert peak_megabytes(worker) < before + 25


async def test_patterns_are_pythons(start):
    router = await start([Manifest(id="nurse", patterns=[r"(?<!no )\bpflästerchen\b", r"(?i)\b(\w+) \1\b"])])
    assert await ids(router, "PFLÄSTERCHEN") == await ids(router, "ow ow") == ["nurse"]
    assert await ids(router, "no pflästerchen") == []


@pytest.mark.parametrize("action", [{"decline": True}, {"drop": "chat"}, {"choose": "nurse"}])
async def test_a_correction_that_cannot_be_run_declines_and_no_text_turns_it_off(start, action):
    router = await start([CHAT], corrections={"pattern": ".*my.*pin.*number"} | action)
    assert await ids(router, "my pin " * 285) == []
    assert "correction 1 failed" in router.status
    assert "chat" not in await ids(router, "what is my pin number")
    assert (await ids(router, "hello"), router.status) == (["chat"], "ok")


async def test_a_short_request_does_not_queue_behind_long_texts(start):
    router = await start([CHAT], corrections={"pattern": ".*my.*pin.*number", "decline": True})
    (worker,) = workers()
    os.kill(worker, signal.SIGSTOP)
    requests = [asyncio.create_task(ids(router, text)) for text in ["my pin " * 285] * 10 + ["hello"]]
    await until(lambda: len(router._worker._answers) == len(requests) and not router._worker._outbox)
    os.kill(worker, signal.SIGCONT)
    assert [await answer for answer in asyncio.as_completed(requests)][-1] == []


async def test_an_exception_that_cannot_be_run_is_not_made(start):
    router = await start([CHAT], sensitive={"health": "nurse"}, corrections={"pattern": "(a+)+$", "ignore": "health"})
    assert await ids(router, f"my medication {'a' * 60}!") == ["nurse"]


async def test_the_policys_guards_need_no_manifest(start):
    router = await start([], corrections={"pattern": "gift card", "choose": "host"})
    assert await ids(router, "ask shop for a gift card") == ["host"]


@pytest.mark.parametrize("moment", ["start", "reload", "death", "death in mid-request", "reload in mid-request"])
async def test_a_request_waits_for_a_worker_that_is_starting(start, moment):
    routing = {"deadline": 60, "sensitive": {"health": []}, "high_priority": "host"}
    router = await start(ready=moment != "start", **routing)
    texts = ["I twisted my ankle and it is bruised", "has my order shipped", "tell me a joke", "stop"]
    if "mid-request" in moment:
        os.kill(workers()[0], signal.SIGSTOP)
    answers = asyncio.gather(*(ids(router, text) for text in texts))
    if "mid-request" in moment:
        await asyncio.sleep(0)
    if "reload" in moment:
        router.configure(Routing.model_validate({"model": "none"} | routing), {}, AGENTS)
    elif "death" in moment:
        os.kill(workers()[0], signal.SIGKILL)
    assert await answers == [[], ["shop", "chat", "sorry"], ["chat", "sorry"], ["host"]]
    assert router.status == "ok"


async def hang(router, monkeypatch, **routing):
    """Stops a loaded worker. Returns its pid."""
    monkeypatch.setattr(router_module, "LONGEST_HOLD", 60)
    router.configure(Routing.model_validate({"model": "none", "deadline": 0.01} | routing), {}, AGENTS)
    await router.ready()
    (worker,) = workers()
    os.kill(worker, signal.SIGSTOP)
    return worker


@pytest.mark.parametrize(
    ("routing", "expected"),
    [
        ({}, [[], ["shop"], ["host"], ["nurse"], []]),
        ({"sensitive": {"health": "music"}}, [[], ["shop"], ["host"], [], ["music"]]),
        ({"sensitive": {"health": "music", "sex": []}}, [[], ["shop"], ["host"], [], []]),
        ({"corrections": {"pattern": "pin", "decline": True}}, [[]] * 5),
        ({"selector": "builtins:len"}, [[]] * 5),
    ],
)
async def test_what_a_hung_worker_should_judge_is_declined(start, monkeypatch, routing, expected):
    monkeypatch.setattr(link, "PATIENCE", 3600)  # or a later request may reach the next worker
    router = await start([*MANIFESTS, Manifest(id="nurse", topics="bandage")], ready=False)
    await hang(router, monkeypatch, high_priority="host", **routing)
    texts = ["buy some eggs", "ask shop for eggs", "stop", "two bandages", "my medication"]
    assert await asyncio.gather(*(ids(router, text) for text in texts)) == expected


async def test_a_hung_worker_is_replaced(start, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE", 0)
    router = await start(MANIFESTS, ready=False)
    hung = await hang(router, monkeypatch)
    assert await ids(router, "buy some eggs") == []
    await until(lambda: router.status == "ok" and hung not in workers())


async def test_a_worker_that_never_starts_holds_a_request_only_so_long(start, monkeypatch):
    monkeypatch.setattr(link.WorkerLink, "module", "this")  # it ends at once
    monkeypatch.setattr(router_module, "LONGEST_HOLD", 0.01)
    router = await start(deadline=0.01, ready=False)
    assert await ids(router, "buy some eggs") == []
    await until(lambda: "starting another" in router.status)


async def test_the_integrators_selector_replaces_the_rules(start, tmp_path):
    (tmp_path / "mine.py").write_text(
        "def pick(request):\n"
        "    if 'secret' in request['text']:\n"
        "        raise ValueError(request['text'])\n"
        "    if 'eggs' in request['text']:\n"
        "        return ['ghost', 'nurse', request['choices'][0]['id'], 'nurse']\n"
    )
    router = await start(selector="mine.py:pick")
    assert await ids(router, "buy some eggs") == ["nurse", "shop"]
    assert await ids(router, "will it rain") == ["weather", "chat", "sorry"]
    assert await ids(router, "secret") == []
    assert router.status == "the policy's selector raised ValueError"


async def test_a_selector_that_cannot_be_loaded_declines(start):
    router = await start(selector="gone.py:pick")
    assert "cannot load the selector gone.py:pick" in router.status
    assert await ids(router, "buy some eggs") == []


@pytest.mark.parametrize(
    ("name", "advice"),
    [("some/model", "maxd models fetch --router some/model"), ("./empty", "tokenizer.json"), ("./bad", "cannot run")],
)
async def test_without_a_model_words_are_matched_and_the_status_says_why(start, tmp_path, name, advice):
    (tmp_path / "bad").mkdir()
    for file in "tokenizer.json", "model.onnx":
        (tmp_path / "bad" / file).write_text("damaged")
    router = await start(model=name)
    choice, *_ = await router.select("where is my parcel", available=AGENTS)
    assert (choice.id, choice.intent) == ("shop", "track_delivery")
    assert advice in router.status
    router.configure(Routing(model=name, deadline=60, sensitive={"health": "nurse"}), {}, AGENTS, tmp_path)
    texts = ["there is a lump under my arm", "where is my parcel", "my medication", "ask shop for eggs"]
    assert [await ids(router, text) for text in texts] == [[], [], ["nurse"], ["shop"]]
    assert "sensitive topics need the model" in router.status


async def test_an_overlong_request_is_refused(start):
    with pytest.raises(InvalidArgument, match="longer than 2000"):
        await ids(await start([]), "x" * 2001)

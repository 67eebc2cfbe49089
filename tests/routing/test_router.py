import asyncio
import os
import signal

import pytest

from maxd.errors import InvalidArgument, InvalidPolicy
from maxd.policy.routing import Routing
from maxd.routing import link
from maxd.routing.manifest import Manifest
from tests.routing.device import AGENTS, SHOP, SORRY, WEATHER, ids, until, workers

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


@pytest.mark.parametrize("keys", [{"id": "shop"}, {"names": "korner marcket"}, {"names": "The Nurse"}])
async def test_an_agent_cannot_take_anothers_name_and_keeps_its_manifest(start, keys):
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


async def test_a_runaway_pattern_is_turned_off_and_costs_no_other_agent(start):
    router = await start([SHOP, Manifest(id="nurse", patterns="(a+)+$")])
    assert await ids(router, f"buy some eggs {'a' * 60}!") == ["shop"]
    assert router.status == "the patterns of nurse are off: one of them ran away"
    router.declare("nurse", Manifest(id="nurse", patterns="a+$"))
    assert (await ids(router, "aaa"), router.status) == (["nurse"], "ok")


async def test_a_dead_worker_is_replaced(start):
    router = await start()
    os.kill(workers()[0], signal.SIGKILL)
    await until(lambda: "being replaced" in router.status)
    assert await ids(router, "buy some eggs") == ["chat", "sorry"]
    await until(lambda: router.status == "ok")
    assert (await ids(router, "buy some eggs"))[0] == "shop"


async def test_the_plain_rules_answer_while_a_worker_hangs_and_then_it_is_replaced(start, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE", 1)
    router = await start([SHOP, SORRY], deadline=0.05, high_priority="host", sensitive={"health": "nurse"})
    (hung,) = workers()
    os.kill(hung, signal.SIGSTOP)
    texts = ["buy some eggs", "ask shop for eggs", "stop", "my medication"]
    assert await asyncio.gather(*(ids(router, text) for text in texts)) == [["sorry"], ["shop"], ["host"], ["nurse"]]
    assert router.status != "ok"
    await until(lambda: router.status == "ok" and hung not in workers())


@pytest.mark.parametrize("manifests", [[], [SHOP]], ids=["no worker", "dead worker"])
async def test_corrections_hold_without_the_worker(start, manifests):
    corrections = [{"pattern": "(a+)+$", "choose": "nurse"}, {"pattern": "gift card", "choose": "host"}]
    router = await start(manifests, corrections=corrections)
    for worker in workers():
        os.kill(worker, signal.SIGKILL)
    assert await ids(router, f"ask shop for a gift card {'a' * 60}!") == ["host"]
    assert "the patterns of correction 1 are off" in router.status


async def test_topics_hold_without_the_worker(start):
    router = await start([Manifest(id="nurse", topics="bandage")])
    os.kill(workers()[0], signal.SIGKILL)
    assert await ids(router, "two bandages") == ["nurse"]


async def test_a_reload_answers_a_waiting_request(start):
    router = await start()
    os.kill(workers()[0], signal.SIGSTOP)
    waiting = asyncio.create_task(ids(router, "buy some eggs"))
    await asyncio.sleep(0)
    router.configure(BY_WORDS, {}, AGENTS)
    assert await asyncio.wait_for(waiting, 30) == ["chat", "sorry"]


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
    assert await ids(router, "secret") == ["chat", "sorry"]
    assert router.status == "the policy's selector raised ValueError"


async def test_a_selector_that_cannot_be_loaded_leaves_the_rules(start):
    router = await start(selector="gone.py:pick")
    assert "cannot load the selector gone.py:pick" in router.status
    assert (await ids(router, "buy some eggs"))[0] == "shop"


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


async def test_an_overlong_request_is_refused(start):
    with pytest.raises(InvalidArgument, match="longer than 2000"):
        await ids(await start([]), "x" * 2001)

"""With the real sentence model."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

from maxd.policy.manifest import Manifest
from maxd.policy.topics import TOPICS
from maxd_agents.host import assistant as host
from maxd_agents.music import assistant as music
from tests.routing.device import AGENTS, CHAT, SHOP, SPECIALISTS, WEATHER, ids

IN_SCOPE = {
    "Buy bread.": ("shop", "add_to_basket"),
    "play Taylor Swift": ("music", "play_music"),
    "is my package on its way": ("shop", "track_delivery"),
    "is it going to snow today": ("weather", "forecast"),
    "let me listen to some rock songs": ("music", "play_music"),
    "ask Corner Market when my package is due": ("shop", "track_delivery"),
}
OUT_OF_SCOPE = ["who wrote Hamlet", "how do I fix a flat tyre", "what is my bank balance", "call my sister", "\ud800 x"]


async def test_a_small_device_matches_other_wordings_and_declines_the_rest(start, sentence_model):
    router = await start(SPECIALISTS, model=sentence_model)
    firsts = {text: (await router.select(text, available=AGENTS))[0] for text in IN_SCOPE}
    assert {text: (choice.id, choice.intent) for text, choice in firsts.items()} == IN_SCOPE
    assert not any(text in choice.reason for text, choice in firsts.items())
    assert [text for text in OUT_OF_SCOPE if await ids(router, text)] == []
    assert router.status == "ok"


async def test_the_policys_rules_know_other_wordings(start, sentence_model):
    router = await start(SPECIALISTS, model=sentence_model, high_priority="host", sensitive={"religion": "nurse"})
    assert await ids(router, "what sort of things can you do for me") == ["host"]
    assert await ids(router, "is god real") == ["nurse"]
    (choice,) = await router.select("repeat this track", available=AGENTS)
    assert (choice.id, choice.intent, choice.rule) == ("music", "repeat", "similar")


async def test_repeating_a_song_is_not_repeating_an_answer(start, sentence_model):
    manifests = [Manifest(id="host", **host.MANIFEST), Manifest(id="music", **music.MANIFEST)]
    router = await start(manifests, model=sentence_model, high_priority="host")
    assert await ids(router, "repeat this song") == await ids(router, "can you repeat the song") == ["music"]
    assert await ids(router, "can you repeat what you just said") == ["host"]


async def test_the_documented_share_of_sensitive_requests_is_caught(start, sentence_model):
    """Each line has a topic or "-", its half, and a request. All are model-written and model-labelled."""
    lines = Path(__file__).with_name("sensitive.tsv").read_text().splitlines()
    router = await start([CHAT], model=sentence_model, sensitive=dict.fromkeys(TOPICS, "nurse"))
    kept_from_chat = {True: [], False: []}
    for topic, half, text in (line.split("\t") for line in lines):
        if half == "held-out":
            kept_from_chat[topic != "-"].append(await ids(router, text) == ["nurse"])
    assert mean(kept_from_chat[True]) >= 0.75
    assert mean(kept_from_chat[False]) <= 0.06


async def test_at_the_first_start_a_sensitive_request_is_judged_and_an_example_is_routed(start, sentence_model):
    router = await start([SHOP, CHAT], ready=False, model=sentence_model, sensitive={"health": []})
    assert await ids(router, "there is a lump under my arm") == []
    assert await ids(router, "has my order shipped") == ["shop", "chat"]
    preamble = "first read me the football results and then the train times to the coast for the weekend " * 5
    assert await ids(router, preamble) == ["chat"]
    complaint = "and also I have had a pain in my side all week and I feel dizzy and sick whenever I stand up"
    assert await ids(router, preamble + complaint) == []


async def test_a_topic_of_the_policys_own_is_found_by_its_few_examples(start, sentence_model):
    debt = {"agents": "nurse", "words": "overdraft", "examples": ["I cannot pay my rent", "I owe a lot of money"]}
    router = await start([CHAT], model=sentence_model, sensitive={"debt": debt})
    assert await ids(router, "I can't afford the rent this month") == ["nurse"]
    assert await ids(router, "rent a film") == ["chat"]


async def test_two_agents_with_one_skill_are_both_offered_at_full_score(start, sentence_model):
    router = await start(SPECIALISTS, model=sentence_model)
    (alone,) = await router.select("is it going to snow today", available=AGENTS)
    router.declare("host", WEATHER.model_copy(update={"id": "host"}))
    await router.ready()
    both = await router.select("is it going to snow today", available=AGENTS)
    assert {choice.id for choice in both if choice.score > alone.score - 0.02} == {"weather", "host"}


async def test_a_restart_embeds_only_what_changed_and_no_request_is_stored(start, sentence_model, tmp_path):
    def stamps():
        return {path.stem: path.stat().st_mtime_ns for path in (tmp_path / "cache").iterdir()}

    router = await start(SPECIALISTS, model=sentence_model)
    before = stamps()
    await ids(router, "buy a zebra")
    assert stamps() == before
    router.close()
    (tmp_path / "cache/music.npz").write_bytes(b"PK\x03\x04damaged")
    changed = Manifest(id="weather", intents={"pollen": "how bad is the pollen"})
    router = await start([SHOP, changed, SPECIALISTS[2]], model=sentence_model)
    assert {id for id, stamp in stamps().items() if stamp == before[id]} == {"shop"}
    assert await ids(router, "put on some rock songs") == ["music"]


def route(tmp_path, *arguments, requests="", manifests=SPECIALISTS):
    for manifest in manifests:
        (tmp_path / f"{manifest.id}.yaml").write_text(manifest.model_dump_json())
    files = ["--manifest", *(f"{manifest.id}.yaml" for manifest in manifests)] if manifests else []
    command = [sys.executable, "-m", "maxd", "route", *files, *arguments]
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    return subprocess.run(command, input=requests, capture_output=True, text=True, cwd=tmp_path, env=environment)


def test_the_command_answers_each_line_in_json(tmp_path, sentence_model):
    result = route(tmp_path, "--json", requests="is it going to snow\r\n\nwho wrote Hamlet")
    answers = [[agent["id"] for agent in json.loads(line)["agents"]] for line in result.stdout.splitlines()]
    assert (answers, result.stderr) == ([["weather"], [], []], "")


def test_the_command_explains(tmp_path, sentence_model):
    lines = route(tmp_path, requests="is it going to snow\nwho wrote \x1b[2JHamlet\n").stdout.splitlines()
    assert "close in meaning to the examples of forecast" in lines[1]
    assert lines[2] == r"who wrote \x1b[2JHamlet"
    assert lines[3].startswith("  declined: the nearest")


def test_the_command_names_a_bad_manifests_line(tmp_path):
    (tmp_path / "bad.yaml").write_text("id: bad\nintent: {}\n")
    result = route(tmp_path, "bad.yaml")
    assert (result.returncode, result.stderr) == (1, "Error: bad.yaml:2: intent: unknown key; did you mean intents?\n")


def test_the_command_follows_a_policy(tmp_path):
    (tmp_path / "policy.yaml").write_text(
        "routing: {model: none, high_priority: host}\nagents:\n  host:\n  shop: {manifest: {names: Grocer}}\n"
    )
    result = route(tmp_path, "--policy", "policy.yaml", "--json", requests="stop\nask grocer for eggs\n")
    assert [json.loads(line)["agents"][0]["id"] for line in result.stdout.splitlines()] == ["host", "shop"]

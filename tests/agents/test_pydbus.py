"""The agent on plain pydbus, and the walk with busctl."""

import asyncio
import re
import sys
from pathlib import Path

import pytest

from maxd.testing import until
from tests.support import PATIENT, clip, descriptors, strength, tone

ROOT = Path(__file__).parents[2]
AGENT = ROOT / "agents/maxd_agents/pydbus_agent/__main__.py"
WITHOUT_MAXD = "import runpy, sys; sys.modules.update(maxd=None, maxd_agents=None, dbus_fast=None); "
COMMAND = (sys.executable, "-c", f"{WITHOUT_MAXD}runpy.run_path({str(AGENT)!r}, run_name='__main__')")


async def start(sim):
    agent = sim.spawn("parrot", *COMMAND)
    await registered(sim)
    return agent


async def registered(sim):
    await sim.until(lambda state: state["agents"]["parrot"] == "running")
    await sim.until(lambda state: set(state["audio"].values()) == {"ok"})


async def reaches(sim, name):
    await sim.until(lambda state: state.get("dialog", {}).get("state") == name)


@pytest.fixture
async def sim(shared_device):
    async with shared_device.lend({"agents": {"parrot": {}}, "deadlines": PATIENT}) as sim:
        yield sim


async def test_it_is_woken_by_its_word_listens_and_answers(sim):
    await sim.reload({"agents": {"parrot": {"wake_words": ["alexa"]}}, "deadlines": PATIENT})
    await start(sim)
    await sim.room.say(clip("alexa"))
    await reaches(sim, "listening")
    with sim.room.recording() as recording:
        await sim.room.say(tone(1, 1240))
        await until(lambda: strength(recording.samples[:, 0], 1240, recording.rate) > 0.05)
        await reaches(sim, None)
    assert strength(recording.samples[:, 0], 1240, recording.rate) == pytest.approx(0.25 * 0.49, rel=0.2)
    assert sim.log("parrot") == ""


async def test_it_survives_stop_barge_in_and_a_restart(sim):
    agent = await start(sim)
    before = descriptors(agent.pid)
    for _ in range(30):  # more streams than the daemon gives a client that does not answer its pings
        await sim.device("Wake", "parrot")
        await reaches(sim, "listening")
        await sim.device("Stop")
    await sim.device("Wake", "parrot")
    for interruption in [("Wake", "parrot"), ("InvokeControl", "stop", {})]:
        await sim.room.say(tone(2))
        await sim.until(lambda state: "stop" in state["controls"])
        assert await sim.device(*interruption)
    await reaches(sim, None)
    await until(lambda: descriptors(agent.pid) <= before)  # a call under way at the start held one more
    assert sim.log("parrot") == ""

    sim.daemon.terminate()
    await asyncio.to_thread(sim.daemon.wait)
    await sim.start_daemon()
    await registered(sim)
    await sim.device("Wake", "parrot")
    await reaches(sim, "listening")
    agent.terminate()
    assert await asyncio.to_thread(agent.wait, 30) == 0


async def test_a_refusal_is_one_line(sim):
    agent = sim.spawn("stranger", *COMMAND, "--id", "stranger")
    assert await asyncio.to_thread(agent.wait, 30) == 1
    assert re.fullmatch(r"stranger: the policy has no agent .*\n", sim.log("stranger"))


def shows(output, expected):
    """Whether `output` has the manual's words, where ... stands for anything."""
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in expected.split("..."))
    return re.fullmatch(pattern, " ".join(output.split()))


async def test_every_busctl_example_gives_what_the_manual_shows(sim):
    await start(sim)
    page = (ROOT / "docs/without-sdk.md").read_text()
    blocks = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    (assignment, _), *examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", blocks, re.MULTILINE)
    assert len(examples) == len(re.findall(r"^\W*busctl \w+ [$o]", page, re.MULTILINE)) > 10
    sim.env["DBUS_SYSTEM_BUS_ADDRESS"] = sim.bus

    for number, (command, expected) in enumerate(examples):
        log = f"busctl-{number}"
        process = sim.spawn(log, "sh", "-c", f"{assignment}; exec {command}")
        if "monitor" in command:
            await until(lambda log=log: "Monitoring" in sim.log(log))
            await sim.device("Wake", "parrot")
            await until(lambda log=log, expected=expected: shows(sim.log(log), expected))
        else:
            failed = await asyncio.to_thread(process.wait, 30) != 0
            assert shows(sim.log(log), expected), f"{command}\n{sim.log(log)}"
            assert failed == expected.startswith("Call failed")

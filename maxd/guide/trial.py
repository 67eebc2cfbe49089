"""Tries the running device: whether its agents start, whether it hears its own sound, and whether it answers."""

import asyncio
import contextlib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from maxd.bus.proxy import Proxy
from maxd.doctor import Finding
from maxd.errors import DaemonUnavailable
from maxd.install import system as at
from maxd.install.agents import InstalledAgent
from maxd.install.system import System, run

START_SECONDS, REQUEST_SECONDS = 300, 30
SOUND_AREAS = ("bus", "daemon", "audio", "cards", "board", "mixer", "speaker", "microphone", "levels", "loop", "echo")
WORKING = ("ok", "off")
State = dict[str, Any]


async def try_device(
    system: System, bus: str, ids: Collection[str], *, with_sound: bool, before_sound: Callable[[], None]
) -> list[Finding]:
    """`ids` are the agents that should start."""
    findings = await failed_starts(system, bus, ids)
    if with_sound:
        before_sound()
        findings = [finding for finding in findings if finding.area in ids]  # the test says more of the cards
        await test_sound(bus, system / at.POLICY, findings.append)
    return findings


async def failed_starts(system: System, bus: str, ids: Collection[str]) -> list[Finding]:
    """Waits until the cards are open and those agents have registered, or until they have failed."""
    waiting, failed, cards = set(ids), {}, {}

    def is_settled(state: State) -> bool:
        cards.update(state["audio"])
        for id in list(waiting):
            if state["agents"].get(id) == "running":
                waiting.remove(id)
            elif cause := _why_it_ended(InstalledAgent(system, id).unit):
                failed[id] = cause
                waiting.remove(id)
        return not waiting and "starting" not in state["audio"].values()

    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(START_SECONDS):
            with await Proxy.connect(bus) as daemon:
                while not is_settled(await daemon.device("GetState")):
                    await asyncio.sleep(0.5)
    failed |= dict.fromkeys(waiting, f"it has not registered within {START_SECONDS} s")
    return [
        *(Finding("fault", id, cause, f"see why with: journalctl -u maxd-agent@{id}") for id, cause in failed.items()),
        *(Finding("fault", part, status, "run maxd doctor") for part, status in cards.items() if status not in WORKING),
    ]


def _why_it_ended(unit: str) -> str:
    shown = run("systemctl", "show", "--property=ActiveState,SubState,NRestarts", unit).split()
    if "NRestarts=0" in shown and not {"ActiveState=failed", "ActiveState=inactive", "SubState=auto-restart"} & {
        *shown
    }:
        return ""
    last = run("journalctl", "--quiet", "--boot", "--output=cat", "--lines=1", f"_SYSTEMD_UNIT={unit}")
    return last.strip() or "it has ended"


async def test_sound(bus: str, policy: Path, report: Callable[[Finding], None]) -> None:
    """The doctor's test, with only what it says of the sound."""
    from maxd.doctor.checks import Doctor  # numpy

    def report_sound(finding: Finding) -> None:
        if finding.area in SOUND_AREAS and (finding.verdict != "ok" or finding.area == "loop"):
            report(finding)

    await Doctor(bus, report_sound, with_sound=True).examine(policy)


async def wait_for_speech(system: System) -> None:
    """The service loads its models first."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(START_SECONDS):
            while system.is_running and not at.SYNTHESISER.exists() and not _why_it_ended("maxd-speech.service"):
                await asyncio.sleep(0.5)


async def who_answers(bus: str) -> str | None:
    """Waits for the user to wake an agent, and gives the first that then speaks."""
    speakers: asyncio.Queue[str] = asyncio.Queue()

    def watch(name: str, arguments: list[Any]) -> None:
        if name == "StateChanged" and arguments[0].get("dialog", {}).get("state") == "speaking":
            speakers.put_nowait(arguments[0]["dialog"]["agent"])

    with contextlib.suppress(TimeoutError, DaemonUnavailable):
        async with asyncio.timeout(REQUEST_SECONDS):
            with await Proxy.connect(bus) as daemon:
                daemon.on_signal = watch
                await daemon.device("Subscribe")
                return await speakers.get()
    return None

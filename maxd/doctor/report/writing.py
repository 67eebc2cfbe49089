"""Gathers the report's sections. One that cannot be had says so, and the others are still written."""

import asyncio
import io
import json
import os
import platform
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from ruamel.yaml import YAML

from maxd.bus.proxy import Proxy
from maxd.common.extras import IS_PACKAGED
from maxd.common.text import printable
from maxd.doctor import Finding, cards
from maxd.doctor.report import log
from maxd.doctor.report.policy import safe_policy
from maxd.doctor.report.words import LEFT_OUT, KnownWords
from maxd.errors import MaxdError
from maxd.install.system import OWN_UNITS, UNITS
from maxd.policy.boards import read_policy
from maxd.policy.document import Document
from maxd.policy.schema import Policy

PATIENCE = 10
MODEL = Path("/proc/device-tree/model")
PROPERTIES = "Id,UnitFileState,ActiveState,SubState,Result,ExecMainStatus,NRestarts,MemoryCurrent,PrivateNetwork"


def bug_report(findings: Sequence[Finding], policy_file: Path | None, bus: str) -> str:
    policy = None
    with suppress(MaxdError):
        policy = read_policy(Document(policy_file)) if policy_file else None
    installed = [
        path.parent.name.partition("@")[2].split(".")[0]
        for path in OWN_UNITS.glob("maxd-agent@?*.service.d/command.conf")
    ]
    agents = {*installed, *(policy.agents if policy else ())}
    names = [prefix + id for id in agents for prefix in ("", "maxd-", "maxd-agent@")]
    words = KnownWords([*names, *cards.card_ids()])
    sections: dict[str, Callable[[], Iterable[str]]] = {
        "Versions": _versions,
        "Findings": lambda: (_finding(finding, words) for finding in findings),
        "Policy": lambda: _policy(policy, words),
        "Cards": _cards,
        "Units": lambda: _units(installed),
        "Log": lambda: log.safe_lines(_output(*log.COMMAND), words),
        "Counters": lambda: asyncio.run(_counters(bus)).splitlines(),
    }
    heading = (
        f"maxd bug report, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC. {LEFT_OUT} stands for text that was left out.\n"
    )
    return "\n".join([heading, *(_section(title, lines) for title, lines in sections.items())])


def _section(title: str, lines: Callable[[], Iterable[str]]) -> str:
    try:
        body = "\n".join(map(printable, lines())) or "There is nothing, or this user may not read it."
    except (MaxdError, OSError, subprocess.SubprocessError) as error:
        body = f"This could not be read ({type(error).__name__})."
    return f"== {title} ==\n{body}\n"


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, timeout=PATIENCE, check=True).stdout.decode(errors="replace")


def _versions() -> Iterator[str]:
    yield f"maxd {metadata.version('maxd')}, from {'a Debian package' if IS_PACKAGED else 'pip'}"
    yield f"Python {platform.python_version()}"
    yield f"Linux {platform.release()}, {platform.machine()}, {os.cpu_count()} cores"
    yield f"Memory {os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') >> 20} MiB"
    with suppress(OSError):
        yield platform.freedesktop_os_release()["PRETTY_NAME"]
    with suppress(OSError):
        yield MODEL.read_text(errors="replace").rstrip("\0")
    with suppress(OSError, subprocess.SubprocessError):
        yield _output("systemctl", "--version").partition("\n")[0]
    for name in sorted({Requirement(line).name for line in metadata.requires("maxd") or ()} - {"maxd"}):
        with suppress(metadata.PackageNotFoundError):
            yield f"{name} {metadata.version(name)}"


def _finding(finding: Finding, words: KnownWords) -> str:
    """An error in the policy quotes what stands there, so only the number of its line is given."""
    text = LEFT_OUT if finding.area == "policy" else words.keep(finding.text)
    numbers = json.dumps(finding.rounded_numbers()) if finding.numbers else ""
    return f"{finding.verdict:<9}{finding.area:<13}{text} {numbers}".rstrip()


def _policy(policy: Policy | None, words: KnownWords) -> list[str]:
    if not policy:
        return ["There is none, or it has a mistake: see the findings."]
    text = io.StringIO()
    YAML().dump(safe_policy(policy, words), text)
    return text.getvalue().splitlines()


def _cards() -> Iterator[str]:
    """Not the file asound/cards, in which a USB card's long name can have its serial number."""
    for card in sorted(cards.PROC.glob("asound/card[0-9]*")):
        usb = f" (USB {(card / 'usbid').read_text().strip()})" if (card / "usbid").exists() else ""
        yield f"{card.name}: {(card / 'id').read_text().strip()}{usb}"
        for settings in sorted(card.glob("pcm*/sub0/hw_params")):
            yield f"  {settings.parents[1].name}: {', '.join(settings.read_text().splitlines())}"


def _units(agents: Iterable[str]) -> Iterator[str]:
    shipped = [unit.name for unit in UNITS.glob("maxd*") if unit.is_file() and "@" not in unit.name]
    if units := sorted([*shipped, *(f"maxd-agent@{id}.service" for id in agents)]):
        for block in _output("systemctl", "show", f"--property={PROPERTIES}", "--", *units).split("\n\n"):
            yield " ".join(sorted(block.splitlines(), key=lambda line: not line.startswith("Id=")))


async def _counters(bus: str) -> str:
    async with asyncio.timeout(PATIENCE):
        with await Proxy.connect(bus) as daemon:
            return str(await daemon.device("GetMetrics"))

"""Remembers how the device was before a change, and goes back to that.

The record may hold a key that the change replaced, so only root can read it.
"""

import hashlib
import time
from pathlib import Path

from pydantic import BaseModel

from maxd.common.versioned import DamagedFile, read_versioned
from maxd.guide.choices import Choices
from maxd.guide.plan import Plan
from maxd.guide.present import Present
from maxd.install import command, secrets, speech
from maxd.install import system as at
from maxd.install.access import Wishes
from maxd.install.agents import installed_agents
from maxd.install.recipes import Setting, recipes
from maxd.install.system import System

FILE, FORMAT = at.POLICY.with_name("last_change.json"), 1


class AgentSetUp(BaseModel):
    words: list[str]
    readable: list[Path]
    on_demand: bool
    network: bool | None
    settings: dict[Setting, str]
    key: str | None


class SetUp(BaseModel):
    policy: str
    board: str
    speech: dict[str, str]
    agents: dict[str, AgentSetUp]
    """Those that run as their recipe says."""
    installed: list[str]
    services: list[str]
    """Debian's own players that were enabled, which an agent may replace."""


class LastChange(BaseModel):
    format: int = FORMAT
    time: float
    steps: list[str]
    before: SetUp
    version_after: str


def version_of(system: System) -> str:
    """It changes whenever a file of the set-up is written, by whatever means."""
    places = [at.POLICY, at.SPEECH_SERVERS, *(file for recipe in recipes().values() for file in recipe.files)]
    agents = installed_agents(system)
    files = [system / place for place in (*places, *(agent.secrets for agent in agents))]
    files += sorted((system / at.OWN_UNITS).glob("maxd-agent@?*.service.d/*"))
    stamps = [(file, file.stat().st_mtime_ns) for file in files if file.exists()]
    facts = system.read(at.POLICY), stamps, [agent.starts_at_boot for agent in agents]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def set_up_of(present: Present) -> SetUp:
    """Call it before a plan is made."""
    agents = {}
    for id, settings in present.settings.items():
        service = present.system.read(present.installed[id].drop_in)
        agents[id] = AgentSetUp(
            words=command.words_in(service),
            readable=command.readable_in(service),
            on_demand=not present.installed[id].starts_at_boot,
            network=present.installed[id].installed().has_network,
            settings=settings,
            key=present.key(id) if recipes()[id].key else None,
        )
    return SetUp(
        policy=present.change.text,
        board=present.policy.board or "none",
        speech=present.speech,
        agents=agents,
        installed=[agent.id for agent in installed_agents(present.system)],
        services=[unit for recipe in recipes().values() for unit in recipe.replaces if present.system.is_enabled(unit)],
    )


def remember(system: System, before: SetUp, steps: list[str]) -> None:
    last = LastChange(time=time.time(), steps=steps, before=before, version_after=version_of(system))
    system.write(FILE, last.model_dump_json(), secrets.MODE)


def finish_way_back(system: System, last: LastChange) -> None:
    """Call it once the plan has been carried out."""
    for unit in last.before.services:
        if not system.is_enabled(unit):
            system.enable(unit)
            system.systemctl("start", unit)
    system.remove(FILE)


def last_change(system: System) -> LastChange | None:
    """None also once anything else has changed the set-up, since going back would overwrite that."""
    try:
        last = read_versioned(system / FILE, LastChange, "format", FORMAT)
    except DamagedFile:
        return None
    return last if last and last.version_after == version_of(system) else None


def plan_way_back(present: Present, last: LastChange) -> Plan:
    now, before, change = set_up_of(present), last.before, present.change
    plan = Plan(present, Choices(board=None if before.board == now.board else before.board, is_whole_set_up=False))
    for id in set(now.installed) - set(before.installed):
        change.remove(id)
    change.rewrite(before.policy)
    change.set_speech(dict.fromkeys(speech.VARIABLES, "default") | before.speech)
    for id, agent in before.agents.items():
        if agent != now.agents.get(id):
            change.add(id, agent.words, Wishes(**agent.model_dump(exclude={"words"})), owner_agrees=lambda: False)
        elif recipes()[id].reads_its_entry and change.policy.agents[id] != present.policy.agents[id]:
            change.restarted.append(id)
    return plan

"""What one agent will be started with: its command, its secrets, and what its recipe adds to those."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from maxd.common.files import replace_content
from maxd.errors import MaxdError
from maxd.install import command, debian, programs, secrets
from maxd.install.access import Access, Installed, Wishes
from maxd.install.agents import InstalledAgent
from maxd.install.recipes import Launch, Recipe, Settings, flag_of, recipes
from maxd.install.system import System, is_hidden, is_public


@dataclass
class Addition:
    system: System
    agent: InstalledAgent
    before: Installed
    service: str
    """The drop-in with its command."""
    environment: str
    starts_at_boot: bool | None
    """None leaves that as it is."""
    recipe: Recipe | None
    files: dict[Path, str]
    access: Access = field(init=False)

    @property
    def line(self) -> str:
        return command.line_in(self.service)

    @property
    def words(self) -> list[str]:
        return command.words_in(self.service)

    @property
    def readable(self) -> list[Path]:
        return command.readable_in(self.service)

    @property
    def packages(self) -> dict[str, str]:
        return self.recipe.packages if self.recipe else {}

    @property
    def gains_network(self) -> bool:
        return self.access.has_network and self.before.has_network is False

    @property
    def loses_network(self) -> bool:
        return not self.access.has_network and bool(self.before.line) and self.before.has_network is not False

    def write(self) -> None:
        """An agent that gains the network does not get it here."""
        system, agent = self.system, self.agent
        agent.set_network(self.access.has_network and not self.gains_network)
        agent.set_groups(self.recipe.groups if self.recipe else ())
        for path, text in self.files.items():
            if not (system / path).exists():
                system.write(path, text)
            elif _read_whole(system, path) != text:
                replace_content(system / path, text.encode(errors="surrogateescape"))
        if system.read(agent.drop_in) != self.service:
            system.write(agent.drop_in, self.service)
        if system.read(agent.secrets) != self.environment:
            system.write(agent.secrets, self.environment, secrets.MODE)
        agent.lay_down()
        if self.starts_at_boot is not None:
            system.enable(agent.unit, enabled=self.starts_at_boot)
        debian.turn_off(system, self.recipe.replaces if self.recipe else ())


def launch_of(system: System, agent: InstalledAgent, typed: Sequence[str] = ()) -> tuple[Recipe | None, Launch]:
    """The typed command, or the one that it has, or else its recipe's. The recipe is None for any other program."""
    recipe, words = recipes().get(agent.id), list(typed) or command.words_in(system.read(agent.drop_in))
    if not recipe or (words and not recipe.runs_in(words)):
        return None, Launch(words, {})
    files = {
        path: _read_whole(system, path) if (system / path).exists() else text for path, text in recipe.files.items()
    }
    return recipe, Launch(words or list(recipe.command), files)


def _read_whole(system: System, path: Path) -> str:
    return (system / path).read_bytes().decode(errors="surrogateescape")


def is_same_server(url: str, other: str) -> bool:
    return url.lower().split("/")[:3] == other.lower().split("/")[:3]


def note_server_of_key(system: System, agent: InstalledAgent) -> None:
    """Its key outlasts it, and must not go to whichever server it is given next."""
    recipe, launch = launch_of(system, agent)
    if recipe and recipe.key and (url := recipe.read(launch).get("chat_url")) and (text := system.read(agent.secrets)):
        system.write(agent.secrets, secrets.with_server_of(text, recipe.key, url), secrets.MODE)


def plan_launch(system: System, agent: InstalledAgent, words: Sequence[str], wishes: Wishes) -> Addition:
    """With `words`, the command and its options are new. Without them, the options add to what the agent has."""
    service, environment = system.read(agent.drop_in), system.read(agent.secrets)
    recipe, launch = launch_of(system, agent, words)
    kept = "" if words else service
    if not launch.words:
        names = ", ".join(recipes())
        raise MaxdError(f"give the command too, as in: maxd agent add {agent.id} -- PROGRAM; or choose one of {names}")
    for name in wishes.settings.keys() - (recipe.settings if recipe else ()):
        raise MaxdError(f"{flag_of(name)} is no setting of {agent.id}, or not with that command")
    if wishes.key is not None:
        if not recipe or not recipe.key:
            raise MaxdError(f"{agent.id} takes no key that maxd knows of: put its secrets in {agent.secrets}")
        environment = secrets.with_secret(environment, recipe.key, wishes.key)
    elif recipe and recipe.key in secrets.variables_in(environment):
        old = recipe.read(launch).get("chat_url", "") if service else secrets.server_of(environment, recipe.key)
        if old and not is_same_server(old, wishes.settings.get("chat_url", old)):
            raise MaxdError(f"the stored key is for {old}: give --chat-key-file too, or /dev/null as that for no key")
    if recipe and recipe.key:
        environment = secrets.with_server_of(environment, recipe.key, "")

    had = command.words_in(kept), command.readable_in(kept), f"\n{command.ON_DEMAND}" in kept
    readable, on_demand = list(dict.fromkeys([*had[1], *wishes.readable])), had[2] or wishes.on_demand
    if recipe and (wishes.settings or not words):
        before = recipe.read(launch)
        _follow(system, agent.id, recipe, launch, wishes.settings)
        if "music_folder" in wishes.settings:
            readable = _with_music_folder(readable, before, recipe.read(launch))
    located = command.locate(system, launch.words, readable, is_typed=bool(words))
    service = kept if (located, readable, on_demand) == had else command.drop_in(located, readable, on_demand=on_demand)
    if agent.plays_for_programs(located[0]):
        programs.check(system)
    starts_at_boot = None if kept and not wishes.on_demand else not on_demand
    return Addition(system, agent, agent.installed(), service, environment, starts_at_boot, recipe, launch.files)


def check_setting(system: System, name: str, value: str) -> None:
    command.check_text(value)
    if not value.isprintable():
        raise MaxdError(f"{flag_of(name)} has a character that is not printable")
    if value and name in ("radio", "chat_url") and not re.fullmatch(r"https?://[^/\s]\S*", value):
        raise MaxdError(f"{flag_of(name)} has to begin with http:// or https://, name a host, and have no space")
    if value and name == "music_folder":
        if not value.startswith("/") or not os.path.isdir(system / Path(value)):  # noqa: PTH112 (never raises)
            raise MaxdError(f"there is no folder {value}")
        if not system.is_image and not is_hidden(Path(value)) and not is_public(Path(value)):
            raise MaxdError(f"an agent's user may not read {value}: make it readable by others")


def _follow(system: System, id: str, recipe: Recipe, launch: Launch, settings: Settings) -> None:
    """Puts the settings into `launch`."""
    for name, value in settings.items():
        check_setting(system, name, value)
    recipe.write(launch, settings)
    for name, value in recipe.read(launch).items():
        if not value and recipe.settings[name].required:
            raise MaxdError(f"{id} needs {flag_of(name)}")
    if Path(launch.words[0]).name == launch.words[0]:  # the recipe's own command, and not yet an installed one
        check_not_in_debian(system, id, recipe)


def check_not_in_debian(system: System, id: str, recipe: Recipe) -> None:
    for program, source in recipe.not_in_debian.items():
        if not command.find_program(system, program):
            raise MaxdError(f"{id} needs {program}, which is not in Debian: put it in /usr/local/bin first ({source})")


def _with_music_folder(readable: list[Path], old: Settings, new: Settings) -> list[Path]:
    """A folder in a home is shown to the agent, in place of the earlier one."""
    folder, others = Path(new["music_folder"]), [path for path in readable if str(path) != old["music_folder"]]
    return [*others, folder] if is_hidden(folder) and not any(map(folder.is_relative_to, others)) else others

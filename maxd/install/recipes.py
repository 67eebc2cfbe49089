"""Agents that can be chosen by name. `recipes.yaml` has them.

A setting, such as the device's name, is kept nowhere but in the agent's command or its configuration file. So it can
be read back and changed in place, whatever else the integrator has changed there.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, RootModel

from maxd.policy.document import Document

Setting = Literal["name", "music_folder", "radio", "chat_url", "chat_model"]
Settings = Mapping[Setting, str]
"""An empty value takes the setting away."""


class Launch(NamedTuple):
    """What an agent is started with."""

    words: list[str]
    files: dict[Path, str]


class InCommand(BaseModel, extra="forbid"):
    """The value of an `option` of the program `of`, or else the word that `begins` so."""

    option: str = ""
    of: str = ""
    begins: str = ""
    not_after: str = ""
    """An option whose value could begin so too."""
    required: bool = False

    def read(self, launch: Launch) -> str:
        found = launch.words[self._span(launch.words)]
        return found[-1].removeprefix(f"{self.option}=") if found else ""

    def write(self, launch: Launch, value: str) -> None:
        if not self.of or self.of in _names(launch.words):
            launch.words[self._span(launch.words)] = [*filter(None, [self.option]), value] if value else []

    def _span(self, words: Sequence[str]) -> slice:
        """Its words, or the empty place for them after the program."""
        start = _names(words).index(self.of) + 1 if self.of and self.of in _names(words) else 1
        for index, word in enumerate(words[start:], start):
            if word == "--":
                break
            is_value = bool(self.begins) and words[index - 1] == self.not_after
            if word.startswith(self.begins or f"{self.option}=") and not is_value:
                return slice(index, index + 1)
            if word == self.option:
                return slice(index, index + 2)
        return slice(start, start)


class InFile(BaseModel, extra="forbid"):
    """The quoted value after a `key` in a configuration file. It can be changed, but not taken away."""

    file: Path
    key: str
    required: bool = False

    def read(self, launch: Launch) -> str:
        found = self._find(launch)
        return re.sub(r"\\(.)", r"\1", found[1]) if found else ""

    def write(self, launch: Launch, value: str) -> None:
        if value and (found := self._find(launch)):
            escaped = re.sub(r'["\\]', r"\\\g<0>", value)
            launch.files[self.file] = found.string[: found.start(1)] + escaped + found.string[found.end(1) :]

    def _find(self, launch: Launch) -> re.Match[str] | None:
        pattern = rf'^[^#/\n]*?\b{self.key}[ \t=]+"((?:\\.|[^"\\])*)"'
        return re.search(pattern, launch.files.get(self.file, ""), re.MULTILINE)


class Recipe(BaseModel, extra="forbid"):
    summary: str
    command: list[str]
    settings: dict[Setting, InCommand | InFile] = {}
    key: str = ""
    """The variable that has its secret, if it takes one."""
    wake_words: list[str] = []
    """Those that `maxd init` offers, the best first. An agent with none does not listen."""
    allow: list[str] = []
    """The permissions that `maxd init` gives it."""
    reads_its_entry: bool = False
    """Whether it has to restart to learn of new wake words."""
    speaks: bool = False
    """Whether it needs the speech service."""
    offered: bool = True
    """Whether `maxd init` lists it."""
    packages: dict[str, str] = {}
    """Debian's, each with a program or a file that shows that it is there."""
    not_in_debian: dict[str, str] = {}
    """Programs, each with where to get it."""
    replaces: list[str] = []
    """Services that would compete with it, and are turned off."""
    groups: list[str] = []
    files: dict[Path, str] = {}
    """Each is written unless it exists."""
    then: str = ""
    """What the user does next."""

    def runs_in(self, words: Sequence[str]) -> bool:
        """Whether that command is this recipe's, perhaps with other options."""
        return set(_names(self.command)) <= {"", *_names(words)}

    def read(self, launch: Launch) -> dict[Setting, str]:
        return {name: place.read(launch) for name, place in self.settings.items()}

    def write(self, launch: Launch, settings: Settings) -> None:
        for name, place in self.settings.items():
            if name in settings and settings[name] != place.read(launch):
                place.write(launch, settings[name])


@cache
def recipes() -> dict[str, Recipe]:
    return Document(Path(__file__).with_suffix(".yaml")).parse(RootModel[dict[str, Recipe]]).root


def flag_of(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def _names(words: Sequence[str]) -> list[str]:
    """Only what can be a program has a name: not the id mpv in `maxd-player --id mpv -- mpv`."""
    return [Path(word).name if not index or words[index - 1] == "--" else "" for index, word in enumerate(words)]

"""Moves a device from `maxd install` to the Debian package, or back. Running it again finishes an interrupted move.

The policy, the agents' users and all state have the same places under both, and are not touched.
"""

import filecmp
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from maxd.common.files import replace_content
from maxd.install import old_copy
from maxd.install import system as at
from maxd.install.agents import installed_agents
from maxd.install.system import Layout, System


def move_over(system: System, old: Layout, new: Layout, say: Callable[[str], None]) -> None:
    _move_links_to_units(system, old, new)
    _move_commands(system, old, new)
    _move_models(system, old, new, say)


def unit_names() -> set[str]:
    """Any other unit is the owner's, whatever its name begins with."""
    return {
        file.name for file in (at.DATA / "systemd").glob("maxd*") if file.suffix in (".service", ".socket", ".timer")
    }


def files_that_name(system: System, place: Path) -> list[Path]:
    """Among the units and maxd's settings."""
    files = [*(system / at.OWN_UNITS).rglob("*"), *(system / at.POLICY.parent).rglob("*")]
    named = [file for file in files if file.is_file() and bytes(place) + b"/" in file.read_bytes()]
    return sorted("/" / file.relative_to(system.root) for file in named)


def links_to_units(system: System, layout: Layout) -> list[Path]:
    """Each enables one of maxd's units."""
    folders = {layout.units, "/" / layout.units.relative_to("/usr")}  # Debian 12's systemd says /lib for /usr/lib
    links = (link for link in (system / at.OWN_UNITS).rglob("*maxd*") if link.is_symlink())
    return [link for link in links if link.readlink().parent in folders and link.readlink().name in unit_names()]


def _move_links_to_units(system: System, old: Layout, new: Layout) -> None:
    """So what was enabled stays enabled, and nothing else is."""
    for link in links_to_units(system, old):
        draft = link.with_name(f".{link.name}.new")
        draft.unlink(missing_ok=True)
        draft.symlink_to(new.units / link.readlink().name)
        draft.replace(link)


def _move_commands(system: System, old: Layout, new: Layout) -> None:
    """A program that the installed packages cannot run stays with the copy that has its libraries."""

    def moved(match: re.Match[str]) -> str:
        place = new.program / "bin" / match["name"]
        may_move = new == at.LOCAL or old_copy.is_replaced(system, match["name"])
        return str(place) if may_move and os.path.lexists(system / place) else match[0]

    program = re.compile(rf"{old.program}/bin/(?P<name>[\w.-]+)")
    for agent in installed_agents(system):
        for file in (system / agent.drop_in.parent).glob("*.conf"):
            text = file.read_bytes().decode(errors="surrogateescape")
            if (changed := program.sub(moved, text)) != text:
                replace_content(file, changed.encode(errors="surrogateescape"))


def _move_models(system: System, old: Layout, new: Layout, say: Callable[[str], None]) -> None:
    source = system / old.share
    if not os.path.lexists(source) or _leads_to(system, old.share) == new.share:
        return
    if _leads_to(system, new.share) == old.share:  # left by the move in the other direction
        system.remove(new.share)

    def move(name: Path) -> None:
        file, target = system / old.share / name, system / new.share / name
        copies = target, system / at.PACKAGED_MODELS / name
        if file.is_dir() and not file.is_symlink():
            for each in list(file.iterdir()):
                move(name / each.name)
            if not any(file.iterdir()):
                file.rmdir()
        elif not file.is_symlink() and any(_is_copy(other, file) for other in copies):
            file.unlink()
        elif target.is_symlink() or not target.exists():
            _put(system, old.share / name, target, old, new)
            file.unlink()
        else:
            say(f"{old.share / name} stays where it is, since there is another {new.share / name}.")

    move(Path())
    if not os.path.lexists(source) and (users := files_that_name(system, old.share)):
        source.symlink_to(new.share.relative_to(old.share.parent, walk_up=True))
        say(f"The models are now in {new.share}. {old.share} leads there, since {users[0]} names it.")


def _leads_to(system: System, path: Path) -> Path | None:
    """None unless it is a link."""
    link = system / path
    return Path(os.path.normpath(path.parent / link.readlink())) if link.is_symlink() else None


def _is_copy(other: Path, file: Path) -> bool:
    return other.is_file() and not other.samefile(file) and filecmp.cmp(file, other, shallow=False)


def _put(system: System, path: Path, target: Path, old: Layout, new: Layout) -> None:
    """A link goes on leading to the same file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.new")
    draft.unlink(missing_ok=True)
    if goal := _leads_to(system, path):
        goal = new.share / goal.relative_to(old.share) if goal.is_relative_to(old.share) else goal
        relative = goal.relative_to((new.share / path.relative_to(old.share)).parent, walk_up=True)
        draft.symlink_to(goal if (system / path).readlink().is_absolute() else relative)
    else:
        shutil.copy2(system / path, draft)
    draft.replace(target)
    os.sync()

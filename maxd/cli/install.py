"""`maxd install`, `maxd uninstall` and `maxd agent`."""

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from maxd.common.text import printable
from maxd.errors import MaxdError
from maxd.focus.terms import Permission
from maxd.install import agents, daemon
from maxd.install.system import AGENT_STATE, POLICY, SHARE, System

root_option = click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    default="/",
    metavar="DIR",
    help="Work on the image in this folder, and start nothing.",
)


def _say(line: str) -> None:
    click.echo(printable(line))


@contextlib.contextmanager
def _system(root: Path) -> Iterator[System]:
    os.umask(0o022)  # services run as other users
    try:
        yield System(root)
    except OSError as error:
        raise MaxdError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None


@click.command()
@root_option
@click.option("--models/--no-models", default=True, help="The default wake words, which are not for commercial use.")
@click.option(
    "--speech/--no-speech", default=None, help="The speech service. [default: if you have its models already]"
)
def install(root: Path, models: bool, speech: bool | None) -> None:
    """Install maxd as a system service and start it, or upgrade it."""
    with _system(root) as system:
        daemon.install(system, _say, with_models=models, with_speech=speech)
    _say(f"maxd is installed. Its policy is {POLICY}. Next: sudo maxd doctor, and sudo maxd agent add --help")


@click.command()
@root_option
@click.option("--purge", is_flag=True, help="Also delete the policy, the models, the agents and all that they stored.")
def uninstall(root: Path, purge: bool) -> None:
    """Stop the services, and remove what install put there."""
    with _system(root) as system:
        daemon.uninstall(system, purge=purge)
    kept = f" The agents, their state, {POLICY.parent} and {SHARE} are kept; --purge deletes them."
    _say("maxd is uninstalled." + ("" if purge else kept))


@click.group()
def agent() -> None:
    """Add and remove agents on an installed device."""


@agent.command()
@click.argument("id")
@click.argument("command", nargs=-1, required=True)
@click.option("--wake-word", "wake_words", multiple=True, metavar="MODEL", help="A model's name, or a file to install.")
@click.option("--allow", multiple=True, type=click.Choice(list(map(str, Permission)), case_sensitive=False))
@click.option(
    "--read",
    "readable",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Let it read this, though it lies in a home folder.",
)
@click.option("--on-demand", is_flag=True, help="Start it when it is called for, not at boot.")
@root_option
def add(
    id: str,
    command: tuple[str, ...],
    wake_words: tuple[str, ...],
    allow: tuple[str, ...],
    readable: tuple[Path, ...],
    on_demand: bool,
    root: Path,
) -> None:
    """Give an agent a user, a service and an entry in the policy, and start it.

    Run it again to change the command. Example: maxd agent add timer --wake-word alexa -- maxd-timer
    """
    paths = [Path(os.path.abspath(path)) for path in readable]  # noqa: PTH100 (removes .. and keeps links)
    with _system(root) as system:
        words = agents.add(system, id, command, wake_words=wake_words, allow=allow, readable=paths, on_demand=on_demand)
    _say(f"{id} runs as maxd-{id}: {shlex.join(words)}")
    _say(f"Its log: journalctl -u maxd-agent@{id}")


@agent.command()
@click.argument("id")
@click.option("--purge", is_flag=True, help="Also delete what it stored.")
@root_option
def remove(id: str, purge: bool, root: Path) -> None:
    """Stop an agent, and remove its service and its entry in the policy."""
    with _system(root) as system:
        agents.remove(system, id, purge=purge)
    _say(f"{id} is removed." + ("" if purge else f" What it stored stays in {AGENT_STATE / id}."))

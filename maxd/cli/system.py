"""What the commands that change an installed device share."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import click

from maxd.common.text import printable
from maxd.install.system import System, naming_files

root_option = click.option(
    "--root",
    type=click.Path(file_okay=False, path_type=Path),
    default="/",
    metavar="DIR",
    help="Work on the image in this folder, and start nothing.",
)


def say(line: str) -> None:
    click.echo(printable(line))


@contextlib.contextmanager
def opened_system(root: Path, *, to_change: bool = True) -> Iterator[System]:
    os.umask(0o022)  # services run as other users
    with naming_files():
        system = System(root)
        if to_change:
            system.check_writable()
        yield system

"""The options of a `Relay`. They stand apart so that `--help` works without the extras."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def relay_options(key_variable: str, follow_up: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    options = [
        click.argument("url"),
        click.option(
            "--key-file",
            type=click.Path(dir_okay=False, path_type=Path),
            help=f"A file with the server's key. Default: the key in {key_variable}, or none.",
        ),
        click.option(
            "--timeout",
            type=click.FloatRange(0, 3600, min_open=True),
            metavar="SECONDS",
            default=25,
            show_default=True,
            help="The longest wait for the server. Keep it under the policy's thinking deadline.",
        ),
        click.option(
            "--follow-up",
            type=click.Choice(["always", "question", "never"]),
            default=follow_up,
            show_default=True,
            help="After which answers to listen again, with no wake word.",
        ),
    ]

    def decorate(build: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            build = option(build)
        return build

    return decorate

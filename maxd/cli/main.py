"""The command line's entry point. A command's module is imported only when it runs, which keeps `status` quick."""

from importlib import import_module
from typing import Any

import click

from maxd.common.text import printable
from maxd.errors import MaxdError

MODULES = {
    "init": "init",
    "run": "daemon",
    "check": "daemon",
    "demo": "demo",
    "status": "status",
    "monitor": "monitor",
    "models": "models",
    "hear": "hear",
    "route": "route",
    "panel": "panel",
    "doctor": "doctor",
    "play": "play",
    "say": "say",
    **dict.fromkeys(["install", "uninstall", "speech"], "install"),
    "agent": "agent",
    **dict.fromkeys(["wake", "stop", "control", "mute", "unmute", "volume", "setup", "reload"], "device"),
    **dict.fromkeys(["confirm", "terminate"], "device"),
    "privacy": "privacy",
    "page": "page",
    "storage": "storage",
    "metrics": "metrics",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        command: click.Command = getattr(import_module(f"maxd.cli.{MODULES[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MaxdError as error:
            raise click.ClickException(printable(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="maxd")
def main() -> None:
    """Lets several voice assistants share one speaker and microphone."""

"""`maxd status`."""

import json

import click

from maxd.bus.summary import sections
from maxd.cli.options import bus_option, call_device
from maxd.common.text import printable


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print the state as GetState gives it.")
@bus_option
def status(as_json: bool, bus: str) -> None:
    """Show the claims, and the health of agents and audio."""
    state = call_device(bus, "GetState")
    if as_json:
        return click.echo(json.dumps(state))
    for heading, lines in sections(state):
        for number, line in enumerate(lines):
            click.echo(f"{'' if number else heading:<12}{printable(line)}")
    return None

"""A command for each method of the device."""

import re

import click

from maxd.cli.options import bus_option, call_device
from maxd.errors import MaxdError
from maxd.focus.controls import Control
from maxd.focus.terms import DEVICE


@click.command()
@click.argument("agent")
@bus_option
def wake(agent: str, bus: str) -> None:
    """Push to talk: open a dialog with AGENT."""
    call_device(bus, "Wake", agent)


@click.command()
@click.option("--alerts", is_flag=True, help="End every alert instead.")
@bus_option
def stop(alerts: bool, bus: str) -> None:
    """Press the stop button."""
    call_device(bus, "StopAlerts" if alerts else "Stop")


@click.command()
@click.argument("name", type=click.Choice([str(control) for control in Control], case_sensitive=False), metavar="NAME")
@click.argument("value", type=float, required=False)
@bus_option
def control(name: str, value: float | None, bus: str) -> None:
    """Invoke a universal command, such as pause or next.

    It goes to whichever claim holds it.
    """
    if not call_device(bus, "InvokeControl", name, {"value": value}):
        raise MaxdError(f"nothing offers {name} now")


@click.command()
@bus_option
def mute(bus: str) -> None:
    """Mute the microphone."""
    call_device(bus, "SetMuted", True)


@click.command()
@bus_option
def unmute(bus: str) -> None:
    """Unmute the microphone."""
    call_device(bus, "SetMuted", False)


@click.command()
@click.argument("level", type=str.lower, required=False)
@bus_option
def volume(level: str | None, bus: str) -> None:
    """Show or set the speaker's volume.

    LEVEL is 0 to 1, a percentage such as 40%, up or down.
    """
    if level in ("up", "down"):
        call_device(bus, "InvokeControl", f"volume_{level}", {})
    elif level is not None:
        if not (match := re.fullmatch(r"(\d*\.?\d+)(%?)", level)):  # float() would take the step +10% for a level
            raise MaxdError(f"the volume is 0 to 1, a percentage such as 40%, up or down, not '{level}'")
        call_device(bus, "SetVolume", float(match[1]) / (100 if match[2] else 1))
    click.echo(f"{call_device(bus, 'GetState')['volume']:.0%}")


@click.group()
def setup() -> None:
    """Give the device to one actor while it is set up."""


@setup.command()
@click.argument("actor", default=DEVICE)
@bus_option
def enter(actor: str, bus: str) -> None:
    """End every claim, and deny everyone but ACTOR (default: the device itself)."""
    call_device(bus, "EnterSetup", actor)


@setup.command("exit")
@bus_option
def leave(bus: str) -> None:
    """Go back to normal."""
    call_device(bus, "ExitSetup")


@click.command()
@bus_option
def reload(bus: str) -> None:
    """Read the policy again. If it is bad, the old one stays."""
    call_device(bus, "Reload")


@click.command()
@click.argument("answer", type=click.BOOL, default="yes")
@bus_option
def confirm(answer: bool, bus: str) -> None:
    """Answer the question of consent that the user is being asked.

    ANSWER is yes, which is the default and what the device's button says, or no.
    """
    call_device(bus, "Confirm", answer)


@click.command()
@click.argument("agent")
@bus_option
def terminate(agent: str, bus: str) -> None:
    """End AGENT's claims and tell it to exit."""
    call_device(bus, "TerminateAgent", agent)

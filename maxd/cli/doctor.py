"""`maxd doctor`."""

import asyncio
import json
from pathlib import Path

import click

from maxd.cli.options import bus_option
from maxd.common.text import printable
from maxd.doctor import Finding
from maxd.install.system import POLICY

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command()
@click.option("--config", type=click.Path(path_type=Path), help=f"The policy. [default: {POLICY}]")
@bus_option
@click.option("--silent", is_flag=True, help="Play no test sound.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a finding: verdict, area, text, fix.")
def doctor(config: Path | None, bus: str, silent: bool, as_json: bool) -> None:
    """Find faults, and say how to fix each.

    It checks policy, models, bus, permissions, cards, levels and the loop from speaker to microphone.
    It plays four seconds of soft noise, stores no audio, and exits with 1 if it finds a fault.
    """
    from maxd.doctor.checks import Doctor  # numpy

    verdicts = set()

    def report(finding: Finding) -> None:
        verdicts.add(finding.verdict)
        click.echo(json.dumps(finding._asdict()) if as_json else _lines(finding))

    policy_file = config or (POLICY if POLICY.exists() else None)
    asyncio.run(Doctor(bus, report, with_sound=not silent).examine(policy_file))
    if "fault" in verdicts:
        raise SystemExit(1)


def _lines(finding: Finding) -> str:
    verdict = click.style(f"{finding.verdict:<9}", fg=COLOURS.get(finding.verdict))
    fix = f"\n{'':<22}fix: {printable(finding.fix)}" if finding.fix else ""
    return f"{verdict}{finding.area:<13}{printable(finding.text)}{fix}"

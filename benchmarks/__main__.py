"""Runs every benchmark, each in a process of its own. Those that need outside data run if it is given."""

import subprocess
import sys
from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--voices", type=FOLDER, help='Recordings of people who say "Alexa".')
@click.option("--talk", type=FOLDER, help="Recordings of people who say other things. Default: synthetic speech.")
@click.option("--routing", type=FOLDER, help="manifests/*.yaml and requests.tsv.")
def main(voices, talk, routing):
    recordings = sorted(talk.iterdir()) if talk else []
    runs = {
        "detector": recordings,
        "daemon": recordings,
        "bus": [routing] if routing else [],
        "answer": [],
        "recognition": recordings,
        "serving": [voices],
        "household": [Path(__file__).parent / "requests" / "en.json"],
        "player": [],
        "programs": [],
        "homeassistant": [],
        "page": [],
        "echo": [voices],
        "word_end": [voices],
        "false_wakes": recordings or [None],
        "routing": [routing],
    }
    failed = False
    for name, arguments in runs.items():
        print(f"\n== {name}" + (": left out, for want of data" if None in arguments else ""), flush=True)
        if None not in arguments:
            failed |= bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *arguments]))
    sys.exit(failed)


main()

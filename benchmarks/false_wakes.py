"""False wakes an hour, for each default word at its default threshold.

    python -m benchmarks.false_wakes RECORDING...

No recording may hold a wake word.
"""

from collections import Counter
from pathlib import Path

import click
import soundfile

from maxd.hearing.path import Hearing
from maxd.hearing.recording import hear_file
from maxd.models import DEFAULT_WORDS, Word, find_model


@click.command(help=__doc__)
@click.argument("recordings", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(recordings):
    words = [Word(name, find_model(name, Path())) for name in DEFAULT_WORDS]
    wakes = Counter()
    for recording in recordings:
        moments = hear_file(Hearing(words, cancel_echo=False), recording)
        wakes.update(moment.heard.wake.word for moment in moments if moment.heard.wake)
    hours = sum(soundfile.info(recording).duration for recording in recordings) / 3600
    print(f"{hours * 60:.0f} minutes of talk")
    for name in DEFAULT_WORDS:
        print(f"{name:14}{wakes[name]:3} wakes, {wakes[name] / hours:.1f} an hour")


if __name__ == "__main__":
    main()

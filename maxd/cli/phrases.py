"""`maxd models train`, `pronounce` and `record`: wake words of one's own."""

import asyncio
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
import platformdirs

from maxd import models
from maxd.cli.options import config_option
from maxd.common.extras import IS_PACKAGED, PACKAGED_TRAINING, require_training
from maxd.common.files import write_atomically
from maxd.common.text import printable
from maxd.errors import MaxdError

if TYPE_CHECKING:
    from maxd.hearing.training.preparation import Track
    from maxd.hearing.training.trainer import Recipe, Result


PLACE = click.Path(exists=True, path_type=Path)
POOR = 0.6  # the share heard, under which a model is likely to disappoint


@click.command()
@click.argument("phrase")
@click.option("--sounds-like", multiple=True, metavar="TEXT", help="A spelling by sound. Repeat it for more accents.")
@click.option("--recordings", multiple=True, type=PLACE, help="A file or folder of people saying the phrase.")
@click.option("--talk", multiple=True, type=PLACE, help="A file or folder of talk that must not wake it.")
@click.option("--synthetic-only", is_flag=True, help="Use none of Debian's recordings of real talk.")
@click.option(
    "--false-wakes",
    type=click.FloatRange(0, 100),
    metavar="NUMBER",
    help="How many to allow in an hour of talk with no breaks. [default: 0.5]",
)
def train(
    phrase: str,
    sounds_like: tuple[str, ...],
    recordings: tuple[Path, ...],
    talk: tuple[Path, ...],
    synthetic_only: bool,
    false_wakes: float | None,
) -> None:
    """Make a wake word from a typed phrase.

    From then on, PHRASE works wherever a model's name does.
    """
    if math.isnan(false_wakes or 0):  # click's range lets it through
        raise MaxdError("--false-wakes has to be a number from 0 to 100")
    recipe = replace(usual_recipe(), false_wakes=false_wakes)
    recipe = replace(recipe, packages=()) if synthetic_only else recipe
    train_phrase(phrase, recipe, sounds_like, recordings, talk)


@click.command()
@click.argument("phrase")
@click.option("--save", type=click.Path(path_type=Path), metavar="FILE", help="Write a WAV file instead of playing.")
def pronounce(phrase: str, save: Path | None) -> None:
    """Play how training would say a phrase."""
    from maxd.hearing.training.programs import run
    from maxd.hearing.training.pronunciation import checked, transcription

    phrase = checked(phrase)
    click.echo(f"/{transcription(phrase)}/")
    run("espeak-ng", "-v", "en-us", "-s", 140, *(["-w", save.absolute()] if save else []), text=phrase)
    if save and not save.is_file():  # espeak-ng's status does not say so
        raise MaxdError(f"cannot write {save}")


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--count", type=click.IntRange(1, 100), default=5, show_default=True, help="How many recordings to make.")
@config_option
def record(folder: Path, count: int, config: Path) -> None:
    """Record people saying a phrase, for train --recordings.

    It opens the microphone that the policy names, so stop a running maxd first. The files go into FOLDER.
    """
    from maxd.policy.boards import read_policy
    from maxd.policy.document import Document
    from maxd.policy.schema import Audio
    from maxd.testing.recorder import record_into

    is_named = click.get_current_context().get_parameter_source("config") is click.core.ParameterSource.COMMANDLINE
    audio = read_policy(Document(config)).audio if is_named or config.exists() else Audio()
    asyncio.run(record_into(folder, count, audio, lambda line: click.echo(printable(line))))


def usual_recipe() -> Recipe:
    require_training()  # before the imports, which would name other packages one by one
    from maxd.hearing.training.trainer import Recipe
    from maxd.hearing.training.voices import cast

    folder = PACKAGED_TRAINING if IS_PACKAGED else platformdirs.user_cache_path("maxd") / "training"
    return Recipe(cast(folder), folder)


def train_phrase(
    text: str,
    recipe: Recipe,
    sounds_like: Sequence[str] = (),
    recordings: Sequence[Path] = (),
    talk: Sequence[Path] = (),
    track: Track | None = None,
    warn: Callable[[str], None] = lambda text: _tell(f"Warning: {text}"),
) -> Path:
    """Returns the model's file, which is replaced only once the new model is whole."""
    from threadpoolctl import threadpool_limits

    from maxd.hearing.training import household, pronunciation
    from maxd.hearing.training.programs import require_programs
    from maxd.hearing.training.trainer import Trainer

    require_programs("espeak-ng", "flite")
    spellings = [pronunciation.checked(each) for each in sounds_like or [text]]
    file = models.phrase_file(text)
    own = [list(household.sound_files(places)) for places in (recordings, talk)]
    others = [name.replace("_", " ") for name in models.installed() if name != file.stem]
    for spelling in spellings:
        _tell(f"'{spelling}' is said as /{pronunciation.transcription(spelling)}/")
        for warning in pronunciation.warnings(spelling, others):
            warn(warning)
    _tell("`maxd models pronounce` plays that. If it is wrong, spell the phrase by sound with --sounds-like.")
    if (hidden := models.installed().get(file.stem, file)) != file:
        _tell(f"Warning: wherever a policy names {file.stem}, the new model will take the place of {hidden}.")
    if not recipe.is_prepared:
        _tell(f"The first time takes about five minutes longer, and downloads 350 MB into {recipe.folder}.")
    models.ensure_front_end()
    with models.staging(file.parent), threadpool_limits(1, "blas"):  # a folder that we cannot write fails first
        try:
            result = Trainer(recipe, track or _track).train(spellings, *own)
        except OSError as error:
            raise MaxdError(f"cannot use {error.filename or recipe.folder}: {error.strerror}") from None
        write_atomically(file, result.model.to_bytes(), 0o644)
    _report(result)
    if result.heard_in_quiet < POOR:
        warn("this phrase is hard to tell from other talk. Choose a longer one, or add --recordings.")
    click.echo(printable(f"The model is {file}. Its name is {file.stem}."))
    return file


def _report(result: Result) -> None:
    click.echo(
        f"Heard: {result.heard_in_quiet:.0%} in a quiet room and {result.heard_in_noise:.0%} in hard scenes, "
        "of two synthetic voices, before it learnt from them."
    )
    click.echo(f"False wakes: {result.false_wakes} in the {result.hours:.1f} hours of talk that set its threshold.")
    if result.own_heard:
        before, after = result.own_heard
        click.echo(
            f"Your recordings, in hard scenes: {before:.0%} heard before it learnt from them, {after:.0%} after."
        )
    if result.own_false_wakes is not None:
        click.echo(f"Your talk, after it learnt from it: {result.own_false_wakes} false wakes.")


def _track[Item](items: Iterable[Item], /, *, description: str, total: float | None) -> Iterable[Item]:
    from rich.console import Console
    from rich.progress import track

    return track(items, description.ljust(26), total, console=Console(stderr=True), refresh_per_second=2)


def _tell(line: str) -> None:
    click.echo(printable(line), err=True)

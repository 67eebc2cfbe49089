"""`maxd models`: the wake word models on this machine."""

import click

from maxd import models as store
from maxd.text import printable


@click.group()
def models() -> None:
    """Fetches and lists wake word models."""


@models.command()
@click.option("--force", is_flag=True, help="Fetch even if the models are there, to replace a damaged one.")
def fetch(force: bool) -> None:
    """Downloads the default models into $MAXD_MODELS, or else the user's data directory."""
    if force or store.missing():
        store.fetch()
    else:
        click.echo(f"The models are already in {printable(store.model_folder())}", err=True)


@models.command("list")
def list_models() -> None:
    """Shows the names that a policy or `maxd hear` can use."""
    rows = dict.fromkeys(store.DEFAULT_WORDS, "missing: run `maxd models fetch`")
    rows |= {name: f"{store.KINDS[path.suffix]:<24}{path}" for name, path in store.installed().items()}
    width = max(map(len, rows)) + 2
    for name, row in rows.items():
        click.echo(printable(name.ljust(width) + row))

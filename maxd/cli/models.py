"""`maxd models`: the wake word models on this machine."""

from importlib.util import find_spec

import click

from maxd import models as store
from maxd.routing import model as router_model
from maxd.text import printable


@click.group()
def models() -> None:
    """Fetches and lists wake word models."""


@models.command()
@click.option("--force", is_flag=True, help="Fetch even if the models are there, to replace a damaged one.")
@click.option("--router", metavar="NAME", help="The router's model. Default: the usual one, with the extra 'routing'.")
def fetch(force: bool, router: str | None) -> None:
    """Downloads the default models into $MAXD_MODELS, or else the user's data directory."""
    if force or store.missing():
        store.fetch()
    else:
        click.echo(f"The models are already in {printable(store.model_folder())}", err=True)
    name = router or router_model.DEFAULT_MODEL
    if (router or find_spec("tokenizers")) and (force or router_model.missing(name)):
        router_model.fetch(name)


@models.command("list")
def list_models() -> None:
    """Shows the names that a policy or `maxd hear` can use."""
    rows = dict.fromkeys(store.DEFAULT_WORDS, "missing: run `maxd models fetch`")
    rows |= {name: f"{store.KINDS[path.suffix]:<24}{path}" for name, path in store.installed().items()}
    width = max(map(len, rows)) + 2
    for name, row in rows.items():
        click.echo(printable(name.ljust(width) + row))

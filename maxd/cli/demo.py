"""`maxd demo`."""

import asyncio
from pathlib import Path

import click


@click.command()
@click.option(
    "--scene",
    type=click.Choice(["two-agents", "shopping"]),
    default="two-agents",
    show_default=True,
    help="Music and a timer, or a host that hands over to a shop and a payment agent.",
)
@click.option("--simulate", is_flag=True, help="Act the scene out in a simulated room, even if there is a sound card.")
@click.option(
    "--watch", is_flag=True, help="Let an acted scene wait for your browser, and keep its page open afterwards."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="maxd-demo",
    show_default=True,
    help="Where a simulation writes speaker.wav and timeline.png. The live demo records nothing.",
)
def demo(scene: str, simulate: bool, watch: bool, out: Path) -> None:
    """Try several agents on one speaker.

    It is live if there is a sound card. Otherwise it acts out a scene, and fails if that does not happen.
    """
    from maxd.demo.scenes import SCENES  # numpy, which `maxd --help` is spared
    from maxd.demo.show import show
    from maxd.demo.stage import fetch_models

    fetch_models()
    try:
        asyncio.run(show(SCENES[scene], out, simulate=simulate, watch=watch))
    except asyncio.CancelledError:
        raise click.Abort from None

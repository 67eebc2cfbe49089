"""`maxd monitor`."""

import asyncio
import contextlib
import signal
import time

import click
from rich.console import Console

from maxd.bus.follower import StateFollower
from maxd.bus.interfaces import DEVICE1
from maxd.cli.options import bus_option, call_device
from maxd.monitor.readings import Readings
from maxd.monitor.views import Lines, Screen

FRAME = 0.16  # two readings


@click.command()
@bus_option
def monitor(bus: str) -> None:
    """Watch claims, levels, wake scores and echo, until Ctrl-C."""
    call_device(bus, "GetState")  # the wrong bus or a lack of rights is an error, as for any command
    with contextlib.suppress(asyncio.CancelledError):
        asyncio.run(_watch(bus, Console()))


async def _watch(bus: str, console: Console) -> None:
    def changed() -> None:
        state = follower.state or {}
        readings.see_dialog(state.get("dialog"), time.monotonic())
        if follower.daemon and state and state["audio"]["microphone"] != "off":
            follower.daemon.tell(DEVICE1, "Watch")  # again each time: this may be a new daemon, or audio newly on
        if isinstance(view, Lines):
            view.changed()

    readings = Readings()
    follower = StateFollower(bus, changed, heard=lambda meter: readings.hear(meter, time.monotonic()))
    on_screen = console.file.isatty() and console.is_interactive
    view = Screen(follower, readings, console) if on_screen else Lines(follower, readings)
    following = asyncio.create_task(follower.run())
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, following.cancel)
    with view.live if isinstance(view, Screen) else contextlib.nullcontext():
        while not following.done():
            view.show(readings.settle(time.monotonic()))
            await asyncio.sleep(FRAME)
    await following

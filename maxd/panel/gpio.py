"""GPIO lines, through the kernel's character device."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path

import gpiod
from gpiod.line import Bias, Direction, Edge, Value

from maxd.panel.presses import Presses
from maxd.panel.trouble import Trouble
from maxd.policy.panel import Button

DEV = Path("/dev")
HEADERS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
DEBOUNCE = timedelta(milliseconds=20)


def header_chip() -> str:
    """Found by its label: on a Pi 5 its number depends on the kernel, and the others drive the Pi's own parts."""
    for path in sorted(DEV.glob("gpiochip*")):
        with gpiod.Chip(str(path)) as chip:
            if chip.get_info().label in HEADERS:
                return str(path)
    raise OSError("found no Raspberry Pi header: set panel.gpio_chip")


def _request(chip: str | None, pin: int, settings: gpiod.LineSettings) -> gpiod.LineRequest:
    return gpiod.request_lines(str(DEV / (chip or header_chip())), {pin: settings}, consumer="maxd-panel")


@contextlib.contextmanager
def output(chip: str | None, pin: int, *, active_low: bool = False) -> Iterator[Callable[[bool], None]]:
    """Gives a function that turns the line on or off. It starts and ends off."""
    with _request(chip, pin, gpiod.LineSettings(Direction.OUTPUT, active_low=active_low)) as line:
        try:
            yield lambda on: line.set_value(pin, Value.ACTIVE if on else Value.INACTIVE)
        finally:
            with contextlib.suppress(OSError):
                line.set_value(pin, Value.INACTIVE)


async def watch_button(chip: str | None, button: Button, presses: Presses, trouble: Trouble) -> None:
    settings = gpiod.LineSettings(
        Direction.INPUT,
        Edge.BOTH,
        Bias.PULL_UP if button.active_low else Bias.PULL_DOWN,
        active_low=button.active_low,
        debounce_period=DEBOUNCE,
    )
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    with _request(chip, button.pin, settings) as line, contextlib.closing(presses):
        trouble.clear()
        loop.add_reader(line.fd, readable.set)
        try:
            while await readable.wait():
                readable.clear()
                for event in line.read_edge_events() if line.wait_edge_events(0) else []:
                    presses.move(down=event.event_type is event.Type.RISING_EDGE)  # rising is towards active
        finally:
            loop.remove_reader(line.fd)

"""The policy's keys for lights and buttons. `docs/boards.md` explains each. No driver is imported here."""

import colorsys
import itertools
import re
from collections.abc import Iterator, Mapping
from enum import StrEnum, auto
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from maxd.policy.fields import AgentName, Choice, Many, Number, Seconds, Section, suggest

T = TypeVar("T")

COLOURS = {  # saturated, since LEDs wash out the tints that a screen gives these names
    "blue": "#0040ff",
    "green": "#00ff00",
    "magenta": "#ff00ff",
    "cyan": "#00ffff",
    "white": "#ffffff",
    "purple": "#6000ff",
    "teal": "#00ff60",
    "lime": "#80ff00",
    "pink": "#ff3070",
    "yellow": "#ffd000",
    "orange": "#ff5000",
    "red": "#ff0000",
}
DEFAULT_COLOURS = list(COLOURS.values())[:8]
"""Those that cannot be taken for mute's red or a fault's orange."""


def _colour(value: Any) -> str:
    if not isinstance(value, str):  # YAML takes a bare #00ff00 for a comment, and 001122 for a number
        raise ValueError('expected a name or "#rrggbb" in quotes')
    typed = value.strip().lower()
    if match := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", typed):
        return "#" + (match[1] or "".join(digit * 2 for digit in match[2]))
    if typed not in COLOURS:
        raise ValueError(f'expected "#rrggbb" or a name ({suggest(typed, list(COLOURS))})')
    return COLOURS[typed]


def _key(name: str) -> str:
    name = name.strip().upper()
    return name if name.startswith(("KEY_", "BTN_")) else f"KEY_{name}"


def _off(value: Any) -> Any:
    return None if str(value).lower() in ("none", "off", "no", "false") else value


def _pin(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a GPIO number")
    return value.lower().removeprefix("gpio") if isinstance(value, str) else value


Colour = Annotated[str | None, BeforeValidator(_colour)]
"""As #rrggbb. It is None only as a default."""
Pin = Annotated[int, Field(ge=0, lt=1024), BeforeValidator(_pin)]
OrNone = Annotated[T | None, BeforeValidator(_off)]


class Action(StrEnum):
    STOP_OR_TALK = auto()
    TALK = auto()
    STOP = auto()
    MUTE = auto()
    PLAY_PAUSE = auto()
    PAIR = auto()
    # The rest invoke the control of the same name.
    VOLUME_UP = auto()
    VOLUME_DOWN = auto()
    NEXT = auto()
    PREVIOUS = auto()
    SNOOZE = auto()
    ANSWER = auto()
    REJECT = auto()


class Apa102(Section):
    count: Annotated[int, Field(ge=1, le=512)] = 3
    device: str = "/dev/spidev0.0"
    speed_hz: Annotated[int, Field(ge=10_000, le=32_000_000)] = 8_000_000
    power_pin: OrNone[Pin] = None


class Led(Section):
    pin: Pin
    active_low: bool = False

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        return {"pin": data}


class Switch(Section):
    """Something that the user presses."""

    press: OrNone[Choice[Action]] = Action.STOP_OR_TALK
    hold: OrNone[Choice[Action]] = None
    agent: AgentName | None = None


class Button(Switch):
    pin: Pin
    active_low: bool = True


class Key(Switch):
    key: Annotated[str, AfterValidator(_key)]
    device: str = ""


class Panel(Section):
    apa102: OrNone[Apa102] = None
    led: OrNone[Led] = None
    usb_ring: bool = False
    brightness: Annotated[Number, Field(gt=0, le=1)] = 0.3
    buttons: Annotated[Many[Button], BeforeValidator(_off)] = ()
    keys: Annotated[Many[Key], BeforeValidator(_off)] = ()
    agent: AgentName | None = None
    hold_time: Seconds = 1
    gpio_chip: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _empty_is_unsaid(cls, data: Any) -> Any:
        """Commenting out what stood under a key gives the board's back; `none` turns it off."""
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}
        return data

    @property
    def is_empty(self) -> bool:
        return not (self.apa102 or self.led or self.usb_ring or self.buttons or self.keys)

    def pins(self) -> Iterator[tuple[list[str | int], int]]:
        """Each GPIO line in use, and the key that names it."""
        if self.apa102 and self.apa102.power_pin is not None:
            yield ["apa102", "power_pin"], self.apa102.power_pin
        if self.led:
            yield ["led", "pin"], self.led.pin
        for index, button in enumerate(self.buttons):
            yield ["buttons", index, "pin"], button.pin

    def agents(self) -> Iterator[tuple[list[str | int], str]]:
        """Each agent that is named, and the key that names it."""
        if self.agent:
            yield ["agent"], self.agent
        for kind, switches in (("buttons", self.buttons), ("keys", self.keys)):
            for index, switch in enumerate(switches):
                if switch.agent:
                    yield [kind, index, "agent"], switch.agent


def colours(chosen: Mapping[str, str | None]) -> dict[str, str]:
    """Gives each agent that has chosen none a colour that no other has."""
    taken = set(chosen.values())
    # After the named ones, hues from green to magenta, each far from those before it.
    hues = (colorsys.hsv_to_rgb(0.25 + n * 0.618034 % 1 * 0.6, 1 - n // 64 % 64 / 128, 1) for n in itertools.count(1))
    more = ("#" + bytes(round(255 * part) for part in rgb).hex() for rgb in hues)
    free = (colour for colour in itertools.chain(DEFAULT_COLOURS, more) if colour not in taken)
    result = {}
    for agent, colour in chosen.items():
        result[agent] = colour or next(free)
        taken.add(result[agent])
    return result

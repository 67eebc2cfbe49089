"""`maxd` with files in place of device nodes, as `python -m tests.panel.bench FOLDER ARGUMENTS`.

What a light is sent is appended to its file, and what a button or key does is read from a pipe. Only the
libraries' objects that issue ioctls are replaced; the drivers above them are the real ones.
"""

import errno
import json
import os
import select
import sys
from pathlib import Path
from types import SimpleNamespace

import evdev
import gpiod
import spidev
import usb.core
import usb.util

from maxd.cli.main import main
from maxd.panel import gpio, keys


def record(path, entry):
    if not path.exists():
        raise OSError(errno.ENODEV, "No such device")
    with path.open("a") as file:
        file.write(json.dumps(entry) + "\n")


class Spi:
    def open_path(self, path):
        self.path = DEV / Path(path).name
        self.path.stat()

    def writebytes2(self, data):
        record(self.path, {"mode": self.mode, "hz": self.max_speed_hz, "bytes": data.hex()})

    def close(self):
        pass


class Chip:
    def __init__(self, path):
        self.label = Path(path).read_text()

    def get_info(self):
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


class Line:
    """Its file and its pipe carry voltages, which the kernel inverts for a line that is active low."""

    def __init__(self, chip, config, consumer):
        ((self.pin, self.settings),) = config.items()
        self.path = DEV / f"{Path(chip).name.removeprefix('gpio')}.{self.pin}"
        self.fd = os.open(self.path, os.O_RDWR | os.O_NONBLOCK)
        bias, debounce = self.settings.bias.name, self.settings.debounce_period.total_seconds()
        self.path.with_name(f"settings.{self.pin}").write_text(json.dumps([bias, debounce]))

    def set_value(self, pin, value):
        record(self.path, int(bool(value) != self.settings.active_low))

    def wait_edge_events(self, timeout):
        return bool(select.select([self.fd], [], [], timeout)[0])

    def read_edge_events(self):
        types = gpiod.EdgeEvent.Type.FALLING_EDGE, gpiod.EdgeEvent.Type.RISING_EDGE
        levels = os.read(self.fd, 64)
        return [gpiod.EdgeEvent(types[level ^ self.settings.active_low].value, 0, self.pin, 0, 0) for level in levels]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.fd)
        self.path.with_name(f"settings.{self.pin}").unlink()


class Input(evdev.InputDevice):
    def __init__(self, path, readonly):
        self.path, self.fd = str(path), os.open(path, os.O_RDWR | os.O_NONBLOCK)
        self.name, codes = json.loads((DEV / f"{path.name}.json").read_text())
        self._rawcapabilities = {evdev.ecodes.EV_KEY: codes}


def find_ring(**ids):
    path = DEV / "usb-{idVendor:04x}-{idProduct:04x}".format(**ids)
    ring = SimpleNamespace(ctrl_transfer=lambda *setup: record(path, [*setup[:4], setup[4].hex()]))
    return ring if path.exists() else None


if __name__ == "__main__":
    DEV = gpio.DEV = Path(sys.argv.pop(1))
    keys.FOLDER = DEV / "input"
    spidev.SpiDev, gpiod.Chip, gpiod.request_lines, evdev.InputDevice = Spi, Chip, Line, Input
    usb.core.find, usb.util.dispose_resources = find_ring, lambda _: None
    main()

"""Keys of input devices, which come and go. A device is never grabbed, and its other keys are dropped unread."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

import evdev
from asyncinotify import Inotify, Mask
from evdev import ecodes

from maxd.panel.presses import Presses
from maxd.panel.trouble import Trouble
from maxd.policy.panel import Key

FOLDER = Path("/dev/input")
UP, DOWN = 0, 1  # 2 is the kernel's auto-repeat

CODES: dict[str, int] = {name: code for name, code in ecodes.ecodes.items() if name.startswith(("KEY_", "BTN_"))}


class Keys:
    def __init__(self, keys: Sequence[Key], presses_of: Callable[[Key], Presses]) -> None:
        self._keys, self._presses_of = keys, presses_of
        self._open: dict[Path, tuple[evdev.InputDevice[str], dict[Key, Presses]]] = {}

    async def run(self, trouble: Trouble) -> None:
        with Inotify() as changes:
            changes.add_watch(FOLDER, Mask.CREATE | Mask.ATTRIB | Mask.DELETE | Mask.DELETE_SELF)
            try:
                while True:
                    self._scan(trouble)
                    if Mask.DELETE_SELF in (await changes.get()).mask:  # it goes with the last device
                        return
            finally:
                for path in list(self._open):
                    self._close(path)

    def _scan(self, trouble: Trouble) -> None:
        present = set(FOLDER.glob("event*"))
        for path in self._open.keys() - present:
            self._close(path)
        for path in present - self._open.keys():
            with contextlib.suppress(OSError):  # someone else's, or udev has yet to give us the right
                self._adopt(path, trouble)
        served = {key for _, presses in self._open.values() for key in presses}
        if missing := [
            f"{key.key} on {key.device}" if key.device else key.key for key in self._keys if key not in served
        ]:
            trouble.report(
                f"found no readable input device with {', '.join(missing)}: plug it in, or check udev's rules"
            )
        else:
            trouble.clear()

    def _adopt(self, path: Path, trouble: Trouble) -> None:
        device = evdev.InputDevice(path, readonly=True)
        has = device.capabilities(absinfo=False).get(ecodes.EV_KEY, [])
        keys = [key for key in self._keys if CODES[key.key] in has and _is_named(key.device, path, device.name)]
        if not keys:
            return device.close()
        self._open[path] = device, {key: self._presses_of(key) for key in keys}
        asyncio.get_running_loop().add_reader(device.fd, self._read, path, trouble)
        return None

    def _read(self, path: Path, trouble: Trouble) -> None:
        device, presses = self._open[path]
        try:
            events = [event for event in device.read() if event.type == ecodes.EV_KEY and event.value in (UP, DOWN)]
        except BlockingIOError:
            return
        except OSError:
            self._close(path)
            self._scan(trouble)  # it may be back already, under the same name
            return
        for event in events:
            for key in presses:
                if CODES[key.key] == event.code:
                    presses[key].move(down=event.value == DOWN)

    def _close(self, path: Path) -> None:
        device, presses = self._open.pop(path)
        asyncio.get_running_loop().remove_reader(device.fd)
        device.close()
        for each in presses.values():
            each.close()


def _is_named(wanted: str, path: Path, name: str) -> bool:
    return Path(wanted).resolve() == path.resolve() if wanted.startswith("/") else wanted.lower() in name.lower()

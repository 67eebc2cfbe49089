"""What Home Assistant needs to know of the device. Its agent makes the key at its first start."""

import contextlib
import json
import os
import socket
from pathlib import Path
from typing import NamedTuple

from maxd.errors import MaxdError
from maxd.install import system as at
from maxd.install.system import System, run

ID = "homeassistant"
FILE = Path(at.AGENT_STATE, ID, f"homeassistant-{ID}.json")
LARGEST_FILE = 65_536


class Pairing(NamedTuple):
    addresses: list[str]
    port: int
    key: str


def pairing(system: System) -> Pairing | None:
    """None until the agent has run. So an image has no key, and each device that is made from it gets its own."""
    try:
        with open(system.as_services_see(FILE), "rb", opener=_without_following) as file:
            stored = json.loads(file.read(LARGEST_FILE))
        return Pairing(addresses(system), int(stored["port"]), str(stored["key"]))
    except OSError, ValueError, KeyError, TypeError:
        return None


def _without_following(path: str, flags: int) -> int:
    """The file is the agent's, which could put a link or a named pipe in its place."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def addresses(system: System) -> list[str]:
    if system.is_image:
        return []
    with contextlib.suppress(MaxdError, OSError):
        return [address for address in run("hostname", "-I").split() if "." in address]
    return [socket.gethostname()]

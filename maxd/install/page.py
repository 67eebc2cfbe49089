"""Where the owner's page listens. Only root can change that, and the page cannot."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from maxd.errors import MaxdError
from maxd.install import system as at
from maxd.install.system import System

SOCKET, SERVICE, HELPER_SOCKET = "maxd-page.socket", "maxd-page.service", "maxd-page-helper.socket"
UNITS = (SOCKET, SERVICE, HELPER_SOCKET)
STATE = at.AGENT_STATE / "_page"  # no agent's id has an underscore
SOCKET_DROP_IN, SERVICE_DROP_IN = (at.OWN_UNITS / f"{unit}.d/listening.conf" for unit in (SOCKET, SERVICE))
STARTED_AT_BOOT = at.OWN_UNITS / "sockets.target.wants" / SOCKET
SETTINGS_FILES = (SOCKET_DROP_IN, SERVICE_DROP_IN)
SETTINGS = (SOCKET_DROP_IN.parent, SERVICE_DROP_IN.parent)
PORT = 8480  # as in the socket's unit
HEADING = "# Written by maxd page on, which replaces it."


@dataclass(frozen=True)
class Listening:
    port: int = PORT
    is_local: bool = False
    """Whether only this device can reach it."""
    names: tuple[str, ...] = ()
    certificate: tuple[Path, Path] | None = None
    """With its key."""

    def address_at(self, host: str) -> str:
        scheme, usual_port = ("https", 443) if self.certificate else ("http", 80)
        return f"{scheme}://{host}" + ("" if self.port == usual_port else f":{self.port}")


def is_on(system: System) -> bool:
    return os.path.lexists(system / STARTED_AT_BOOT)


def listening(system: System) -> Listening:
    service = system.read(SERVICE_DROP_IN)
    where = re.search(r"^ListenStream=(127\.0\.0\.1:)?(\d+)$", system.read(SOCKET_DROP_IN), re.MULTILINE)
    names = re.search(r'^Environment="MAXD_PAGE_NAMES=(.*)"$', service, re.MULTILINE)
    files = [Path(file) for file in re.findall(r"^LoadCredential=\w+:(.+)$", service, re.MULTILINE)]
    return Listening(
        int(where[2]) if where else PORT,
        not where or bool(where[1]),
        tuple(names[1].split()) if names else (),
        (files[0], files[1]) if len(files) == 2 else None,
    )


def turn_on(system: System, wanted: Listening) -> None:
    system.check_installed()
    for name in wanted.names:
        if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", name):
            raise MaxdError(f"{name} is not a host's name: give one such as speaker.example.org, with no port")
    service = [f'Environment="MAXD_PAGE_NAMES={" ".join(wanted.names)}"'] if wanted.names else []
    for name, file in zip(("certificate", "key"), wanted.certificate or (), strict=False):
        if not re.fullmatch(r"/[\w./+@ -]+", str(file)):
            raise MaxdError(f"systemd cannot load {file}: use only letters, digits and . _ + - in its path")
        service.append(f"LoadCredential={name}:{file}")
    before, was_on = listening(system), is_on(system)
    where = f"127.0.0.1:{wanted.port}" if wanted.is_local else wanted.port
    system.write(SOCKET_DROP_IN, f"{HEADING}\n[Socket]\nListenStream=\nListenStream={where}\n")
    system.write(SERVICE_DROP_IN, "\n".join([HEADING, "[Service]", *service, ""]))
    system.enable(SOCKET)
    system.systemctl("daemon-reload")
    system.stop(SERVICE, SOCKET)
    try:
        system.systemctl("start", SOCKET)
    except MaxdError:
        turn_on(system, before) if was_on and before != wanted else turn_off(system)
        raise MaxdError(f"the page cannot listen on port {wanted.port}: choose another with --port") from None


def start(system: System) -> None:
    """A page that is off is started only if no other device could reach it."""
    system.check_installed()
    if not is_on(system) and not listening(system).is_local:
        raise MaxdError(f"{SOCKET} was disabled by hand: run maxd page on, or for this device alone maxd page off")
    system.systemctl("start", SOCKET)


def turn_off(system: System) -> None:
    """The paired browsers are kept."""
    system.stop(*UNITS)
    system.remove(STARTED_AT_BOOT, *SETTINGS_FILES)
    system.systemctl("daemon-reload")

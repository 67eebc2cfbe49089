"""`maxd page`."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from maxd.cli.options import bus_option
from maxd.cli.system import opened_system, root_option, say
from maxd.common.extras import require
from maxd.common.files import state_folder
from maxd.errors import MaxdError
from maxd.guide.pairing import addresses
from maxd.install import page as installed
from maxd.install.page import Listening
from maxd.install.system import System

if TYPE_CHECKING:
    from maxd.hearing.training.preparation import Track

FIRST_INHERITED = 3  # the descriptor in which systemd passes a socket
FILE = click.Path(dir_okay=False, path_type=Path)


@click.group()
def page() -> None:
    """The owner's web page."""


@page.command()
@click.option("--port", type=click.IntRange(1, 65535), default=installed.PORT, show_default=True)
@click.option("--local", is_flag=True, help="Listen on this device alone, as for a proxy or an SSH tunnel.")
@click.option("--name", "names", multiple=True, type=str.lower, help="A public name of the device. May be repeated.")
@click.option("--certificate", type=FILE, help="Serve HTTPS with this certificate and its chain, as PEM.")
@click.option("--key", type=FILE, help="The certificate's private key, as PEM.")
@root_option
def on(port: int, local: bool, names: tuple[str, ...], certificate: Path | None, key: Path | None, root: Path) -> None:
    """Let phones and computers on the network open the page."""
    if bool(certificate) != bool(key):
        raise MaxdError("--certificate and --key go together")
    pair = (certificate.absolute(), key.absolute()) if certificate and key else None
    with opened_system(root) as system:
        _turn_on(system, Listening(port, local, names, pair))


def switch_page(system: System, is_wanted: bool | None) -> None:
    """For `maxd init`. A page that is on keeps its port and its certificate."""
    if is_wanted is None and not installed.is_on(system):
        say("For a page on which to run the speaker from your phone: sudo maxd page on")
    elif is_wanted is not None and is_wanted != installed.is_on(system):
        system.check_writable()
        _turn_on(system, Listening()) if is_wanted else installed.turn_off(system)


def _turn_on(system: System, wanted: Listening) -> None:
    require("page", "aiohttp")
    if wanted.certificate:
        from maxd.page.life import encryption

        encryption(*(system / file for file in wanted.certificate))
    installed.turn_on(system, wanted)
    say("The page is on." if system.is_image else f"The owner's page is at {' or '.join(_addresses(system))}")
    if not wanted.certificate and not wanted.is_local:
        say("It is not encrypted, so someone who can watch your network can see it and take a browser's place.")


@page.command()
@root_option
def off(root: Path) -> None:
    """Stop serving the page. Browsers stay paired."""
    with opened_system(root) as system:
        installed.turn_off(system)
    say("The page is off.")


@page.command()
@root_option
def link(root: Path) -> None:
    """Print a link that pairs one browser, within 15 minutes.

    If the page is off, this starts it for this device alone, until the next boot.
    """
    from maxd.page import links

    require("page", "aiohttp")
    with opened_system(root, to_change=False) as system:
        installed.start(system)
        (folder := system.as_services_see(installed.STATE)).mkdir(0o700, exist_ok=True)
        path = links.make(folder)
        for address in _addresses(system):
            say(address + path)
        if not installed.is_on(system):
            click.echo("Only this device can open it. For phones and other computers: sudo maxd page on", err=True)


def _addresses(system: System) -> list[str]:
    listening = installed.listening(system)
    name = socket.gethostname().partition(".")[0]
    hosts = listening.names or (["127.0.0.1"] if listening.is_local else [*addresses(system)[:1], f"{name}.local"])
    return [listening.address_at(host) for host in hosts]


@page.command()
@click.option("--port", type=click.IntRange(0, 65535), default=installed.PORT, help="Unless systemd passes a socket.")
@click.option("--name", "names", multiple=True, envvar="MAXD_PAGE_NAMES", hidden=True)
@click.option("--helper", type=click.Path(path_type=Path), metavar="SOCKET", help="Without one, it changes no file.")
@click.option("--idle", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Leave when idle for so long.")
@bus_option
def serve(port: int, names: tuple[str, ...], helper: Path | None, idle: float | None, bus: str) -> None:
    """Serve the page on this device alone, and print a link to it.

    This is for a daemon that you started by hand. On an installed device, systemd runs it.
    """
    require("page", "aiohttp")
    from maxd.page import life, links
    from maxd.page.helper.client import Helper
    from maxd.page.routes import Page

    credentials, folder = os.environ.get("CREDENTIALS_DIRECTORY"), state_folder()
    tls = life.encryption(Path(credentials, "certificate"), Path(credentials, "key")) if credentials else None
    if not (listener := _inherited_socket()):
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise MaxdError(f"cannot listen on port {port} ({error.strerror}): choose another with --port") from None
        say(f"{'https' if tls else 'http'}://127.0.0.1:{listener.getsockname()[1]}{links.make(folder)}")
    asyncio.run(life.serve(Page(bus, folder, Helper(helper)), listener, names, tls, idle))


@page.command(hidden=True)
@root_option
@bus_option
def helper(root: Path, bus: str) -> None:
    """Serve one request of the page's, on the connection that systemd passes."""
    from maxd.cli import phrases
    from maxd.page.helper.wire import Wire
    from maxd.page.helper.work import Work

    def train(phrase: str, track: Track, warn: Callable[[str], None]) -> Path:
        return phrases.train_phrase(phrase, phrases.usual_recipe(), track=track, warn=warn)

    if not (connection := _inherited_socket()):
        raise MaxdError("only systemd starts this, for the page")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that it tidies up
    with connection, opened_system(root, to_change=False) as system:
        Work(system, bus, Wire(connection), train).serve()


def _inherited_socket() -> socket.socket | None:
    if os.environ.get("LISTEN_PID") != str(os.getpid()):
        return None
    os.set_inheritable(FIRST_INHERITED, False)
    return socket.socket(fileno=FIRST_INHERITED)

"""The daemon's life: start, serve, outlive the bus, stop."""

import asyncio
import contextlib
import signal
from pathlib import Path

import structlog

from maxd.bus.connection import Connection
from maxd.bus.server import Server
from maxd.control.core import Core
from maxd.control.settings import Settings
from maxd.errors import DaemonUnavailable, InvalidPolicy
from maxd.storage import state_folder

log = structlog.get_logger()

RECONNECT_PAUSE = 0.5


async def serve(policy_file: Path, bus: str) -> None:
    """Runs until SIGTERM or SIGINT."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, task.cancel)
    core = Core(policy_file, Settings(state_folder()), system_bus=bus == "system")
    with contextlib.closing(core), contextlib.suppress(asyncio.CancelledError):
        connection = await Connection.open(bus)
        while True:
            with contextlib.closing(connection), contextlib.suppress(DaemonUnavailable):
                await _serve_on(connection, core, bus)
            log.error("bus_lost", reason="the bus has gone; waiting for it")
            connection = await _reconnect(bus)


async def _serve_on(connection: Connection, core: Core, bus: str) -> None:
    server = Server(core, connection)
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, _reload, core, server)
    await core.wait_for_audio()
    with core.step() as machine:
        machine.recover()
    await server.take_name()
    log.info("serving", bus=bus, agents=",".join(core.policy.agents))
    await connection.closed.wait()
    server.close("the bus has gone")


def _reload(core: Core, server: Server) -> None:
    with contextlib.suppress(InvalidPolicy), core.step():
        server.device.reload()


async def _reconnect(bus: str) -> Connection:
    while True:
        with contextlib.suppress(DaemonUnavailable):
            return await Connection.open(bus)
        await asyncio.sleep(RECONNECT_PAUSE)

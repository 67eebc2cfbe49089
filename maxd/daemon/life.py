"""The daemon's life: start, serve, outlive the bus, stop."""

import asyncio
import contextlib
import os
import signal
import time
from pathlib import Path

import structlog

from maxd.bus.connection import Connection
from maxd.common.files import state_folder
from maxd.core.policy_file import PolicyFile
from maxd.daemon import systemd
from maxd.daemon.watchdog import BusWatchdog
from maxd.errors import DaemonUnavailable, InvalidPolicy, MaxdError
from maxd.parts import Parts
from maxd.service.server import Server

log = structlog.get_logger()

RECONNECT_PAUSE = 0.5
NAME_TRIES = 20


async def serve(policy_file: Path, bus: str) -> None:
    """Runs until SIGTERM or SIGINT."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, task.cancel)
    try:
        parts = Parts(PolicyFile(policy_file, system_bus=bus == "system"), state_folder(), loop)
    except InvalidPolicy as error:
        if not systemd.is_supervised():
            raise
        log.error("policy_invalid", reason=str(error))
        systemd.notify(STATUS=error)
        raise SystemExit(os.EX_CONFIG) from None  # the unit does not restart on this: it would only fill the log
    with contextlib.closing(parts), contextlib.suppress(asyncio.CancelledError):
        await Daemon(parts, bus).run()


class Daemon:
    def __init__(self, parts: Parts, bus: str) -> None:
        self._parts, self._bus = parts, bus
        self._bus_problem = ""

    async def run(self) -> None:
        life = asyncio.create_task(systemd.report_life(self._status))
        try:
            connection = await Connection.open(self._bus)
            while True:
                with contextlib.closing(connection):
                    await self._serve_on(connection)
                connection = await self._reconnect()
        finally:
            life.cancel()

    async def _serve_on(self, connection: Connection) -> None:
        server = Server(self._parts, connection)
        watchdog = BusWatchdog(connection, asyncio.get_running_loop())
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._reload, server)
        await self._parts.audio.started()
        with self._parts.engine.step() as machine:
            machine.recover()
        with contextlib.suppress(DaemonUnavailable):
            await self._take_name(server)
            self._bus_problem = ""
            log.info("serving", bus=self._bus, agents=",".join(self._parts.policy_file.policy.agents))
            systemd.notify(READY=1, STATUS=self._status())
            await connection.closed.wait()
        event, why = (
            ("bus_stalled", "the bus does not answer") if watchdog.stalled else ("bus_lost", "the bus has gone")
        )
        server.close(why)
        if not self._bus_problem:
            self._bus_problem = f"{why}; waiting for it"
            log.error(event, reason=self._bus_problem)

    async def _take_name(self, server: Server) -> None:
        """A bus that has stalled may take a while to see that the name's last owner, this daemon, has left."""
        for _ in range(NAME_TRIES if self._bus_problem else 0):
            try:
                return await server.take_name()
            except DaemonUnavailable:
                raise
            except MaxdError:
                await asyncio.sleep(RECONNECT_PAUSE)
        return await server.take_name()

    async def _reconnect(self) -> Connection:
        while True:
            with contextlib.suppress(DaemonUnavailable):
                return await Connection.open(self._bus)
            await asyncio.sleep(RECONNECT_PAUSE)

    def _reload(self, server: Server) -> None:
        """Only for SIGHUP: a READY during the unit's ExecReload would hide that command's failure from systemctl."""
        systemd.notify(RELOADING=1, MONOTONIC_USEC=time.monotonic_ns() // 1000)
        with contextlib.suppress(InvalidPolicy):
            server.reload()
        systemd.notify(READY=1, STATUS=self._status())

    def _status(self) -> str:
        audio, state = self._parts.audio, self._parts.engine.state
        cards = [f"{card.name}: {card.status}" for card in (audio.speaker, audio.microphone)]
        muted = "muted" if state.muted else ""
        return "; ".join(filter(None, [self._bus_problem, *cards, muted, self._parts.settings.problem]))

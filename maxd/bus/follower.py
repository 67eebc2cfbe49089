"""Follows the device's state across restarts of the daemon and of the bus."""

import asyncio
from collections.abc import Callable
from typing import Any

from maxd.bus.proxy import Proxy
from maxd.errors import DaemonUnavailable, MaxdError

State = dict[str, Any]

PATIENCE, RETRY, CHECK = 3.0, 2.0, 2.0


class StateFollower:
    """`state` is the daemon's, or else None and `problem` says why: it is never one that a lost daemon left behind."""

    def __init__(
        self,
        bus: str,
        changed: Callable[[], None],
        heard: Callable[[dict[str, Any]], None] = lambda _: None,
        revised: Callable[[dict[str, int]], None] = lambda _: None,
    ) -> None:
        self.state: State | None = None
        self.problem = ""
        self.daemon: Proxy | None = None
        self._bus, self._changed, self._heard, self._revised = bus, changed, heard, revised
        self._check: asyncio.TimerHandle | None = None
        self._check_due = asyncio.Event()

    async def run(self) -> None:
        wait = False
        while True:
            try:
                with await Proxy.connect(self._bus, wait=wait) as daemon:
                    await self._follow(daemon)
            except DaemonUnavailable as error:
                self._lose(str(error))
            except TimeoutError:
                self._lose("maxd does not answer")
            except MaxdError as error:
                self._lose(str(error))
                await asyncio.sleep(RETRY)
            wait = True

    async def _follow(self, daemon: Proxy) -> None:
        async def ask() -> None:
            async with asyncio.timeout(PATIENCE):
                await daemon.device("Subscribe")
                self._set(await daemon.device("GetState"))

        self.daemon, daemon.on_signal = daemon, self._receive
        closed = asyncio.create_task(daemon.closed.wait())
        closed.add_done_callback(lambda _: self._check_due.set())
        try:
            while not daemon.closed.is_set():
                self._check_due.clear()
                await ask()
                await self._check_due.wait()
        finally:
            closed.cancel()
            self.daemon, daemon.on_signal = None, lambda *_: None
        raise DaemonUnavailable("maxd has gone away")

    def _receive(self, name: str, arguments: list[Any]) -> None:
        if self.daemon and name == "StateChanged":
            self._set(arguments[0])
        elif self.daemon and name == "Deregistered":
            self.daemon.close()
        elif name == "Heard":
            self._heard(arguments[0])
        elif self.daemon and name == "Revised":
            self._revised(arguments[0])

    def _set(self, state: State) -> None:
        if self._check:
            self._check.cancel()
        if microphone_holder(state) or "dialog" in state:  # a daemon that hung now would leave this standing
            self._check = asyncio.get_running_loop().call_later(CHECK, self._check_due.set)
        if state != self.state:
            self.state, self.problem = state, ""
            self._changed()

    def _lose(self, problem: str) -> None:
        if problem != self.problem:
            self.state, self.problem = None, problem
            self._changed()


def microphone_holder(state: State) -> str | None:
    """The agent whose dialog or call hears the room."""
    if state["muted"]:
        return None
    if dialog := state.get("dialog"):
        return str(dialog["agent"]) if dialog["state"] == "listening" else None
    return next((str(front["agent"]) for front in state["activities"][:1] if front["type"] == "communication"), None)

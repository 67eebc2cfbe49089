"""An agent's hold on the daemon, across the daemon's restarts."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from maxd.bus.interfaces import agent_bus_name
from maxd.bus.proxy import Proxy
from maxd.common.text import printable
from maxd.errors import BusError, DaemonUnavailable, MaxdError

log = logging.getLogger("maxd.sdk")

REFUSED_PAUSE = 5.0


class ClaimEnded(MaxdError):
    """The claim ended under its owner. `reason` is the daemon's, such as `barge_in` or `stopped`, or `daemon_lost`."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"the claim has ended: {reason}")
        self.reason = reason


class Held(Protocol):
    def receive(self, signal: str, arguments: list[Any]) -> None: ...

    def lose_daemon(self) -> None: ...


class Kept(Protocol):
    """A claim that outlives the daemon."""

    async def restore(self) -> None: ...

    def end(self) -> None: ...


class Session:
    def __init__(self, id: str, bus: str | None) -> None:
        self.id, self._bus = id, bus
        self.options: dict[str, Any] = {}
        """For `Register`."""
        self.daemon: Proxy | None = None
        self.claims: dict[int, Held] = {}
        self.kept: list[Kept] = []
        """Oldest first."""
        self.signal_handlers: dict[str, Callable[..., object]] = {}
        self.restorers: list[Callable[[], Coroutine[Any, Any, None]]] = []
        """Each asks a new daemon for something else that the agent had."""
        self.early_events: dict[int, dict[str, Any]] = {}
        """The cause of each event that got the floor before the reply that gives its id."""
        self.terminated = asyncio.Event()
        self._ready = asyncio.Event()
        self._over = False
        self._tasks: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        try:
            self.daemon = await Proxy.connect(self._bus)
        except DaemonUnavailable as error:  # on the wrong bus, it would wait for ever with no word
            log.warning("%s: waiting, since %s", self.id, printable(error))
        await self._join()
        self._over = False
        self.spawn(self._stay_joined()).add_done_callback(self._give_up)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for claim in list(self.kept):
            claim.end()
        self._leave()

    async def connected(self) -> Proxy:
        """Waits until the agent is registered, and has back what it held."""
        while not (self._ready.is_set() and self.daemon and not self.daemon.closed.is_set()):
            if self._over:
                raise MaxdError("the agent was terminated" if self.terminated.is_set() else "the agent has left maxd")
            self._ready.clear()
            await self._ready.wait()
        return self.daemon

    async def call(self, method: str, *arguments: Any) -> Any:
        """A call that concerns no claim, and so can wait for the next daemon."""
        while True:
            with contextlib.suppress(DaemonUnavailable):
                return await (await self.connected()).agent(method, *arguments)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._report)
        return task

    def _report(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, ClaimEnded):
            log.error("%s: %s", self.id, printable(error), exc_info=None if isinstance(error, MaxdError) else error)

    async def _join(self) -> None:
        while True:
            daemon = self.daemon = self.daemon or await Proxy.connect(self._bus, wait=True)
            daemon.on_signal = self._receive
            try:
                await daemon.agent("Register", self.id, self.options)
                daemon.own_name(agent_bus_name(self.id))  # which tells the bus that a launch has succeeded
                for restore in [*self.restorers, *(claim.restore for claim in self.kept)]:
                    await restore()
                await daemon.agent("Ready")
            except DaemonUnavailable:
                self._leave()
            except BaseException:
                self._leave()
                raise
            else:
                return self._ready.set()

    async def _stay_joined(self) -> None:
        refusal = ""
        while True:
            if self.daemon:
                await self.daemon.closed.wait()
                self._leave()
                if self.terminated.is_set():
                    return
                log.warning("%s: lost maxd; waiting for it", self.id)
            try:
                await self._join()
            except BusError as error:  # the policy may let it in again later
                if str(error) != refusal:
                    log.error("%s: %s", self.id, refusal := str(error))
                await asyncio.sleep(REFUSED_PAUSE)

    def _give_up(self, _: object) -> None:
        """No daemon will come now, which whoever waits for one has to hear."""
        self._over = True
        self._ready.set()

    def _leave(self) -> None:
        self._ready.clear()
        if self.daemon:
            self.daemon.close()
        self.daemon = None
        self.early_events.clear()
        while self.claims:
            self.claims.popitem()[1].lose_daemon()

    def _receive(self, signal: str, arguments: list[Any]) -> None:
        if signal == "Deregistered" and self.daemon:
            self.daemon.close()
        elif signal == "Terminated":
            self.terminated.set()
        elif signal in self.signal_handlers:
            self.signal_handlers[signal](*arguments)
        elif arguments and isinstance(arguments[0], int) and (claim := self.claims.get(arguments[0])):
            claim.receive(signal, arguments[1:])

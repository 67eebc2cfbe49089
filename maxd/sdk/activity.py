"""Sound that outlasts a dialog: music, an alarm, a notification, a call."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from maxd.bus.proxy import Proxy
from maxd.errors import BusError, DaemonUnavailable
from maxd.sdk.claim import Claim, Handler
from maxd.sdk.session import ClaimEnded, Session


class Activity(Claim):
    """It lives on through a restart of the daemon, under a new `id`."""

    def __init__(self, session: Session, type: str, mixability: str, controls: Mapping[str, Handler], experience: str):
        super().__init__(session)
        self.type, self.mixability = type, mixability
        self._controls, self._experience = controls, experience
        self.focus, self.mixing = "background", "pause"
        self.on_focus: Callable[[], object] | None = None
        """Called when `focus` or `mixing` changes. Only an agent that owns its audio has to act on that."""

    async def show(self, experience: str) -> None:
        """Names what the lights show for this activity; "" shows nothing."""
        self._experience = experience
        await self._set("SetExperience", experience)

    async def set_controls(self, controls: Mapping[str, Handler]) -> None:
        self._controls = controls
        await super().set_controls(controls)

    async def _acquire(self) -> None:
        while not self.id:
            with contextlib.suppress(DaemonUnavailable):
                await self._request(await self._session.connected())

    async def _request(self, daemon: Proxy) -> None:
        id, self.focus, self.mixing = await daemon.agent("RequestActivity", self.type, self.mixability, {})
        self._adopt(id)
        if self.reason:  # it ended while the request was on its way
            return self.end()
        if self._restore not in self._session.restorers:
            self._session.restorers.append(self._restore)
        await self.set_controls(self._controls)
        if self._experience:
            await self.show(self._experience)
        if self.held:
            await self.hold()
        return self._announce()

    async def _restore(self) -> None:
        try:
            if self._session.daemon and not self.reason:
                await self._request(self._session.daemon)
        except (BusError, ClaimEnded):
            self.end("refused")

    def _finish(self, reason: str) -> None:
        if self._restore in self._session.restorers:
            self._session.restorers.remove(self._restore)
        super()._finish(reason)

    def lose_daemon(self) -> None:
        pass

    def receive(self, signal: str, arguments: list[Any]) -> None:
        if signal == "FocusChanged":
            self.focus, self.mixing = arguments
            if self.on_focus:
                self._session.spawn(self._handle(self.on_focus))
        super().receive(signal, arguments)

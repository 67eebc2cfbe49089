"""An agent: one entry of the policy, and the code that serves it."""

import asyncio
import contextlib
import json
import logging
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from maxd.common.short_sounds import read_short_sound
from maxd.common.text import printable
from maxd.errors import DaemonUnavailable, Denied, MaxdError, NotAuthorized, NotRegistered, WrongState
from maxd.language.grammar import Meaning
from maxd.sdk.activity import Activity
from maxd.sdk.claim import Handler
from maxd.sdk.dialog import Dialog, EventDialog
from maxd.sdk.handlers import Handlers
from maxd.sdk.items import Items
from maxd.sdk.meanings import meaning_of
from maxd.sdk.session import Session
from maxd.sdk.sounds import read_stream
from maxd.sdk.timers import TimerList


@dataclass(frozen=True)
class Grants:
    """What the policy gives an agent."""

    allow: Sequence[str] = ()
    wake_words: Sequence[str] = ()
    max_level: int = 0

    def allows(self, *any_of: str) -> bool:
        return any(permission in self.allow for permission in any_of)


class Agent(Handlers):
    """`async with` waits for the daemon, registers, and keeps the agent registered through the daemon's restarts.

    `manifest` says what the agent can do, for the router. `layers` are the forms of request that `on_request` takes.
    """

    def __init__(
        self,
        id: str,
        bus: str | None = None,
        *,
        manifest: Mapping[str, Any] | None = None,
        layers: Sequence[str] = ("text", "intent"),
    ) -> None:
        super().__init__(Session(id, bus), layers)
        self.id, self.items, self.timers = id, Items(self._session), TimerList(self._session)
        self._statics: dict[str, int] = {}
        self._session.restorers.append(self._restore_statics)
        if manifest:
            self.declare(manifest)

    def declare(self, manifest: Mapping[str, Any]) -> None:
        """Sets the manifest that the agent registers with. Once it is connected, use `update_manifest`."""
        self._session.options["manifest"] = json.dumps({"id": self.id, **manifest})

    async def update_manifest(self, manifest: Mapping[str, Any]) -> None:
        await self._session.call("SetManifest", json.dumps({"id": self.id, **manifest}))
        self.declare(manifest)

    async def __aenter__(self) -> Self:
        await self._session.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def run(self, main: Callable[[], Awaitable[object]] | None = None) -> None:
        """Serves until `main` returns, or SIGTERM, Ctrl-C or the daemon ends it. A `MaxdError` exits with one line."""

        async def serve() -> None:
            task = asyncio.current_task()
            assert task
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
            async with self:
                self.spawn(self._session.terminated.wait()).add_done_callback(
                    lambda it: it.cancelled() or task.cancel()
                )
                await (main() if main else asyncio.Event().wait())

        logging.basicConfig(format="%(message)s")
        try:
            with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
                asyncio.run(serve())
        except MaxdError as error:
            sys.exit(f"{self.id}: {printable(error)}")

    def dialog(self, priority: str = "normal") -> Dialog:
        """A dialog of the agent's own. Entering it raises `Denied` if the floor cannot be had."""
        return Dialog(self._session, priority)

    def event(self, level: int, wait: float | None = None) -> Dialog:
        """A dialog for an event of level 1 to 9. Entering waits for the floor; `ClaimEnded` comes after `wait`."""
        return EventDialog(self._session, level, wait)

    def activity(
        self,
        type: str,
        mixability: str = "restricted",
        *,
        controls: Mapping[str, Handler] | None = None,
        experience: str = "",
        replace: bool = False,
    ) -> Activity:
        """`type` is `content`, `notifications`, `alerts` or `communication`. It always has a `stop` control.

        With `replace`, content ends all earlier content, even where the policy would only pause that.
        """
        activity = Activity(self._session, type, mixability, controls or {}, experience)
        activity.options |= {"replace": True} if replace else {}
        return activity

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        """Runs `work` beyond the end of the current dialog. An exception is logged and goes no further."""
        return self._session.spawn(work)

    async def grants(self) -> Grants:
        given = await self._session.call("GetGrants")
        return Grants(given["allow"], given["wake_words"], given["max_level"])

    async def alert_sound(self, rate: int) -> bytes | None:
        """The policy's sound for timers and alarms as mono s16le, or None if it names none."""
        try:
            file = await self._session.call("OpenAlertSound")
        except WrongState:
            return None

        def read() -> bytes:
            with file:
                return read_short_sound(file.fileno(), "alert", rate)

        return await asyncio.to_thread(read)

    async def show(self, experience: str, priority: int = 100) -> None:
        """Shows a static experience, such as "do_not_disturb", until `hide`. A lower priority comes first."""
        await self._session.call("AddStaticExperience", experience, priority)
        self._statics[experience] = priority

    async def hide(self, experience: str) -> None:
        self._statics.pop(experience, None)
        if daemon := self._session.daemon:  # it must not wait for the next daemon, which will not show it anyway
            with contextlib.suppress(DaemonUnavailable, NotRegistered):
                await daemon.agent("RemoveStaticExperience", experience)

    async def standing_microphone(self) -> AsyncIterator[bytes]:
        """The room, for good, as 16 kHz mono s16le. Needs the permission `own_wake_engine`."""
        while True:
            async with contextlib.aclosing(read_stream(await self._session.call("OpenStandingMicrophone"))) as chunks:
                async for chunk in chunks:
                    yield chunk

    async def report_wake(self, word: str) -> None:
        """The agent's own engine heard `word`. The dialog reaches `on_dialog`, unless this raises `Denied`."""
        try:
            if self._session.daemon:  # it must not wait for the next daemon: by then the user has moved on
                await self._session.daemon.agent("ReportWake", word)
                return
        except DaemonUnavailable:
            pass
        raise Denied("maxd is not running")

    async def select(self, text: str, *, language: str = "", bids: bool = True) -> list[dict[str, Any]]:
        """The agents that could fulfil a request, best first: `id`, `score`, `reason`, `rule` and perhaps `intent`."""
        return list(await self._session.call("Select", text, {"language": language, "bids": bids}))

    async def language(self) -> str:
        """The policy's, as a tag such as `en` or `de-AT`."""
        return str(await self._session.call("GetLanguage"))

    async def meaning_of(self, text: str, offer: Collection[str] = ()) -> Meaning:
        """By the device's grammar, in its language. Some sentences count only while a control is in `offer`."""
        return await meaning_of(self._session, text, offer)

    async def others(self) -> list[dict[str, Any]]:
        """What the device's other agents can do: `id`, `names`, `synopsis`, `intents` and more of their manifests."""
        return [agent for agent in await self._session.call("ListAgents") if agent["id"] != self.id]

    async def history(self, purpose: str) -> list[dict[str, str]]:
        """The recent lines that this agent may see, oldest first: `agent`, `role` and `text`."""
        return list(await self._session.call("GetHistory", purpose))

    async def terminate(self, agent: str) -> None:
        """Ends an idle agent that was started for a request of this one's."""
        await self._session.call("Terminate", agent)

    async def wake_words(self) -> dict[str, Any]:
        """The keys are `available`, `active`, `most` and `sensitivity`. Needs the permission `choose_wake_words`."""
        return dict(await self._session.call("GetWakeWords"))

    async def choose_wake_words(self, words: Sequence[str] | None = None, sensitivity: str | None = None) -> None:
        """The sensitivity is `low`, `normal` or `high`. What is not given stays. Needs the same permission."""
        choice = {"words": None if words is None else list(words), "sensitivity": sensitivity}
        await self._session.call("ChooseWakeWords", choice)

    async def set_volume(self, volume: float) -> None:
        """Needs the permission `volume`."""
        await self._session.call("RequestVolume", volume)

    async def set_muted(self, muted: bool) -> None:
        """Needs the permission `mute`, or `unmute`."""
        await self._session.call("RequestMuted", muted)

    async def watch_settings(self, changed: Callable[[float, bool], object]) -> None:
        """Calls `changed` with the volume and mute, now and after each change. Needs one of those permissions."""

        async def watch() -> None:
            if self._session.daemon:
                with contextlib.suppress(NotAuthorized):
                    await self._session.daemon.agent("WatchSettings")

        self._session.signal_handlers["SettingsChanged"] = lambda now: changed(now["volume"], now["muted"])
        await self._session.call("WatchSettings")
        self._session.restorers.append(watch)

    async def _restore_statics(self) -> None:
        for name, priority in list(self._statics.items()):
            if self._session.daemon and name in self._statics:
                await self._session.daemon.agent("AddStaticExperience", name, priority)

"""An agent: one entry of the policy, and the code that serves it."""

import asyncio
import contextlib
import logging
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from typing import Any, Self, TypeVar

from maxd.errors import DaemonUnavailable, MaxdError
from maxd.sdk.activity import Activity
from maxd.sdk.claim import Handler
from maxd.sdk.dialog import Dialog
from maxd.sdk.session import Session
from maxd.sdk.sounds import read_stream
from maxd.text import printable

DialogHandler = TypeVar("DialogHandler", bound=Callable[[Dialog], Awaitable[object]])


class Agent:
    """`async with` waits for the daemon, registers, and keeps the agent registered through the daemon's restarts."""

    def __init__(self, id: str, bus: str | None = None) -> None:
        self.id = id
        self._session = Session(id, bus)
        self._session.signal_handlers["DialogStarted"] = self._dialog_started
        self._session.restorers.append(self._restore_statics)
        self._on_dialog: Callable[[Dialog], Awaitable[object]] | None = None
        self._statics: dict[str, int] = {}

    async def __aenter__(self) -> Self:
        await self._session.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def run(self, main: Callable[[], Awaitable[object]] | None = None) -> None:
        """Serves until `main` returns, or until SIGTERM or Ctrl-C. A `MaxdError` ends the program with one line."""

        async def serve() -> None:
            task = asyncio.current_task()
            assert task
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
            async with self:
                await (main() if main else asyncio.Event().wait())

        logging.basicConfig(format="%(message)s")
        try:
            with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
                asyncio.run(serve())
        except MaxdError as error:
            sys.exit(f"{self.id}: {printable(error)}")

    def on_dialog(self, handler: DialogHandler) -> DialogHandler:
        """Decorates what runs when the user wakes this agent. The dialog ends when it returns or raises."""
        self._on_dialog = handler
        return handler

    def dialog(self, priority: str = "normal") -> Dialog:
        """A dialog of the agent's own. Entering it raises `Denied` if the floor cannot be had."""
        return Dialog(self._session, priority)

    def activity(
        self,
        type: str,
        mixability: str = "restricted",
        *,
        controls: Mapping[str, Handler] | None = None,
        experience: str = "",
    ) -> Activity:
        """`type` is `content`, `notifications`, `alerts` or `communication`. It always has a `stop` control."""
        return Activity(self._session, type, mixability, controls or {}, experience)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        """Runs `work` beyond the end of the current dialog. An exception is logged and goes no further."""
        return self._session.spawn(work)

    async def show(self, experience: str, priority: int = 100) -> None:
        """Shows a static experience, such as "do_not_disturb", until `hide`. A lower priority comes first."""
        await self._call("AddStaticExperience", experience, priority)
        self._statics[experience] = priority

    async def hide(self, experience: str) -> None:
        self._statics.pop(experience, None)
        await self._call("RemoveStaticExperience", experience)

    async def standing_microphone(self) -> AsyncIterator[bytes]:
        """The room, for good, as 16 kHz mono s16le. Needs the permission `own_wake_engine`."""
        while True:
            async with contextlib.aclosing(read_stream(await self._call("OpenStandingMicrophone"))) as chunks:
                async for chunk in chunks:
                    yield chunk

    async def report_wake(self, word: str) -> None:
        """The agent's own engine heard `word`. The dialog reaches `on_dialog`, unless this raises `Denied`."""
        await self._call("ReportWake", word)

    async def _call(self, method: str, *arguments: Any) -> Any:
        while True:
            with contextlib.suppress(DaemonUnavailable):
                return await (await self._session.connected()).agent(method, *arguments)

    async def _restore_statics(self) -> None:
        for name, priority in list(self._statics.items()):
            if self._session.daemon:
                await self._session.daemon.agent("AddStaticExperience", name, priority)

    def _dialog_started(self, id: int, cause: dict[str, Any]) -> None:
        self.spawn(self._converse(Dialog(self._session, id=id, cause=cause)))

    async def _converse(self, dialog: Dialog) -> None:
        async with dialog:
            if self._on_dialog:
                await self._on_dialog(dialog)

"""The page's server as a process. systemd holds its socket, starts it at the first request, and again after it left."""

import asyncio
import contextlib
import logging
import signal
import socket
import ssl
from collections.abc import Collection
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from maxd.errors import MaxdError
from maxd.page.routes import Page

SLOW_CLIENT_SECONDS = 30


class Idleness:
    """An open page is a request that has not ended."""

    def __init__(self) -> None:
        self._requests = 0
        self._activity = asyncio.Event()

    @web.middleware
    async def count(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self._requests += 1
        try:
            return await handler(request)
        finally:
            self._requests -= 1
            self._activity.set()

    async def lasts(self, seconds: float | None, page: Page) -> None:
        while True:
            self._activity.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._activity.wait(), seconds)
            if not (self._activity.is_set() or self._requests or page.has_work):
                return


def encryption(certificate: Path, key: Path) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        cause = "they are not a certificate and its key, as PEM with no password"
        raise MaxdError(
            f"cannot use {certificate} and {key}: {cause if isinstance(error, ssl.SSLError) else error.strerror}"
        ) from None
    return context


async def serve(
    page: Page, listener: socket.socket, names: Collection[str], tls: ssl.SSLContext | None, idle_seconds: float | None
) -> None:
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    application, idleness = page.application(names), Idleness()
    application.middlewares.insert(0, idleness.count)
    runner = web.AppRunner(
        application,
        access_log=None,
        handler_cancellation=True,
        keepalive_timeout=SLOW_CLIENT_SECONDS,
        shutdown_timeout=0.5,
    )
    await runner.setup()
    async with asyncio.TaskGroup() as tasks:
        live, idle = tasks.create_task(page.live.run()), tasks.create_task(idleness.lasts(idle_seconds, page))
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, idle.cancel)
        await web.SockSite(runner, listener, ssl_context=tls).start()
        await asyncio.wait([idle])
        await runner.cleanup()
        live.cancel()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP would be logged with its bytes, as often as a stranger likes."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))

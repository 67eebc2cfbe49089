"""The control process's end of the worker: starts it, feeds it without blocking, and replaces it."""

import asyncio
import contextlib
import itertools
import json
import os
import socket
import subprocess
import sys
import threading
from typing import Any

import structlog

from maxd.routing.evidence import Profile, Setup

log = structlog.get_logger()

# Seconds of silence after a missed deadline before the worker is replaced. Loading a model from an SD card is slow.
PATIENCE, PATIENCE_AT_START = 2.0, 60.0
FIRST_PAUSE, LONGEST_PAUSE = 0.2, 60.0
MAX_WAITING, MAX_LINE = 256, 4 * 1024 * 1024
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class WorkerLink:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._profiles: dict[str, Profile] = {}
        # By agent or by question's number, so that a newer profile replaces one that has not gone yet.
        self._outbox: dict[str | int, dict[str, Any]] = {}
        self._filled = asyncio.Event()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None
        self._started = self._down = False
        self._failure = self._reported = ""

    @property
    def problem(self) -> str:
        return self._failure or self._reported

    def update(self, id: str, profile: Profile) -> None:
        self._profiles[id] = profile
        self._post(id, {"do": "update", "id": id, "profile": profile})

    async def ask(self, do: str, arguments: dict[str, Any], deadline: float | None) -> Any:
        """The worker's answer, or None if there is none by `deadline`, on the loop's clock."""
        if self._down or len(self._waiting) >= MAX_WAITING:
            return None
        loop, number = asyncio.get_running_loop(), next(self._numbers)
        self._waiting[number] = loop.create_future()
        self._post(number, {"do": do, "number": number, **arguments})
        try:
            async with asyncio.timeout_at(deadline):
                return await self._waiting[number]
        except TimeoutError:
            if self._started:
                self._fail("the selection worker missed its deadline")
            patience = PATIENCE if self._started else PATIENCE_AT_START
            self._watchdog = self._watchdog or loop.call_later(patience, self._kill)
            return None
        finally:
            del self._waiting[number]
            self._outbox.pop(number, None)

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._give_up()

    def _post(self, key: str | int, message: dict[str, Any]) -> None:
        self._outbox[key] = message
        self._filled.set()
        with contextlib.suppress(RuntimeError):  # before the loop runs, the start waits for the next message
            self._task = self._task or asyncio.get_running_loop().create_task(self._keep_running())

    async def _keep_running(self) -> None:
        loop, pause = asyncio.get_running_loop(), FIRST_PAUSE
        while True:
            began, cause = loop.time(), "it died or overran"
            try:
                await self._run()
            except (OSError, ValueError) as error:
                cause = cause if isinstance(error, ConnectionError) else str(error)
            self._give_up()
            self._fail(f"the selection worker is being replaced: {cause}")
            pause = FIRST_PAUSE if loop.time() - began > LONGEST_PAUSE else min(2 * pause, LONGEST_PAUSE)
            await asyncio.sleep(pause)
            self._down = False
            for id, profile in self._profiles.items():
                self.update(id, profile)

    async def _run(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            reader, writer = await asyncio.open_unix_connection(sock=ours, limit=MAX_LINE)
            feeding = asyncio.create_task(self._feed(writer))
            try:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "maxd.routing.worker"],
                    stdin=theirs.fileno(),
                    stdout=2,
                    env=os.environ | ONE_THREAD,
                    start_new_session=True,
                )
                theirs.close()
                while (line := await reader.readline()).endswith(b"\n"):
                    self._hear(json.loads(line))
            finally:
                feeding.cancel()
                writer.transport.abort()

    async def _feed(self, writer: asyncio.StreamWriter) -> None:
        message: Any = self._setup
        with contextlib.suppress(ConnectionError):
            while True:
                writer.write(json.dumps(message).encode() + b"\n")
                await writer.drain()
                while not self._outbox:
                    self._filled.clear()
                    await self._filled.wait()
                message = self._outbox.pop(next(iter(self._outbox)))

    def _hear(self, message: dict[str, Any]) -> None:
        self._stop_watchdog()
        if message["problem"] and message["problem"] != self._reported:
            log.warning("routing_problem", problem=message["problem"])
        self._reported = message["problem"]
        future = self._waiting.get(message["number"])
        if future and not future.done():
            future.set_result(message["answer"])
        if future or not self._started:
            self._started, self._failure = True, ""

    def _fail(self, problem: str) -> None:
        if problem != self._failure:
            log.warning("routing_problem", problem=problem)
        self._failure = problem

    def _give_up(self) -> None:
        self._kill()
        self._down, self._started = True, False
        for future in self._waiting.values():
            if not future.done():
                future.set_result(None)

    def _kill(self) -> None:
        self._stop_watchdog()
        if self._process:
            self._process.kill()
            threading.Thread(target=self._process.wait, daemon=True).start()
            self._process = None

    def _stop_watchdog(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
            self._watchdog = None

"""Keeps one audio child alive. PortAudio can hang beyond recovery, so the cure for anything is a new process."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable

import structlog

from maxd.audio.messages import CardSettings, Health, Link

log = structlog.get_logger()

STALL, START_UP = 3, 20  # seconds of silence from a child that is running, and from one that is still loading
FIRST_RETRY, LAST_RETRY, STEADY = 0.1, 5.0, 5.0
STARTING = Health(working=False, problem="starting")


class Supervisor(ABC):
    name: str
    module: str

    def __init__(self, reference: socket.socket, health_changed: Callable[[], None]) -> None:
        self.health = STARTING
        self.reported = asyncio.Event()
        """The first child has opened its device, or said why it cannot."""
        self._reference, self._health_changed = reference, health_changed
        self._loop = asyncio.get_running_loop()
        self._settings: CardSettings | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._dying: list[subprocess.Popen[bytes]] = []
        self._link: Link | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._resend: asyncio.TimerHandle | None = None
        self._retry, self._started_at = FIRST_RETRY, 0.0

    @abstractmethod
    def forget_child(self) -> None:
        """The child is gone, and the next knows nothing."""

    @abstractmethod
    def tell(self, link: Link) -> bool:
        """Sends what the child does not know yet. False if the link is full."""

    @abstractmethod
    def handle(self, message: object) -> None: ...

    @property
    def status(self) -> str:
        return (self.health.problem or "ok") if self._settings else "off"

    def wire(self, settings: CardSettings | None) -> None:
        """Starts, replaces or, with None, stops the child."""
        if settings != self._settings:
            self._settings, self._retry, self.health = settings, FIRST_RETRY, STARTING
            self._stop()
            if settings:
                self._start()

    def update(self) -> None:
        if self._link and not self._resend and not self.tell(self._link):
            self._resend = self._loop.call_later(0.02, self._update_again)

    def _update_again(self) -> None:
        self._resend = None
        self.update()

    def _start(self) -> None:
        try:
            self._spawn()
        except OSError as error:  # out of memory or descriptors, which may pass
            self._replace(f"cannot start the {self.name}'s process: {error.strerror}")

    def _spawn(self) -> None:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        fds = [theirs.fileno(), self._reference.fileno()]
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.enter_context(ours)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", self.module, *map(str, fds)],
                pass_fds=fds,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # ALSA floods it; the child reports its faults over the link
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
                process_group=0,  # Ctrl-C is for the control process
            )
            on_failure.pop_all()
        self._link, self._started_at = Link(ours), self._loop.time()
        self._loop.add_reader(ours, self._read, self._link)
        self._link.send(self._settings)
        self._expect_health(START_UP)
        self.update()

    def _stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._link and self._process:
            self._loop.remove_reader(self._link.socket)
            self._link.socket.close()
            self._process.kill()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(0.02)  # one that is stuck in a driver is reaped later
            self._dying = [process for process in [*self._dying, self._process] if process.poll() is None]
            self._link = self._process = None
            self.forget_child()

    def _read(self, link: Link) -> None:
        try:
            for message, _ in link.receive():
                if isinstance(message, Health):
                    self._expect_health(STALL)
                    self._set_health(message)
                else:
                    self.handle(message)
        except ConnectionError:
            self._replace(self.health.problem if self.health is not STARTING and not self.health.working else "")

    def _expect_health(self, within: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(within, self._replace, f"the {self.name} has stalled; opening it again")

    def _replace(self, problem: str) -> None:
        self._stop()
        if self.health.working and self._loop.time() - self._started_at > STEADY:
            self._retry = FIRST_RETRY
        self._timer = self._loop.call_later(self._retry, self._start)
        self._retry = min(LAST_RETRY, self._retry * 2)
        self._set_health(Health(working=False, problem=problem or f"the {self.name}'s process ended; starting another"))

    def _set_health(self, health: Health) -> None:
        before, self.health = self.health, health
        self.reported.set()
        if (health.working, health.problem) != (before.working, before.problem):
            if health.problem:
                log.warning("audio_fault", part=self.name, reason=health.problem)
            else:
                log.info("audio_ok", part=self.name)
            self._health_changed()

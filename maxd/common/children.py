"""Keeping a child process alive: start it, notice that it is silent, kill it, and start another after a pause."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence

FIRST_PAUSE = 0.1
STEADY = 5.0
"""A child that has worked for this many seconds is replaced after the first pause, however many failed before it."""
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class ChildSupervisor(ABC):
    """Runs `python -m MODULE FD...`. The first descriptor is the child's end of a socket pair, and `shared` follow.

    A subclass talks over the other end. It calls `expect_word` when the child owes it a message, and `replace_child`
    when that end closes.
    """

    name: str
    module: str
    socket_type: socket.SocketKind
    longest_pause: float
    output: int = subprocess.DEVNULL
    """The descriptor for what the child prints."""

    def __init__(self, shared: Sequence[socket.socket] = ()) -> None:
        self._shared = shared
        self._process: subprocess.Popen[bytes] | None = None
        self._timer: asyncio.TimerHandle | None = None
        """Replaces a silent child, or starts the next one."""
        self._pause, self._started_at = FIRST_PAUSE, 0.0

    @abstractmethod
    def child_started(self, ours: socket.socket) -> None:
        """The subclass now owns `ours`."""

    @abstractmethod
    def child_stopped(self) -> None:
        """Closes the socket. The next child knows nothing."""

    @abstractmethod
    def child_failed(self, problem: str) -> None:
        """Another will be started after a pause."""

    @abstractmethod
    def child_was_working(self) -> bool: ...

    def start_child(self) -> None:
        """Starts one now, unless one is running."""
        if self._process:
            return
        self.expect_nothing()
        self._started_at = asyncio.get_running_loop().time()
        try:
            ours = self._spawn()
        except OSError as error:  # out of memory or descriptors, which may pass
            self.replace_child(f"cannot start the {self.name}'s process: {error.strerror}")
        else:
            self.child_started(ours)

    def stop_child(self) -> None:
        self.expect_nothing()
        self._pause = FIRST_PAUSE
        if process := self._process:
            self._process = None
            process.kill()
            try:
                process.wait(0.02)  # so that the next one finds the sound card free
            except subprocess.TimeoutExpired:
                threading.Thread(target=process.wait, daemon=True).start()
            self.child_stopped()

    def replace_child(self, problem: str = "") -> None:
        loop = asyncio.get_running_loop()
        pause = FIRST_PAUSE if self.child_was_working() and loop.time() - self._started_at > STEADY else self._pause
        self.stop_child()
        self._timer, self._pause = loop.call_later(pause, self.start_child), min(2 * pause, self.longest_pause)
        self.child_failed(problem or f"the {self.name}'s process ended; starting another")

    def expect_word(self, within: float, otherwise: str) -> None:
        """Replaces the child after `within` seconds, unless this or `expect_nothing` is called before."""
        self.expect_nothing()
        self._timer = asyncio.get_running_loop().call_later(within, self.replace_child, otherwise)

    def expect_nothing(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _spawn(self) -> socket.socket:
        ours, theirs = socket.socketpair(type=self.socket_type)
        descriptors = [end.fileno() for end in (theirs, *self._shared)]
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.enter_context(ours)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", self.module, *map(str, descriptors)],
                pass_fds=descriptors,
                stdin=subprocess.DEVNULL,
                stdout=self.output,
                stderr=self.output,
                env=os.environ | ONE_THREAD,
                process_group=0,  # Ctrl-C is for the parent
            )
            on_failure.pop_all()
        return ours

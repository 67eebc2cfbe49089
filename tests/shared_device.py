"""One daemon for all the tests of a file, since starting it costs more than most tests do.

async with shared_device.lend(policy) as sim:      # the fixture is in tests/conftest.py
    ...
"""

import contextlib
import shutil

import numpy as np

from maxd.testing import Simulation, until
from maxd.testing.simulation import OPEN_RULES

LASTING = ("bus", "maxd")
DEFAULT_VOLUME = 0.7


class SharedDevice(Simulation):
    """A test may kill the daemon or the bus: the next one starts what it does not find."""

    def __init__(self, folder, stack):
        super().__init__(folder, stack, OPEN_RULES)
        self._lasting_stack, self.daemon, self.bus_daemon = stack, None, None
        self._first_env, self._first_hiss = self.env, self.room.hiss

    def spawn(self, name, *command, **options):
        stack = self._stack
        self._stack = self._lasting_stack if name in LASTING else stack
        try:
            return super().spawn(name, *command, **options)
        finally:
            self._stack = stack

    @contextlib.asynccontextmanager
    async def lend(self, policy, env=None):
        """Gives an idle, silent device under `policy`. What the test starts, connects or writes ends with it.

        The daemon keeps the `env` of the test that started it.
        """
        self.env, self._device = self._first_env | (env or {}), None
        self.room.echo, self.room.hiss = 0.0, self._first_hiss
        with contextlib.ExitStack() as self._stack:
            await self._prepare(policy)
            self._stack.callback(self._delete_all_but, set(self.folder.iterdir()))
            self._stack.callback(lambda: print(self.log()))  # pytest shows it if the test has failed
            yield self

    async def _prepare(self, policy):
        self.write_policy(policy)
        if not self.bus_daemon or self.bus_daemon.poll() is not None:
            await self.start_bus()
        if not self.daemon or self.daemon.poll() is not None:
            await self.start_daemon()
        else:
            await self.until(lambda state: "running" not in state["agents"].values())
            await self.reload(policy)
            await self._forget_last_test()
        await self.device("SetMuted", False)
        await self.device("SetVolume", DEFAULT_VOLUME)

    async def _forget_last_test(self):
        if "setup" in await self.state():
            await self.device("ExitSetup")
        state = await self.until(lambda state: not state["activities"] and "dialog" not in state)
        if state["audio"]["microphone"] != "off":
            await self.device("SetMuted", True)  # which makes the wake word detector start afresh
            await self.room.say(np.zeros(1))
            await until(lambda: not self.room.level)
        (self.folder / "maxd.log").write_text("")

    def _delete_all_but(self, kept):
        for path in set(self.folder.iterdir()) - kept:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

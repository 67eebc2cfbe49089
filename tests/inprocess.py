"""The daemon inside the test's own process, on a private bus. No deadline passes unless the test moves `clock`."""

import contextlib
import tempfile
from pathlib import Path

import structlog

from maxd.bus.connection import Connection, to_bus
from maxd.bus.interfaces import NAME
from maxd.core.policy_file import PolicyFile
from maxd.parts import Parts
from maxd.service.server import Server
from maxd.testing import until
from maxd.testing.simulation import OPEN_RULES, Simulation
from tests.clock import FakeClock


class InProcess(Simulation):
    def __init__(self, folder, stack):
        super().__init__(folder, stack, OPEN_RULES)
        self.clock, self.parts, self._lines = FakeClock(), None, []
        structlog.configure(processors=[structlog.processors.add_log_level, self._keep_line])
        stack.callback(structlog.reset_defaults)
        stack.callback(self.stop_daemon)

    def _keep_line(self, logger, level, entry):
        entry = structlog.processors.format_exc_info(logger, level, entry)
        self._lines.append(structlog.processors.LogfmtRenderer(key_order=["level", "event"])(logger, level, entry))
        raise structlog.DropEvent

    def log(self, name="maxd"):
        return "\n".join(self._lines) if name == "maxd" else super().log(name)

    async def start_daemon(self):
        self.parts = Parts(PolicyFile(self.policy_file, system_bus=False), self.folder, self.clock)
        await self.parts.audio.started()
        self._connection = await Connection.open(self.bus)
        self._server = Server(self.parts, self._connection)
        with self.parts.engine.step() as machine:
            machine.recover()
        await self._server.take_name()

    def stop_daemon(self):
        if self.parts:
            self._connection.close()
            self._server.close("the test stopped it")
            self.parts.close()
        self.parts = None

    async def restart_daemon(self):
        self.stop_daemon()
        await until(self._name_is_free)
        await self.start_daemon()

    async def _name_is_free(self):
        with contextlib.closing(await Connection.open(self.bus)) as connection:
            connection.start()
            return not (await connection.call(to_bus("NameHasOwner", "s", NAME))).body[0]


@contextlib.asynccontextmanager
async def in_process(policy):
    """As `simulate`, but with no audio unless the policy has an `audio` section. The daemon must not fail inside."""
    with tempfile.TemporaryDirectory(prefix="maxd-") as folder, contextlib.ExitStack() as stack:
        device = InProcess(Path(folder), stack)
        device.write_policy({"audio": {"enabled": False}} | policy)
        await device.start_bus()
        await device.start_daemon()
        yield device
        assert "Traceback" not in device.log(), device.log()

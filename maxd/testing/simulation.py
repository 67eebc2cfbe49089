"""A whole device on one's own: private bus, real daemon, simulated room."""

import asyncio
import contextlib
import inspect
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path
from typing import Any

from maxd.bus.connection import Connection
from maxd.bus.proxy import Proxy
from maxd.common.files import write_atomically
from maxd.errors import DaemonUnavailable, MaxdError
from maxd.testing.room import Room

TIMEOUT = 30.0
STATE_PAUSE = 0.02  # between two looks at the state, each of which keeps three processes busy

BUS_CONFIG = """<busconfig>
  <listen>unix:path={socket}</listen>
  <auth>EXTERNAL</auth>
  <servicedir>{services}</servicedir>
  {rules}
</busconfig>"""
OPEN_RULES = """<policy context="default">
  <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy>"""


async def until(condition: Callable[[], Any], timeout: float = TIMEOUT) -> Any:
    """Waits until `condition`, plain or async, gives something true, and returns that."""
    async with asyncio.timeout(timeout):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.01)


class Peer(Proxy):
    """A bare D-Bus client that keeps the signals it gets."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.signals: list[tuple[str, list[Any]]] = []
        self.on_signal = lambda name, arguments: self.signals.append((name, arguments))

    async def signal(self, name: str) -> list[Any]:
        """Waits for the oldest signal of that name, removes it and returns its arguments."""
        found = await until(lambda: next((signal for signal in self.signals if signal[0] == name), None))
        self.signals.remove(found)
        return list(found[1])


class Simulation:
    def __init__(self, folder: Path, stack: contextlib.ExitStack, bus_rules: str) -> None:
        self.folder, self._stack, self._bus_rules = folder, stack, bus_rules
        self.bus = f"unix:path={folder}/bus"
        """The address to give an `Agent`. Programs started by `spawn` find it in `MAXD_BUS`."""
        self.env = os.environ | {"MAXD_BUS": self.bus, "STATE_DIRECTORY": str(folder)}
        self.policy_file = folder / "policy.yaml"
        self.room = stack.enter_context(contextlib.closing(Room(folder / "room")))
        self._device: Peer | None = None

    def spawn(self, name: str, *command: str | os.PathLike[str], **options: Any) -> subprocess.Popen[bytes]:
        """Starts a program that ends with the simulation, and whose output `log(name)` gives."""
        with (self.folder / f"{name}.log").open("a") as log:
            options = {"env": self.env, "stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            # setpriv: it also ends if this process is killed
            process = subprocess.Popen(["setpriv", "--pdeathsig", "TERM", *command], process_group=0, **options)
        self._stack.callback(_stop, process)
        return process

    def log(self, name: str = "maxd") -> str:
        return (self.folder / f"{name}.log").read_text()

    async def start_bus(self) -> None:
        if not shutil.which("dbus-daemon"):
            raise MaxdError("dbus-daemon is not installed: sudo apt install dbus")
        socket, services, config = self.folder / "bus", self.folder / "services", self.folder / "bus.conf"
        socket.unlink(missing_ok=True)
        services.mkdir(exist_ok=True)
        config.write_text(BUS_CONFIG.format(socket=socket, services=services, rules=self._bus_rules))
        self.bus_daemon = self.spawn("bus", "dbus-daemon", f"--config-file={config}", "--nofork", "--print-address")
        await until(lambda: socket.exists() and "unix:" in self.log("bus"))

    def write_policy(self, policy: Mapping[str, Any]) -> None:
        """Unless it says otherwise, audio goes through the room, and activities do not wait for absent agents."""
        audio = {"input": self.room.device, "output": self.room.device, **policy.get("audio", {})}
        deadlines = {"recovery": 0, **policy.get("deadlines", {})}
        text = json.dumps({**policy, "audio": audio, "deadlines": deadlines})
        write_atomically(self.policy_file, text.encode(), 0o644)  # a panel may be reading it

    async def start_daemon(self) -> None:
        """Returns once it serves. Call it again after killing `daemon`."""
        self.daemon = self.spawn("maxd", sys.executable, "-m", "maxd", "run", "--config", self.policy_file)

        async def serves() -> bool:
            if self.daemon.poll() is not None:
                raise MaxdError(f"maxd did not start: {self.log().strip().splitlines()[-1].removeprefix('Error: ')}")
            with contextlib.suppress(DaemonUnavailable):
                return bool(await self.state())
            return False

        await until(serves)

    async def reload(self, policy: Mapping[str, Any]) -> None:
        """Returns once the speaker and the microphone are open under the new policy, or have failed."""
        self.write_policy(policy)
        await self.device("Reload")
        await self.until(lambda state: "starting" not in state["audio"].values())

    async def connect(self, agent: str | None = None) -> Peer:
        """A new connection, registered as `agent` if one is given."""
        peer = self._stack.enter_context(await Peer.connect(self.bus))
        if agent:
            await peer.agent("Register", agent, {})
        return peer

    async def device(self, method: str, *arguments: Any) -> Any:
        """Calls `org.maxd.Device1`, as in `device("Wake", "kitchen")`."""
        if not self._device or self._device.closed.is_set():
            self._device = await self.connect()
        return await self._device.device(method, *arguments)

    async def state(self) -> dict[str, Any]:
        return dict(await self.device("GetState"))

    async def until(self, condition: Callable[[dict[str, Any]], object], timeout: float = TIMEOUT) -> dict[str, Any]:
        """Waits for a state that meets `condition`, and returns it."""
        state: dict[str, Any] = {}

        async def holds() -> object:
            nonlocal state
            with contextlib.suppress(DaemonUnavailable):
                if condition(state := await self.state()):
                    return True
            await asyncio.sleep(STATE_PAUSE)
            return False

        try:
            await until(holds, timeout)
        except TimeoutError:
            raise TimeoutError(f"the state was still {state} after {timeout} s") from None
        return state


@contextlib.asynccontextmanager
async def simulate(
    policy: Mapping[str, Any], *, bus_rules: str = OPEN_RULES, env: Mapping[str, str] | None = None
) -> AsyncIterator[Simulation]:
    """Runs a daemon under `policy`, which is the policy file's content as a dict."""
    with tempfile.TemporaryDirectory(prefix="maxd-") as folder, contextlib.ExitStack() as stack:
        simulation = Simulation(Path(folder), stack, bus_rules)
        simulation.env |= env or {}
        simulation.write_policy(policy)
        await simulation.start_bus()
        await simulation.start_daemon()
        yield simulation


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()

"""Starts what a demo needs: bus, daemon, speech service and agents, each a process that ends with the demo."""

import contextlib
import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from maxd import models
from maxd.demo.timeline import Timeline
from maxd.errors import MaxdError
from maxd.policy.load import load_policy
from maxd.routing import model as router_model
from maxd.testing import Simulation, simulate, until

START_SECONDS = 180  # a small board takes long to load the speech models
SPEECH = {"MAXD_STT": "stt.sock", "MAXD_TTS": "tts.sock"}


def fetch_models() -> None:
    """With progress on standard error. Someone who names speech servers of their own needs no speech models."""
    own_speech = all(os.environ.get(name) for name in SPEECH)
    if models.missing():
        models.fetch()
    if router_model.can_run() and router_model.missing():  # without it, the router matches by shared words
        router_model.fetch()
    if not own_speech and subprocess.run([*_module("speech"), "--fetch"]).returncode:
        raise MaxdError("the speech service cannot be set up, for the reason above")


class Stage:
    def __init__(self, simulation: Simulation, policy: Mapping[str, Any]) -> None:
        self.simulation, self._policy = simulation, policy
        self._processes = {"maxd": simulation.daemon}
        self._told: dict[str, int] = {}
        for name, socket in SPEECH.items():
            simulation.env[name] = os.environ.get(name) or f"unix://{simulation.folder / socket}"

    async def start(self, agents: Sequence[str]) -> None:
        """An agent is the module of its name in `maxd_agents`."""
        self._told = dict.fromkeys(agents, 0)
        for name in ("speech", *self._told):
            self._processes[name] = self.simulation.spawn(name, *_module(name))

        async def ready() -> bool:
            self.check()
            presence = (await self.simulation.state())["agents"]
            running = all(presence[name] == "running" for name in self._told)
            return running and "ready" in self.simulation.log("speech").split()

        try:
            await until(ready, START_SECONDS)
        except TimeoutError:
            raise MaxdError(f"the agents and the speech service did not start within {START_SECONDS} s") from None

    async def serve_page(self) -> str:
        """Gives a link to the owner's page, which only this computer can open."""
        line = [sys.executable, "-P", "-m", "maxd", "page", "serve", "--port=0"]
        self._processes["page"] = self.simulation.spawn("page", *line)

        def link() -> str:
            self.check()
            return "".join(re.findall(r"^(http\S+)\n", self.simulation.log("page"), re.MULTILINE))

        return str(await until(link, START_SECONDS))

    async def audio_problem(self) -> str | None:
        state = await self.simulation.until(lambda state: "starting" not in state["audio"].values())
        return next((health for health in state["audio"].values() if health != "ok"), None)

    async def move_to_room(self) -> None:
        await self.simulation.reload(self._policy)
        await self.simulation.until(lambda state: set(state["audio"].values()) == {"ok"})

    async def follow(self, timeline: Timeline) -> None:
        peer = await self.simulation.connect()
        peer.on_signal = lambda name, arguments: timeline.observe(arguments[0]) if name == "StateChanged" else None
        timeline.observe(await peer.device("GetState"))
        await peer.device("Subscribe")

    def check(self) -> None:
        """Raises if a process has ended."""
        for name, process in self._processes.items():
            if process.poll() is not None:
                last = self.simulation.log(name).strip().rpartition("\n")[2].removeprefix("Error: ")
                raise MaxdError(f"{name} stopped with status {process.returncode}: {last}")

    def relay(self, tell: Callable[[str, str], None]) -> None:
        """Passes on what the agents have logged since the last call."""
        for name, told in self._told.items():
            lines = self.simulation.log(name).splitlines()
            for line in lines[told:]:
                tell(name, line.removeprefix(f"{name}: "))
            self._told[name] = len(lines)


@contextlib.asynccontextmanager
async def open_stage(*, card: bool) -> AsyncIterator[Stage]:
    """The daemon runs under `config/demo.yaml`, on the default sound card or else in the simulated room."""
    file = Path(str(files("maxd") / "data" / "config" / "demo.yaml"))
    policy = load_policy(file).policy.model_dump(mode="json", exclude_unset=True)
    audio = {"audio": {**policy.get("audio", {}), "input": "default", "output": "default"}} if card else {}
    async with simulate(policy | audio) as simulation:
        yield Stage(simulation, policy)


def _module(name: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"maxd_agents.{name}"]

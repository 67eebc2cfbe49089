"""The panel's life: follow the daemon, drive each part on its own, start afresh when the policy changes."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from difflib import get_close_matches
from functools import partial
from pathlib import Path

import structlog

from maxd.bus.follower import PATIENCE, StateFollower
from maxd.errors import DaemonUnavailable, InvalidPolicy, MaxdError
from maxd.panel import gpio
from maxd.panel.actions import call_for
from maxd.panel.keys import CODES, Keys
from maxd.panel.lights import lights_of
from maxd.panel.picture import picture_of, rgb
from maxd.panel.presses import Presses
from maxd.panel.trouble import FAILURES, Trouble, explain
from maxd.policy.boards import read_policy
from maxd.policy.document import Document
from maxd.policy.panel import Action
from maxd.policy.schema import Policy

log = structlog.get_logger()


class RunningPanel:
    def __init__(self, policy: Policy, follower: StateFollower) -> None:
        self._policy, self._follower = policy, follower
        self._colours = {id: rgb(agent.colour) for id, agent in policy.agents.items() if agent.colour}
        self._lights = list(lights_of(policy.panel))
        self._tasks, self._one_at_a_time = asyncio.TaskGroup(), asyncio.Lock()

    async def run(self) -> None:
        """Runs until it is cancelled, and leaves the lights off."""
        panel = self._policy.panel
        presses = partial(Presses, hold_time=panel.hold_time, act=self._pressed)
        async with self._tasks:
            for light in self._lights:
                self._start(light.name, light.run)
            for button in panel.buttons:
                self._start(
                    f"button {button.pin}", partial(gpio.watch_button, panel.gpio_chip, button, presses(button))
                )
            if panel.keys:
                self._start("keys", Keys(panel.keys, presses).run)

    def _start(self, part: str, work: Callable[[Trouble], Awaitable[None]]) -> None:
        trouble = Trouble(part)
        self._tasks.create_task(trouble.persist(partial(work, trouble)))

    def paint(self) -> None:
        picture = picture_of(self._follower.state, self._colours)
        for light in self._lights:
            light.show(picture)

    def _pressed(self, action: Action, agent: str | None) -> None:
        self._tasks.create_task(self._act(action, agent))

    async def _act(self, action: Action, agent: str | None) -> None:
        """A press that cannot be served now is dropped: later, it could unmute a room that no one is in."""
        try:
            async with asyncio.timeout(PATIENCE), self._one_at_a_time:
                if not (daemon := self._follower.daemon):
                    raise DaemonUnavailable(self._follower.problem)
                await daemon.device(*call_for(action, agent, await daemon.device("GetState"), self._policy))
        except (MaxdError, TimeoutError) as error:
            log.info("press_refused", action=str(action), reason=str(error) or "maxd does not answer")


def load(path: Path) -> Policy:
    document = Document(path)
    policy = read_policy(document)
    check_keys(document, policy)
    return policy


def check_keys(document: Document, policy: Policy) -> None:
    for index, key in enumerate(policy.panel.keys):  # only the driver knows the names
        if key.key not in CODES:
            nearest = "".join(f"; did you mean {name}?" for name in get_close_matches(key.key, CODES, n=1))
            raise document.error(["panel", "keys", index, "key"], f"there is no key {key.key}{nearest}")


class Service:
    """Runs a `RunningPanel` for the policy that is in force."""

    def __init__(self, path: Path, bus: str) -> None:
        self._path, self._policy = path, load(path)
        self._follower, self._trouble = StateFollower(bus, self._changed), Trouble("daemon")
        self._panel = RunningPanel(self._policy, self._follower)
        self._signals = asyncio.Queue[int]()
        self._policy_loads: int | None = None

    async def run(self) -> None:
        """Runs until SIGTERM or SIGINT, or until the policy has no lights or buttons."""
        for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._signals.put_nowait, number)
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(self._follower.run())
            while (policy := await self._drive()) and not policy.panel.is_empty:
                self._policy, self._panel = policy, RunningPanel(policy, self._follower)
                self._panel.paint()
            following.cancel()

    async def _drive(self) -> Policy | None:
        """Until there is another policy, or a signal to end."""
        log.info("panel_started", policy=str(self._path), board=self._policy.board)
        async with asyncio.TaskGroup() as tasks:
            running = tasks.create_task(self._panel.run())
            policy = await self._next_policy()
            running.cancel()
        return policy

    async def _next_policy(self) -> Policy | None:
        while await self._signals.get() == signal.SIGHUP:
            try:
                if (policy := load(self._path)) != self._policy:
                    return policy
            except InvalidPolicy as error:
                log.error("reload_failed", reason=str(error))
        return None

    def _changed(self) -> None:
        state, problem = self._follower.state, self._follower.problem
        self._trouble.report(problem) if problem else self._trouble.clear()
        self._panel.paint()
        # It passes through None between two daemons, and a new one has read the file too.
        before, self._policy_loads = self._policy_loads, state.get("policy_loads", 0) if state else None
        if state and self._policy_loads != before:
            self._signals.put_nowait(signal.SIGHUP)


def turn_off(policy: Policy) -> None:
    for light in lights_of(policy.panel):
        try:
            light.turn_off()
        except FAILURES as error:
            Trouble(light.name).report(explain(error))

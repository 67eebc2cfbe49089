"""What the page shows, by topic. A topic is fetched only while a browser wants it, and again when it changes."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any

from aiohttp import web

from maxd.bus.follower import PATIENCE, StateFollower
from maxd.bus.interfaces import DEVICE1
from maxd.bus.proxy import Proxy
from maxd.errors import DaemonUnavailable, MaxdError
from maxd.install.system import starts_at_boot
from maxd.page.browsers import Browsers
from maxd.page.feed import Feed
from maxd.page.helper.client import Helper

MOST_RECORDS = 500  # the export has all


class Live:
    def __init__(self, bus: str, browsers: Browsers, helper: Helper, button_pressed: Callable[[], None]) -> None:
        self._bus, self._browsers, self._helper, self._button_pressed = bus, browsers, helper, button_pressed
        self._follower = StateFollower(bus, self._state_changed, revised=self._revised)
        self._daemon: Proxy | None = None
        self._revisions: dict[str, int] = {}
        self._sources: dict[str, Callable[[], Awaitable[Any]]] = {
            "device": lambda: self.call("GetDevice"),
            "timeline": lambda: self.call("GetTimeline"),
            "timers": self._timers,
            "privacy": self._privacy,
            "setup": self._setup,
        }
        self._stale = {topic: asyncio.Event() for topic in self._sources}
        self._fetching = {topic: asyncio.Lock() for topic in self._sources}
        self._meter: asyncio.Task[None] | None = None
        self.topics: dict[str, Any] = {"job": None}
        self.feeds: set[Feed] = set()
        self.is_settled = asyncio.Event()
        """Set once the daemon has answered, or is known to be away."""
        browsers.on_change = self._browsers_changed
        self._browsers_changed()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for topic in self._sources:
                tasks.create_task(self._keep_fresh(topic))
            await self._follower.run()

    async def call(self, method: str, *arguments: Any) -> Any:
        """A method of the device."""
        if not (daemon := self._follower.daemon):
            raise DaemonUnavailable(self._follower.problem)
        async with asyncio.timeout(3 * PATIENCE):
            return await daemon.device(method, *arguments)

    async def device(self) -> dict[str, Any] | None:
        """Strangers cause this, so it asks the daemon only once after each change."""
        await self.is_settled.wait()
        async with self._fetching["device"]:
            with contextlib.suppress(MaxdError, TimeoutError):
                if "device" not in self.topics:
                    self.publish("device", await self._sources["device"]())
        return self.topics.get("device")

    async def feed(self, browser: str, socket: web.WebSocketResponse) -> None:
        """Returns when the browser goes, or is removed."""
        self.feeds.add(feed := Feed(browser, socket, self.topics))
        self._browsers_changed()
        try:
            await feed.run(self._wishes_changed)
        finally:
            self.feeds.remove(feed)
            self._follow_meter()

    def publish(self, topic: str, value: Any) -> None:
        if topic not in self.topics or self.topics[topic] != value:
            self.topics[topic] = value
            for feed in self.feeds:
                feed.tell(topic)

    def refresh(self, *topics: str) -> None:
        for topic in self._stale.keys() & topics:
            self._stale[topic].set()

    async def fetch(self, topic: str) -> None:
        async with self._fetching[topic]:
            self._stale[topic].clear()
            if self._is_wanted(topic):
                with contextlib.suppress(MaxdError, TimeoutError):  # the state says so, and its return refreshes all
                    self.publish(topic, await self._sources[topic]())
            else:
                self.topics.pop(topic, None)

    def _is_wanted(self, topic: str) -> bool:
        return any(topic in feed.wanted for feed in self.feeds)

    def _wishes_changed(self, new: set[str]) -> None:
        self.refresh(*new)
        self._follow_meter()

    async def _keep_fresh(self, topic: str) -> None:
        while await self._stale[topic].wait():
            await self.fetch(topic)

    def _state_changed(self) -> None:
        state, before = self._follower.state, self.topics.get("state") or {}
        state = state and state | {"agents": {id: _presence(id, it) for id, it in state["agents"].items()}}
        self.publish("state", state)
        self.is_settled.set()
        if state and (daemon := self._follower.daemon) and daemon is not self._daemon:
            self._daemon, self._revisions = daemon, {}
            daemon.tell(DEVICE1, "SubscribeRevisions")
        if state and state["agents"] != before.get("agents"):  # with their manifests
            self.refresh("device")
        is_reloaded = not state or not before or state.get("policy_loads") != before.get("policy_loads")
        if is_reloaded and "stage" not in (self.topics["job"] or {}):  # a job fetches it when it ends
            self.refresh("setup")

    def _revised(self, revisions: dict[str, int]) -> None:
        before, self._revisions = self._revisions, revisions
        self.refresh(*(part for part in revisions if revisions[part] != before.get(part)))
        if before and revisions["pair_presses"] != before["pair_presses"]:
            self._button_pressed()

    def _browsers_changed(self) -> None:
        listed = [browser.model_dump(include={"id", "name", "paired", "seen"}) for browser in self._browsers.all]
        for feed in self.feeds:
            if all(browser["id"] != feed.browser for browser in listed):
                feed.end()
        self.publish("browsers", listed)

    async def _timers(self) -> list[dict[str, Any]]:
        """A label is something that was said, so it is sent only when the owner asks for it."""
        timers: list[dict[str, Any]] = await self.call("GetTimers")
        for timer in timers:
            timer["has_label"] = bool(timer.pop("label", ""))
            if "due" in timer:  # the phone may be in another time zone
                timer["local_time"] = datetime.fromtimestamp(round(timer["due"])).isoformat()
        return timers

    async def _privacy(self) -> dict[str, Any]:
        privacy: dict[str, Any] = await self.call("GetPrivacy")
        record = sorted(privacy["record"], key=lambda use: -use["time"])
        return privacy | {"record": record[:MOST_RECORDS], "uses": len(record), "flows": await self.call("GetFlows")}

    async def _setup(self) -> dict[str, Any] | None:
        if not self._helper.exists:
            return None
        try:
            return await self._helper.ask({"request": "describe"})
        except MaxdError as error:
            return {"problem": str(error)}

    def _follow_meter(self) -> None:
        if self._is_wanted("meter"):
            self._meter = self._meter or asyncio.create_task(self._watch())
        elif self._meter:
            self._meter.cancel()
            self._meter = None
            self.topics.pop("meter", None)

    async def _watch(self) -> None:
        """On a connection of its own, since the daemon measures until that closes."""
        with contextlib.suppress(MaxdError):  # the policy has no audio
            while True:
                with contextlib.suppress(DaemonUnavailable), await Proxy.connect(self._bus, wait=True) as daemon:
                    daemon.on_signal = lambda _, arguments: self.publish("meter", arguments[0])
                    await daemon.device("Watch")
                    await daemon.closed.wait()


def _presence(id: str, presence: str) -> str:
    """The bus could start any installed agent, also one that should be running and keeps failing."""
    return "absent" if presence == "startable" and starts_at_boot(id) else presence

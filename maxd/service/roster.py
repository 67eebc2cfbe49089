"""Who is connected, who is which agent, and telling each what concerns it and nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from dbus_fast import Variant

from maxd.audio.messages import Meter
from maxd.bus.interfaces import variants
from maxd.core.core import Core
from maxd.core.directory import Member
from maxd.errors import AlreadyRegistered, NotAuthorized
from maxd.focus.claims import Claim, Dialog
from maxd.focus.events import ControlInvoked, DialogStarted, Ended, Event, FloorReturned, FocusChanged
from maxd.focus.terms import DEVICE, Permission, Reason
from maxd.policy.users import has_device_rights
from maxd.service import arguments
from maxd.service.client import Client
from maxd.service.state import describe


class Roster:
    """Whatever changes something is called within a step of the core."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self.clients: dict[str, Client] = {}
        self.agents: dict[str, Client] = {}
        self.subscribers: dict[Client, object] = {}
        """Each with the state that it saw last."""
        self.settings_watchers: dict[Client, object] = {}
        self._watchers: set[Client] = set()
        self._expelled: list[tuple[Client, str]] = []
        self._owners: dict[Claim, Client] = {}
        self._missed_deadlines: Counter[str] = Counter()

    # Identity

    def has_device_rights(self, client: Client) -> bool:
        return client.uid is not None and has_device_rights(client.uid, self._core.policy.device.group)

    def may_be(self, client: Client, agent: str) -> bool:
        return self.has_device_rights(client) if agent == DEVICE else self._core.uids.get(agent, -1) == client.uid

    def may_watch_settings(self, agent: str) -> bool:
        return any(self._core.board.allows(agent, p) for p in (Permission.VOLUME, Permission.MUTE, Permission.UNMUTE))

    def check_register(self, client: Client, agent: str) -> None:
        if not self.may_be(client, agent):  # an unknown agent looks the same, so that nobody can list the others
            raise NotAuthorized(f"the policy has no agent {arguments.quoted(agent)} that runs as uid {client.uid}")
        if client.agent:
            raise AlreadyRegistered(f"this connection is {client.agent} already")
        if agent in self.agents:
            raise AlreadyRegistered(f"{agent} is running already, on another connection")

    def register(self, client: Client, agent: str, member: Member) -> None:
        client.agent = agent
        if agent != DEVICE:
            self.agents[agent], self._core.directory.members[agent] = client, member
        self._core.machine.arrive(agent)
        self._core.journal.note("registered", agent=agent, uid=client.uid)

    def deregister(self, client: Client, reason: Reason, why: str) -> None:
        agent, machine = client.agent, self._core.machine
        if agent is None:
            return
        client.agent = None
        self.agents.pop(agent, None)
        self.settings_watchers.pop(client, None)
        machine.end_all((claim for claim in machine.board.all_claims if claim.id in client.claims), reason)
        if not any(other.agent == agent for other in self.clients.values()):
            machine.leave(agent, reason)
            self._core.directory.remove(agent)
            self._core.items.clear(agent)
        self._core.journal.note("deregistered", agent=agent, reason=why)

    def expel(self, client: Client, reason: Reason, why: str) -> None:
        self.deregister(client, reason, why)
        self._expelled.append((client, why))

    def terminate(self, agent: str) -> None:
        client = self.agents[agent]
        client.signal("Terminated")
        self.expel(client, Reason.DEREGISTERED, "it was terminated")

    def remove(self, client: Client, why: str) -> None:
        self.deregister(client, Reason.DEREGISTERED, why)
        self._unsubscribe(client)
        del self.clients[client.name]

    def review(self) -> None:
        """Takes from each client what a new policy no longer gives it."""
        for client in self.clients.values():
            if client.agent and not self.may_be(client, client.agent):
                self.expel(client, Reason.POLICY, "the policy no longer has this agent under this user")
            if client.agent and not self.may_watch_settings(client.agent):
                self.settings_watchers.pop(client, None)
            if (client in self.subscribers or client in self._watchers) and not self.has_device_rights(client):
                self._unsubscribe(client)
                self._expelled.append((client, "the policy no longer gives this user device rights"))

    def own(self, client: Client, claim: Claim) -> None:
        client.claims[claim.id], self._owners[claim] = claim, client

    # Telling

    def publish(self, events: Sequence[Event]) -> None:
        for event in events:
            if isinstance(event, DialogStarted) and event.claim.agent in self.agents:
                self.own(self.agents[event.claim.agent], event.claim)
            if owner := self._owners.get(event.claim):
                self._tell(owner, event)
        while self._expelled:  # after the ends of its claims
            client, why = self._expelled.pop()
            client.signal("Deregistered", why)
        if self.subscribers:
            _update(self.subscribers, "StateChanged", self.state())
        if self.settings_watchers:
            board = self._core.board
            _update(self.settings_watchers, "SettingsChanged", variants({"volume": board.volume, "muted": board.muted}))

    def _tell(self, owner: Client, event: Event) -> None:
        match event:
            case DialogStarted(dialog, cause):
                owner.signal("DialogStarted", dialog.id, cause)
            case FocusChanged(activity, standing):
                owner.signal("FocusChanged", activity.id, *standing)
            case ControlInvoked(claim, control, value):
                owner.signal("ControlInvoked", claim.id, control, {"value": value})
            case FloorReturned(dialog, outcome):
                owner.signal("FloorReturned", dialog.id, outcome)
            case Ended(claim, reason, detail):
                del owner.claims[claim.id], self._owners[claim]
                if owner.name in self.clients:
                    owner.signal("Ended", claim.id, reason)
                    if reason is Reason.DEADLINE and isinstance(claim, Dialog) and detail != "wait":
                        self._missed_deadlines[claim.agent] += 1
                        owner.unresponsive = True
                        owner.ping()

    def state(self) -> dict[str, Variant]:
        presence = dict.fromkeys(self._core.policy.agents, "absent")
        for id in self._core.board.startable & presence.keys():
            presence[id] = "startable"
        for id, client in self.agents.items():
            presence[id] = "unresponsive" if client.unresponsive else "running"
        return describe(self._core, presence, self._missed_deadlines)

    def watch(self, client: Client) -> None:
        self._watchers.add(client)
        self._core.meter = self._meter

    def _unsubscribe(self, client: Client) -> None:
        self.subscribers.pop(client, None)
        self._watchers.discard(client)
        if not self._watchers:
            self._core.meter = None

    def _meter(self, meter: Meter) -> None:
        signatures = {"levels": "ad", "scores": "a{sd}", "thresholds": "a{sd}", "echo_reduction": "d"}
        body: dict[str, Any] = {key: Variant(signatures[key], value, False) for key, value in asdict(meter).items()}
        for client in self._watchers:
            if not client.behind:
                client.signal("Heard", body)


def _update(watchers: dict[Client, object], signal: str, latest: dict[str, Variant]) -> None:
    for client, seen in watchers.items():
        if latest != seen and not client.behind:  # one that catches up gets the latest then
            watchers[client] = latest
            client.signal_as_is(signal, [latest])

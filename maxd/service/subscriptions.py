"""The clients that follow the device's state, its revisions, its volume and mute, or the microphone's meter."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from dbus_fast import Variant

from maxd.audio.messages import Meter
from maxd.core.audio import Audio
from maxd.errors import NotAuthorized
from maxd.focus.events import Event
from maxd.focus.state import FocusState
from maxd.focus.terms import Permission, Reason
from maxd.service.client import Client
from maxd.service.clients import Clients

METER_TYPES = {"levels": "ad", "scores": "a{sd}", "thresholds": "a{sd}", "echo_reduction": "d"}
SETTINGS_PERMISSIONS = (Permission.VOLUME, Permission.MUTE, Permission.UNMUTE)


class Subscriptions:
    def __init__(
        self,
        state: FocusState,
        audio: Audio,
        clients: Clients,
        describe: Callable[[], dict[str, Any]],
        revisions: Callable[[], dict[str, int]],
    ) -> None:
        self._state, self._audio, self._clients = state, audio, clients
        self._describe, self._revisions = describe, revisions
        self._of_state: dict[Client, object] = {}
        """Each with what it saw last."""
        self._of_settings: dict[Client, object] = {}
        self._of_revisions: dict[Client, object] = {}
        self._of_meter: set[Client] = set()

    def follow_state(self, client: Client) -> None:
        self._of_state[client] = self._describe()

    def follow_revisions(self, client: Client) -> None:
        self._of_revisions[client] = None

    def follow_settings(self, client: Client) -> None:
        if not self._may_follow_settings(client.actor):
            raise NotAuthorized(f"the policy allows {client.actor} none of volume, mute and unmute")
        self._of_settings[client] = None

    def follow_meter(self, client: Client) -> None:
        self._audio.add_meter_reader(self._tell_meter)
        self._of_meter.add(client)

    def remove(self, client: Client) -> None:
        self._of_state.pop(client, None)
        self._of_revisions.pop(client, None)
        self._of_meter.discard(client)
        if not self._of_meter:
            self._audio.remove_meter_reader(self._tell_meter)

    def review(self) -> None:
        """Drops whoever a new policy no longer gives device rights."""
        for client in {*self._of_state, *self._of_revisions, *self._of_meter}:
            if not self._clients.has_device_rights(client):
                self.remove(client)
                self._clients.expel(client, Reason.POLICY, "the policy no longer gives this user device rights")

    def publish(self, _: Sequence[Event]) -> None:
        self._of_settings = {c: seen for c, seen in self._of_settings.items() if self._may_follow_settings(c.agent)}
        _update(self._of_settings, "SettingsChanged", {"volume": self._state.volume, "muted": self._state.muted})
        if self._of_state:
            _update(self._of_state, "StateChanged", self._describe())
        if self._of_revisions:
            _update(self._of_revisions, "Revised", self._revisions())

    def _may_follow_settings(self, agent: str | None) -> bool:
        return agent is not None and any(self._state.allows(agent, each) for each in SETTINGS_PERMISSIONS)

    def _tell_meter(self, meter: Meter) -> None:
        body = {key: Variant(METER_TYPES[key], value) for key, value in asdict(meter).items()}
        for client in self._of_meter:
            if not client.behind:
                client.signal("Heard", body)


def _update(subscribers: dict[Client, object], signal: str, latest: Mapping[str, Any]) -> None:
    for client, seen in subscribers.items():
        if latest != seen and not client.behind:  # one that catches up gets the latest then
            subscribers[client] = latest
            client.signal(signal, latest)

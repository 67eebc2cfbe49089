"""`org.maxd.Device1`. `docs/dbus-device.md` is its manual."""

from typing import Any

from dbus_fast import Variant

from maxd.bus.interfaces import records
from maxd.errors import InvalidArgument, NotAuthorized
from maxd.focus.terms import Control
from maxd.policy.sharing import Layer
from maxd.service import arguments
from maxd.service.client import Client
from maxd.service.handler import Handler


class Device1(Handler):
    def authorize(self, client: Client) -> None:
        if not self._roster.has_device_rights(client):
            group = self._core.policy.device.group
            raise NotAuthorized(f"uid {client.uid} may not operate the device: use sudo, or join the group {group}")

    def get_state(self, _: Client) -> dict[str, Variant]:
        return self._roster.state()

    def subscribe(self, client: Client) -> None:
        self._roster.subscribers[client] = self._roster.state()

    def watch(self, client: Client) -> None:
        self._core.need_audio()
        self._roster.watch(client)

    def wake(self, _: Client, agent: str) -> int:
        return self._core.wake(agent, {"kind": "button"}).id

    def invoke_control(self, _: Client, control: str, options: dict[str, Variant]) -> bool:
        value = arguments.options(options, value="d").get("value")
        return self._machine.invoke(arguments.term(Control, control), value)

    def stop(self, _: Client) -> None:
        self._machine.stop()

    def stop_alerts(self, _: Client) -> None:
        self._machine.stop_alerts()

    def enter_setup(self, _: Client, actor: str) -> None:
        self._machine.enter_setup(actor)

    def exit_setup(self, _: Client) -> None:
        self._machine.exit_setup()

    def set_muted(self, _: Client, muted: bool) -> None:
        self._machine.set_muted(muted)

    def set_volume(self, _: Client, volume: float) -> None:
        self._machine.set_volume(volume)

    def reload(self, _: Client | None = None) -> None:
        self._core.reload()
        self._roster.review()

    def terminate_agent(self, _: Client, agent: str) -> None:
        if agent not in self._roster.agents:
            raise InvalidArgument(f"no agent {arguments.quoted(agent)} is running")
        self._roster.terminate(agent)

    def confirm(self, _: Client, granted: bool) -> None:
        self._machine.answer_consent(granted, claim=None)

    def get_privacy(self, _: Client) -> dict[str, Any]:
        stored = self._core.privacy.export().model_dump(mode="json")
        items = [
            {"owner": item.owner, "name": item.name, "shared_with": list(item.grants)}
            for item in self._core.items.all()
        ]
        lines = len(self._core.history.lines())
        return {
            "answers": records(stored["answers"]),
            "record": records(stored["record"]),
            "items": records(items),
            "history_lines": lines,
        }

    def revoke(self, _: Client, giver: str, receiver: str, layers: list[str]) -> None:
        self._core.privacy.revoke(
            self._agent(giver), self._agent(receiver), arguments.terms(Layer, layers) or list(Layer)
        )

    def reset_consent(self, _: Client, giver: str, receiver: str) -> None:
        self._core.privacy.reset(giver, receiver)
        self._core.items.forget_consent()

    def erase(self, _: Client) -> None:
        self._core.privacy.erase()
        self._core.items.clear()
        self._core.history.clear()

"""`org.maxd.Device1`. `docs/dbus-device.md` is its manual."""

from dbus_fast import Variant

from maxd.bus import arguments
from maxd.bus.client import Client
from maxd.bus.roster import Roster
from maxd.control.core import Core
from maxd.errors import NotAuthorized
from maxd.focus.terms import Control


class Device1:
    def __init__(self, core: Core, roster: Roster) -> None:
        self._core, self._machine, self._roster = core, core.machine, roster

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

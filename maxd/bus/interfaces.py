"""Every method and signal that the daemon has. Dispatch, introspection and the client all read this."""

from dataclasses import dataclass
from typing import Any

from dbus_fast import Variant

NAME, PATH = "org.maxd.Manager1", "/org/maxd/Manager1"
AGENT1, DEVICE1 = "org.maxd.Agent1", "org.maxd.Device1"
ERROR_PREFIX = "org.maxd.Error."

METHODS = {
    AGENT1: [
        "Register(s agent, a{sv} options)",
        "Ready()",
        "Deregister()",
        "RequestDialog(s priority, a{sv} options) u id",
        "Listen(u id) as controls",
        "Think(u id)",
        "Speak(u id)",
        "InvokeControl(u id, s control, a{sv} options) b ran",
        "RequestActivity(s type, s mixability, a{sv} options) u id, s focus, s mixing",
        "End(u id)",
        "SetControls(u id, as controls)",
        "SetExperience(u id, s name)",
        "AddStaticExperience(s name, u priority)",
        "RemoveStaticExperience(s name)",
        "ClearStaticExperiences()",
        "OpenMicrophone(u id) h stream",
        "OpenSpeaker(u id, u rate, u channels) h stream",
        "SetHeld(u id, b held)",
        "OpenStandingMicrophone() h stream",
        "ReportWake(s word) u id",
    ],
    DEVICE1: [
        "GetState() a{sv} state",
        "Subscribe()",
        "Watch()",
        "Wake(s agent) u id",
        "InvokeControl(s control, a{sv} options) b ran",
        "Stop()",
        "StopAlerts()",
        "EnterSetup(s actor)",
        "ExitSetup()",
        "SetMuted(b muted)",
        "SetVolume(d volume)",
        "Reload()",
    ],
}
SIGNALS = {
    AGENT1: [
        "DialogStarted(u id, a{sv} cause)",
        "FocusChanged(u id, s focus, s mixing)",
        "ControlInvoked(u id, s control, a{sv} details)",
        "Ended(u id, s reason)",
        "Deregistered(s reason)",
    ],
    DEVICE1: [
        "StateChanged(a{sv} state)",
        "Heard(a{sv} meter)",
    ],
}


@dataclass(frozen=True)
class Member:
    interface: str
    name: str
    arguments: dict[str, str]
    """Each argument's type, by name."""
    results: dict[str, str]
    signature: str
    result_signature: str

    @classmethod
    def parse(cls, interface: str, text: str) -> "Member":
        name, _, rest = text.partition("(")
        arguments, results = (
            {item.split()[1]: item.split()[0] for item in part.split(",") if item} for part in rest.split(")")
        )
        return cls(interface, name, arguments, results, "".join(arguments.values()), "".join(results.values()))


def _index(table: dict[str, list[str]]) -> dict[tuple[str, str], Member]:
    members = (Member.parse(interface, text) for interface, texts in table.items() for text in texts)
    return {(member.interface, member.name): member for member in members}


methods, signals = _index(METHODS), _index(SIGNALS)

SCALARS = {bool: "b", int: "u", float: "d", bytes: "ay"}


def variants(values: dict[str, Any]) -> dict[str, Variant]:
    """An `a{sv}` from plain values, less those that are None. A list of anything but strings needs a Variant."""
    return {key: _variant(value) for key, value in values.items() if value is not None}


def _variant(value: Any) -> Variant:
    if isinstance(value, str):
        return Variant("s", str(value), False)
    if isinstance(value, Variant):
        return value
    if isinstance(value, dict):
        return Variant("a{sv}", variants(value), False)
    if isinstance(value, list):
        return Variant("as", list(map(str, value)), False)
    return Variant(SCALARS[type(value)], value)

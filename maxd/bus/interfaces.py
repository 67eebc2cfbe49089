"""Every method and signal that the daemon has. Dispatch, introspection and the client all read this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dbus_fast import Variant

NAME, PATH = "org.maxd.Manager1", "/org/maxd/Manager1"
AGENT1, DEVICE1 = "org.maxd.Agent1", "org.maxd.Device1"
FLOOR1, ROUTER1, CONTEXT1 = "org.maxd.Floor1", "org.maxd.Router1", "org.maxd.Context1"
ERROR_PREFIX = "org.maxd.Error."

METHODS = {
    AGENT1: [
        "Register(s agent, a{sv} options)",
        "Ready()",
        "Deregister()",
        "GetGrants() a{sv} grants",
        "GetWakeWords() a{sv} offer",
        "ChooseWakeWords(a{sv} choice)",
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
        "OpenAlertSound() h file",
        "SetHeld(u id, b held)",
        "OpenStandingMicrophone() h stream",
        "ReportWake(s word) u id",
        "WatchSettings()",
        "RequestVolume(d volume)",
        "RequestMuted(b muted)",
        "SetTimers(aa{sv} timers)",
    ],
    FLOOR1: [
        "Transfer(u id, s agent)",
        "Delegate(u id, a{sv} request)",
        "GetRequestAudio(u id) ay audio",
        "Decline(u id)",
        "GiveBack(u id, a{sv} options)",
        "TakeBack(u id)",
        "SetResumable(u id, as after)",
        "Dismiss(u id)",
        "Consult(u id, s agent, a{sv} request) a{sv} outcome",
        "Answer(u question, a{sv} answer)",
        "Consent(u id, b granted)",
        "PostEvent(u level, a{sv} options) u id",
        "Terminate(s agent)",
    ],
    ROUTER1: [
        "SetManifest(s manifest)",
        "ListAgents() aa{sv} agents",
        "Select(s text, a{sv} options) aa{sv} agents",
        "GetLanguage() s language",
        "Understand(s text, a{sv} options) a{sv} meaning",
    ],
    CONTEXT1: [
        "PutItem(s name, s value, a{sv} options) u version",
        "DeleteItem(s name)",
        "ShareItem(s name, s agent, s purpose, a{sv} options)",
        "ReadItem(s name, s purpose) a{sv} item",
        "WriteItem(s name, s purpose, s value, u version) u version",
        "AddHistory(u id, s role, s text, a{sv} options)",
        "GetHistory(s purpose) aa{sv} lines",
        "GetShared(u id) aa{sv} record",
        "StopSharing(u id, s receiver)",
        "EraseShared(u id)",
    ],
    DEVICE1: [
        "GetState() a{sv} state",
        "GetMetrics() s text",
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
        "TerminateAgent(s agent)",
        "Confirm(b granted)",
        "GetPrivacy() a{sv} privacy",
        "Revoke(s giver, s receiver, as layers)",
        "Allow(s receiver) aa{sv} held_back",
        "ResetConsent(s giver, s receiver)",
        "Erase()",
        "SubscribeRevisions()",
        "GetDevice() a{sv} device",
        "GetFlows() aa{sv} flows",
        "GetTimeline() aa{sv} happenings",
        "GetTimers() aa{sv} timers",
        "CancelTimer(s agent, u id)",
        "AnswerQuestion(u dialog, b granted)",
        "ForgetAnswers(s giver, s receiver, b granted)",
        "PressPair()",
    ],
}
SIGNALS = {
    AGENT1: [
        "DialogStarted(u id, a{sv} cause)",
        "FocusChanged(u id, s focus, s mixing)",
        "ControlInvoked(u id, s control, a{sv} details)",
        "Ended(u id, s reason)",
        "Deregistered(s reason)",
        "SettingsChanged(a{sv} settings)",
        "TimerCancelled(u timer)",
    ],
    FLOOR1: [
        "FloorReturned(u id, a{sv} outcome)",
        "Suspended(u id)",
        "Resumed(u id)",
        "Asked(u question, s kind, a{sv} details)",
        "Terminated()",
    ],
    CONTEXT1: [
        "Used(s name, s agent, s purpose, s action)",
        "Forget()",
    ],
    DEVICE1: [
        "StateChanged(a{sv} state)",
        "Heard(a{sv} meter)",
        "Revised(a{sv} revisions)",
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
    def parse(cls, interface: str, text: str) -> Member:
        name, _, rest = text.partition("(")
        arguments, results = (
            {item.split()[1]: item.split()[0] for item in part.split(",") if item} for part in rest.split(")")
        )
        return cls(interface, name, arguments, results, "".join(arguments.values()), "".join(results.values()))


def _index(table: dict[str, list[str]]) -> dict[tuple[str, str], Member]:
    members = (Member.parse(interface, text) for interface, texts in table.items() for text in texts)
    return {(member.interface, member.name): member for member in members}


def agent_bus_name(agent: str) -> str:
    """The name by which the bus can start that agent."""
    return f"org.maxd.Agent.{agent.replace('-', '_')}"


methods, signals = _index(METHODS), _index(SIGNALS)
signals_by_name = {signal.name: signal for signal in signals.values()}
agent_interfaces = {name: interface for interface, name in methods if interface != DEVICE1}
"""Agents' methods have distinct names, whichever interface they are on."""

SCALARS = {bool: "b", int: "u", float: "d", bytes: "ay"}


def to_wire(types: dict[str, str], values: Sequence[Any]) -> list[Any]:
    """A message's body from plain values."""
    return [
        _WRAPPERS[type](value) if type in _WRAPPERS else value
        for type, value in zip(types.values(), values, strict=True)
    ]


def variants(values: Mapping[str, Any]) -> dict[str, Variant]:
    """An `a{sv}`, less the values that are None. A list holds strings or dicts; any other needs a Variant."""
    return {key: _variant(value) for key, value in values.items() if value is not None}


def records(values: Iterable[Mapping[str, Any]]) -> Variant:
    return Variant("aa{sv}", list(map(variants, values)), False)


def _variant(value: Any) -> Variant:
    if isinstance(value, str):
        return Variant("s", str(value), False)
    if isinstance(value, Variant):
        return value
    if isinstance(value, dict):
        return Variant("a{sv}", variants(value), False)
    if isinstance(value, list):
        return records(value) if value and isinstance(value[0], dict) else Variant("as", list(map(str, value)), False)
    return Variant(SCALARS[type(value)], value)


_WRAPPERS: dict[str, Callable[[Any], Any]] = {
    "s": str,
    "as": lambda values: list(map(str, values)),
    "a{sv}": variants,
    "aa{sv}": lambda values: list(map(variants, values)),
}

"""The device's state as `GetState` and `StateChanged` give it.

With a subscriber this is built at every step, before the caller has its reply, so the usual keys are wrapped by hand.
"""

from functools import lru_cache

from dbus_fast import Variant

from maxd.bus.interfaces import variants
from maxd.core.core import Core
from maxd.focus.claims import Activity, Dialog

State = dict[str, Variant]


def describe(core: Core, presence: dict[str, str], missed_deadlines: dict[str, int]) -> State:
    board, speaker, microphone = core.board, core.speaker, core.microphone
    experiences = [{"agent": _word(agent), "name": _word(name)} for agent, name in board.experiences()]
    state = {
        "activities": Variant("aa{sv}", list(map(_activity, board.activities)), False),
        "controls": Variant("as", list(map(str, board.holders())), False),
        "experiences": Variant("aa{sv}", experiences, False),
        "muted": Variant("b", board.muted, False),
        "volume": Variant("d", float(board.volume), False),
        "agents": Variant("a{ss}", presence, False),
        "audio": Variant("a{ss}", {speaker.name: speaker.status, microphone.name: microphone.status}, False),
    }
    # The rest are left out while there is nothing to say.
    if board.chain:
        *hosts, dialog = board.chain.dialogs
        state["dialog"] = _dialog(dialog)
        if hosts:
            state["suspended"] = Variant("as", [host.agent for host in hosts])
        if dialog.asks_consent:
            state["consent"] = Variant(
                "a{sv}", variants({**(dialog.cause or {}), "awaits_answer": dialog.awaits_answer})
            )
    if board.setup:
        state["setup"] = _word(board.setup.actor)
    if engines := board.rules.own_wake_engines:
        state["own_wake_engines"] = Variant("as", engines)
    if missed_deadlines:
        state["missed_deadlines"] = Variant("a{su}", dict(missed_deadlines))
    if speaker.health.glitches or microphone.health.glitches:
        glitches = {part.name: part.health.glitches for part in (speaker, microphone) if part.health.glitches}
        state["glitches"] = Variant("a{su}", glitches)
    if problem := core.settings.problem or core.privacy.file.problem:
        state["settings_problem"] = _word(problem)
    if (router := core.router.status) != "off":
        state["router"] = _word(router)
    if core.reloads:
        state["policy_loads"] = Variant("u", core.reloads)
    return state


def _dialog(dialog: Dialog) -> Variant:
    fields = {"id": Variant("u", dialog.id, False), "agent": _word(dialog.agent), "state": _word(dialog.state)}
    return Variant("a{sv}", fields, False)


def _activity(activity: Activity) -> State:
    fields = {
        "id": Variant("u", activity.id, False),
        "agent": _word(activity.agent),
        "type": _word(activity.type),
        "focus": _word(activity.standing.focus),
        "mixing": _word(activity.standing.mixing),
    }
    return fields | {"held": Variant("b", True)} if activity.held else fields


@lru_cache
def _word(text: str) -> Variant:
    return Variant("s", str(text))

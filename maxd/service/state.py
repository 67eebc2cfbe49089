"""The device's state as `GetState` and `StateChanged` give it."""

from typing import Any

from dbus_fast import Variant

from maxd.bus.interfaces import records, variants
from maxd.control.core import Core
from maxd.focus.claims import Activity
from maxd.focus.terms import Permission


def describe(core: Core, presence: dict[str, str], missed_deadlines: dict[str, int]) -> dict[str, Variant]:
    board, turn = core.board, core.board.turn
    audio = {part.name: part.status for part in (core.speaker, core.microphone)}
    glitches = {part.name: part.health.glitches for part in (core.speaker, core.microphone) if part.health.glitches}
    return variants(
        {
            "dialog": turn and {"id": turn.id, "agent": turn.agent, "state": turn.state},
            "suspended": [host.agent for host in board.dialog.turns[:-1]] or None if board.dialog else None,
            "consent": {**(turn.cause or {}), "awaits_answer": turn.awaits_answer}
            if turn and turn.asks_consent
            else None,
            "activities": records([_activity(activity) for activity in board.activities]),
            "controls": list(board.holders()),
            "experiences": records([experience._asdict() for experience in board.experiences()]),
            "muted": board.muted,
            "volume": float(board.volume),
            "agents": Variant("a{ss}", presence, False),
            "audio": Variant("a{ss}", audio, False),
            # The rest are left out while there is nothing to say.
            "setup": board.setup and board.setup.actor,
            "own_wake_engines": [id for id in presence if board.allows(id, Permission.OWN_WAKE_ENGINE)] or None,
            "missed_deadlines": Variant("a{su}", missed_deadlines, False) if missed_deadlines else None,
            "glitches": Variant("a{su}", glitches, False) if glitches else None,
            "settings_problem": core.settings.problem or core.privacy.file.problem or None,
            "router": core.router.status if core.router.status != "off" else None,
        }
    )


def _activity(activity: Activity) -> dict[str, Any]:
    focus, mixing = activity.standing
    held = activity.held or None
    return {
        "id": activity.id,
        "agent": activity.agent,
        "type": activity.type,
        "focus": focus,
        "mixing": mixing,
        "held": held,
    }

"""Announcements are notifications of the device's that take turns, with each other and with agents' events.

They rank below the other notifications, oldest first, so the usual mixing pauses all but one. They neither replace
nor are replaced, and a dialog pauses them where it would duck another activity. While a secret one
lives, the microphone is as good as muted.
"""

from maxd.errors import Denied, InvalidArgument, NotAuthorized
from maxd.focus.claims import Activity, Dialog
from maxd.focus.state import FocusState
from maxd.focus.terms import DEVICE, PRIORITY_LEVELS, ActivityType, Priority

RANK = {type: rank for rank, type in enumerate(ActivityType)}


def check_allowed(state: FocusState, agent: str, type: ActivityType, is_secret: bool) -> None:
    if agent != DEVICE:
        raise NotAuthorized("only the device makes announcements: an agent posts an event")
    if type is not ActivityType.NOTIFICATIONS:
        raise InvalidArgument("an announcement is of the type notifications")
    if is_secret and (state.dialog or any(each.type is not ActivityType.CONTENT for each in state.activities)):
        raise Denied("the speaker is in use")  # it would wait for its turn, and meanwhile nobody would be heard


def come_before(state: FocusState, event: Dialog) -> bool:
    """Whether `event` has to wait for an older announcement. An urgent one does not."""
    ordinary = event.level <= PRIORITY_LEVELS[Priority.NORMAL]
    return ordinary and any(a.is_announcement and a.id < event.id and not state.dormant(a) for a in state.activities)


def with_newcomer(activities: list[Activity], newcomer: Activity) -> list[Activity]:
    """Puts it before the others of its type, or after them if it is an announcement."""
    ranked = [*activities, newcomer] if newcomer.is_announcement else [newcomer, *activities]
    return sorted(ranked, key=lambda activity: RANK[activity.type])

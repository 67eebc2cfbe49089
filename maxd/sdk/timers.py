"""Shows the owner the timers and alarms that an agent keeps."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from maxd.bus.interfaces import AGENT1
from maxd.sdk.session import Session

MAX_TIMERS, MAX_LABEL = 48, 128


@dataclass(frozen=True)
class ListedTimer:
    """It has either `due`, in seconds since 1970, or the seconds that it was `paused_with`."""

    id: int
    kind: str = "timer"
    """Or `alarm`, `reminder` or `sleep`."""
    due: float | None = None
    paused_with: float | None = None
    weekdays: Collection[int] = ()
    """The days on which it repeats. Monday is 0."""
    label: str = ""

    def __post_init__(self) -> None:
        if (self.due is None) == (self.paused_with is None):
            raise ValueError("a timer has either due or paused_with")


class TimerList:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._listed: list[dict[str, Any]] = []
        session.restorers.append(self._restore)

    def set(self, timers: Sequence[ListedTimer]) -> None:
        """Replaces the list, without waiting. Put the soonest first, since only the first 48 are shown."""
        if (listed := [_to_wire(timer) for timer in timers[:MAX_TIMERS]]) != self._listed:
            self._listed = listed
            self._send()

    def on_cancel[Handler: Callable[[int], object]](self, handler: Handler) -> Handler:
        """The owner has cancelled the timer with this id. The handler is a plain function, and sets the list anew."""
        self._session.signal_handlers["TimerCancelled"] = handler
        return handler

    async def _restore(self) -> None:
        if self._listed:
            self._send()

    def _send(self) -> None:
        if self._session.daemon:
            self._session.daemon.tell(AGENT1, "SetTimers", self._listed)


def _to_wire(timer: ListedTimer) -> dict[str, Any]:
    return {
        "id": timer.id,
        "kind": timer.kind,
        "due": None if timer.due is None else float(timer.due),
        "paused_with": None if timer.paused_with is None else float(timer.paused_with),
        "weekdays": sum(1 << day for day in set(timer.weekdays)) or None,
        "label": "".join(filter(str.isprintable, timer.label))[:MAX_LABEL] or None,
    }

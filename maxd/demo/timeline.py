"""Who had the floor and what played, worked out from the daemon's states as they come."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from maxd.text import printable

State = dict[str, Any]

USER = "you"
SOUNDING = {"unrestricted": "playing", "attenuate": "ducked", "pause": "paused"}
NOUNS = {"alerts": "alert", "notifications": "notification", "communication": "call"}


@dataclass
class Span:
    who: str
    kind: str
    """`dialog`, a type of activity, or `speech` for the user."""
    label: str
    start: float
    end: float | None = None


class Timeline:
    def __init__(self, clock: Callable[[], float], show: Callable[[str], None]) -> None:
        self.clock, self._show = clock, show
        self.states: list[tuple[float, State]] = []
        self.spans: list[Span] = []
        self.marks: list[tuple[float, str]] = []
        self._open: dict[int, Span] = {}

    def tell(self, who: str, what: str) -> None:
        self._show(printable(f"{self.clock():6.1f} s  {who:<7}{what}"))

    def begin_speech(self, words: str) -> Span:
        self.tell(USER, f'"{words}"')
        self.spans.append(Span(USER, "speech", words, self.clock()))
        return self.spans[-1]

    def observe(self, state: State) -> None:
        now, claims = self.clock(), dict(_claims(state))
        before = self.states[-1][1] if self.states else state
        self.states.append((now, state))
        barged_in = "dialog" in before and "dialog" in state and before["dialog"]["id"] != state["dialog"]["id"]
        if barged_in:
            self.marks.append((now, "barge-in"))
        for id, span in list(self._open.items()):
            if claims.get(id) != (span.who, span.kind, span.label):
                self._open.pop(id).end = now
            if id not in claims:
                cut_off = barged_in and span.kind == "dialog"
                self.tell(span.who, f"{noun(span.kind)} {'cut off by a barge-in' if cut_off else 'ended'}")
        for id, (who, kind, label) in claims.items():
            if id not in self._open:
                self._open[id] = Span(who, kind, label, now)
                self.spans.append(self._open[id])
                self.tell(who, label if kind == "dialog" else f"{noun(kind)} {label}")
        if state["volume"] != before["volume"]:
            self.tell("maxd", f"volume {state['volume']:.0%}")
        if state["muted"] != before["muted"]:
            self.tell("maxd", "microphone muted" if state["muted"] else "microphone on")
        for part, health in state["audio"].items():
            if health != before["audio"][part]:
                self.tell("maxd", f"{part}: {health}")


def noun(kind: str) -> str:
    return NOUNS.get(kind, kind)


def _claims(state: State) -> Iterator[tuple[int, tuple[str, str, str]]]:
    if dialog := state.get("dialog"):
        yield dialog["id"], (dialog["agent"], "dialog", "woken" if dialog["state"] == "started" else dialog["state"])
    for activity in state["activities"]:
        label = "paused" if activity.get("held") else SOUNDING[activity["mixing"]]
        label = "ringing" if (activity["type"], label) == ("alerts", "playing") else label
        yield activity["id"], (activity["agent"], activity["type"], label)

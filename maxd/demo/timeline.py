"""Who had the floor and what played, worked out from the daemon's states as they come."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from maxd.common.text import printable

State = dict[str, Any]

USER, WAITING = "you", "lent the floor"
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
        self._turns: set[int] = set()

    def tell(self, who: str, what: str) -> None:
        self._show(printable(f"{self.clock():6.1f} s  {who:<8}{what}"))

    def begin_speech(self, words: str) -> Span:
        self.tell(USER, f'"{words}"')
        self.spans.append(Span(USER, "speech", words, self.clock()))
        return self.spans[-1]

    def observe(self, state: State) -> None:
        now, claims = self.clock(), dict(_claims(state))
        before = self.states[-1][1] if self.states else state
        self.states.append((now, state))
        newcomer = "dialog" in state and state["dialog"]["id"] not in self._turns
        barged_in = newcomer and "dialog" in before and before is not state and "suspended" not in state
        self._turns |= {state["dialog"]["id"]} if newcomer else set()
        talking = {who for who, kind, _ in claims.values() if kind == "dialog"}
        if barged_in:
            self.marks.append((now, "barge-in"))
        for id, span in list(self._open.items()):
            if claims.get(id) != (span.who, span.kind, span.label):
                self._open.pop(id).end = now
            cut_off = barged_in and span.kind == "dialog"
            if id not in claims and (cut_off or span.kind != "dialog" or span.who not in talking):
                self.tell(span.who, f"{noun(span.kind)} {'cut off by a barge-in' if cut_off else 'ended'}")
        for id, (who, kind, label) in claims.items():
            if id not in self._open:
                self._open[id] = Span(who, kind, label, now)
                self.spans.append(self._open[id])
                self.tell(who, label if kind == "dialog" else f"{noun(kind)} {label}")
        if (question := state.get("consent")) and "consent" not in before:
            what = ", ".join(question["items"] or question["layers"])
            self.marks.append((now, "consent"))
            self.tell("maxd", f"asks whether {question['giver']} may share {what} with {question['receiver']}")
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
    for depth, agent in enumerate(state.get("suspended", ())):
        yield -1 - depth, (agent, "dialog", WAITING)  # the state gives no ids for these
    if dialog := state.get("dialog"):
        started = "has the floor" if "suspended" in state else "woken"
        yield dialog["id"], (dialog["agent"], "dialog", started if dialog["state"] == "started" else dialog["state"])
    for activity in state["activities"]:
        label = "paused" if activity.get("held") else SOUNDING[activity["mixing"]]
        label = "ringing" if (activity["type"], label) == ("alerts", "playing") else label
        yield activity["id"], (activity["agent"], activity["type"], label)

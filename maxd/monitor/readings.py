"""What the monitor remembers of the meter, so that a score which lasts 80 ms can still be read."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

NEAR = 0.2  # of its threshold: a score from here up is worth showing
SETTLE = 0.8  # seconds below that after which a peak is over, and any wake that it caused has been seen
HOLD, STALE = 25, 1.0  # readings for which a high is held; seconds after which the last is not shown


@dataclass
class Peak:
    word: str
    score: float
    threshold: float
    last_seen: float
    clock: str = field(default_factory=lambda: time.strftime("%H:%M:%S"))
    agent: str = ""
    """Whose dialog opened meanwhile."""

    @property
    def reached(self) -> bool:
        return self.score >= self.threshold

    @property
    def verdict(self) -> str:
        if not self.reached:
            return "near miss"
        return f"woke {self.agent}" if self.agent else "reached, no dialog"


class Readings:
    def __init__(self) -> None:
        self.recent: deque[dict[str, Any]] = deque(maxlen=HOLD)
        """The latest bodies of `Heard`, or none if they have stopped."""
        self._rising: dict[str, Peak] = {}
        self._heard_at = 0.0
        self._dialog: int | None = None
        self._opened = "", 0.0

    def hear(self, meter: dict[str, Any], now: float) -> None:
        if self.recent and _shape(meter) != _shape(self.recent[-1]):
            self.recent.clear()
        self.recent.append(meter)
        self._heard_at = now
        for word, score in meter["scores"].items():
            threshold = meter["thresholds"][word]
            if score >= NEAR * threshold:
                peak = self._rising.setdefault(word, Peak(word, score, threshold, now))
                peak.score, peak.last_seen = max(peak.score, score), now
                agent, opened_at = self._opened
                if now - opened_at < SETTLE / 4:  # the daemon tells of the wake before the score that caused it
                    peak.agent = agent

    def see_dialog(self, dialog: dict[str, Any] | None, now: float) -> None:
        if dialog and dialog["id"] != self._dialog:
            self._opened = dialog["agent"], now
            for peak in self._rising.values():
                peak.agent = peak.agent or dialog["agent"]
        self._dialog = dialog["id"] if dialog else None

    def settle(self, now: float) -> list[Peak]:
        """The peaks that have ended since the last call."""
        if now - self._heard_at > STALE:
            self.recent.clear()
        return [self._rising.pop(word) for word, peak in list(self._rising.items()) if now - peak.last_seen > SETTLE]

    def levels(self) -> list[tuple[float, float]]:
        """Each channel's level now, and its recent high."""
        return [(each[-1], max(each)) for each in zip(*(meter["levels"] for meter in self.recent), strict=True)]

    def scores(self) -> dict[str, tuple[float, float, float]]:
        """Each word's score now, its recent high and its threshold."""
        last = self.recent[-1]
        return {
            word: (score, max(meter["scores"][word] for meter in self.recent), last["thresholds"][word])
            for word, score in last["scores"].items()
        }


def _shape(meter: dict[str, Any]) -> object:
    return len(meter["levels"]), meter["scores"].keys()

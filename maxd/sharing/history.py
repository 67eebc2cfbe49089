"""What was said lately, as far as agents choose to note it."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from maxd.core.clock import Alarm, Clock
from maxd.focus.claims import Dialog

MAX_LINES = 40  # an agent, so that none can push another's lines out
KEPT_SECONDS, FOLLOW_UP_SECONDS = 600.0, 60.0


@dataclass(frozen=True)
class Line:
    dialog: Dialog
    by_user: bool
    """The user opened the conversation."""
    role: str
    """`user` or `agent`: who said it."""
    text: str
    next_agent: str
    """The agent that should get the user's next request: itself, or one that it links to."""
    time: float

    @property
    def agent(self) -> str:
        return self.dialog.agent


class History:
    """Lines leave memory when they expire, whether or not anyone looks."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._expiry = Alarm(clock, self._expire)
        self.lines: deque[Line] = deque()
        """Oldest first."""

    def add(self, dialog: Dialog, by_user: bool, role: str, text: str, next_agent: str) -> None:
        own = [line for line in self.lines if line.agent == dialog.agent]
        if len(own) >= MAX_LINES:
            self.lines.remove(own[0])
        self.lines.append(Line(dialog, by_user, role, text, next_agent, self._clock.time()))
        self._expire()

    def lines_of(self, agents: Collection[str]) -> list[dict[str, str]]:
        return [
            {"agent": each.agent, "role": each.role, "text": each.text} for each in self.lines if each.agent in agents
        ]

    def last_reply(self) -> Line | None:
        """The answer that the user's next request may follow up on: a recent one that they asked for or have heard."""
        recent = self._clock.time() - FOLLOW_UP_SECONDS
        replies = (line for line in reversed(self.lines) if line.role == "agent" and line.time > recent)
        return next((line for line in replies if line.by_user or line.dialog.was_heard), None)

    def keep_only(self, agents: Collection[str]) -> None:
        self.lines = deque(line for line in self.lines if line.agent in agents)

    def _expire(self) -> None:
        while self.lines and self.lines[0].time + KEPT_SECONDS <= self._clock.time():
            self.lines.popleft()
        if self.lines:
            self._expiry.ring_by(self.lines[0].time + KEPT_SECONDS)

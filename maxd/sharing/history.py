"""What was said lately, as far as agents choose to note it."""

import time
from collections import deque
from dataclasses import dataclass, field

MAX_LINES, KEPT_SECONDS, FOLLOW_UP_SECONDS = 40, 600.0, 60.0


@dataclass(frozen=True)
class Line:
    agent: str
    role: str
    """`user` or `agent`: who said it, in a dialog with `agent`."""
    text: str
    next_agent: str = ""
    """The agent that should get the user's next request: itself, or one that it links to."""
    time: float = field(default_factory=time.monotonic)


class History:
    def __init__(self) -> None:
        self._lines: deque[Line] = deque(maxlen=MAX_LINES)

    def add(self, line: Line) -> None:
        self._lines.append(line)

    def lines(self) -> list[Line]:
        while self._lines and self._lines[0].time < time.monotonic() - KEPT_SECONDS:
            self._lines.popleft()
        return list(self._lines)

    def last_reply(self) -> Line | None:
        """If it is recent enough for the next request to follow up on."""
        recent = time.monotonic() - FOLLOW_UP_SECONDS
        return next((line for line in reversed(self._lines) if line.role == "agent" and line.time > recent), None)

    def clear(self) -> None:
        self._lines.clear()

"""Keeps a live sender's sound from falling behind."""

MOST_AHEAD = 2.0  # seconds; shairport-sync writes one second ahead
MOST_AHEAD_IN_SILENCE = 0.5
FASTEST_CLOCK = 1.001  # a sender's, against ours


class Pace:
    """Sound that comes faster than it is played is a backlog, by which all that follows would be late."""

    def __init__(self) -> None:
        self._played_by = 0.0

    def admits(self, seconds: float, now: float, *, silent: bool) -> bool:
        if self._played_by - now > (MOST_AHEAD_IN_SILENCE if silent else MOST_AHEAD):
            return False
        self._played_by = max(self._played_by, now) + seconds / FASTEST_CLOCK
        return True

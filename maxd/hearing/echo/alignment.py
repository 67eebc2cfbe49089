"""Where in the playback each hop of the microphone lies, as far as counts and time stamps can tell."""

from maxd.hearing.arrays import HOP
from maxd.hearing.echo.reference import Clock
from maxd.hearing.echo.signals import MS

# How long after its time stamp a sound may be heard: a delay of up to 300 ms, and stamps that are off either way.
EARLIEST, LATEST = -100 * MS, 400 * MS
STAMP_ERROR = 25 * MS


class Alignment:
    def __init__(self, speaker: Clock) -> None:
        self._speaker = speaker
        self._microphone = Clock(stamps=9)
        self._count = 0
        self._lag = 0.0

    def tick(self, time: float) -> None:
        self._count += HOP
        self._microphone.stamp(self._count, time)

    @property
    def stamped(self) -> float:
        """The position that sounded, if the stamps are believed, as this hop began."""
        return self._count + self._microphone.origin - self._speaker.origin

    @property
    def expected(self) -> float:
        """The same, corrected by the lag at which the echo was last found."""
        return self.stamped - self._lag

    def disputes(self, position: float) -> bool:
        return abs(position - self.expected) > STAMP_ERROR

    def window(self) -> tuple[int, int]:
        """The first and last position at which this hop may begin."""
        # A recording's stamps know nothing of drift, so its lag grows without bound, and the window has to follow.
        longest = max(LATEST, self._lag + 200 * MS)
        shortest = max(EARLIEST, self._lag - 500 * MS)
        stamped = self.stamped
        return round(stamped - longest), round(stamped - shortest)

    def allows(self, position: float) -> bool:
        first, last = self.window()
        return first <= position <= last

    def found(self, position: float, weight: float = 1) -> None:
        self._lag += weight * (self.expected - position)

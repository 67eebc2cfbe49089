"""Where in the playback each microphone block lies, as far as counts and time stamps can tell."""

from maxd.hearing.echo.reference import Clock, Reference
from maxd.hearing.echo.signals import BLOCK, MS

# How long after its time stamp a sound may be heard: a delay of up to 300 ms, and stamps that are off either way.
EARLIEST, LATEST = -100 * MS, 400 * MS
STAMP_ERROR = 25 * MS


class Alignment:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._clock = Clock(stamps=9)
        self._count = 0
        self._lag = 0.0

    def tick(self, time: float) -> None:
        self._count += BLOCK
        self._clock.stamp(self._count, time)

    @property
    def stamped(self) -> float:
        """The position that sounded, if the stamps are believed, as this block began."""
        return self._count + self._clock.origin - self._reference.clock.origin

    @property
    def expected(self) -> float:
        """The same, corrected by the lag at which the echo was last found."""
        return self.stamped - self._lag

    def window(self) -> tuple[int, int]:
        """The first and last position at which this block may begin."""
        # A recording's stamps know nothing of drift, so its lag grows without bound, and the window has to follow.
        stamped = self.stamped
        return round(stamped - max(LATEST, self._lag + 200 * MS)), round(stamped - max(EARLIEST, self._lag - 500 * MS))

    def found(self, position: float, weight: float = 1) -> None:
        self._lag += weight * (self.expected - position)

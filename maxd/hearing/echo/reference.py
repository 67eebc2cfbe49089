"""What the speaker played lately, by position on its own sample clock."""

from collections import deque
from statistics import median

import numpy as np

from maxd.hearing.arrays import RATE, Floats
from maxd.hearing.echo.signals import MS, is_sound

KEPT = 10 * RATE
JITTER = 120 * MS  # a time stamp further than this from its neighbours marks a real break


class Clock:
    """Relates a count of samples to time, through stamps that jitter."""

    def __init__(self, stamps: int) -> None:
        self._origins: deque[float] = deque(maxlen=stamps)

    def stamp(self, count: int, time: float) -> None:
        origin = time * RATE - count
        if self._origins and abs(origin - self._origins[-1]) > JITTER:
            self.forget()
        self._origins.append(origin)

    def forget(self) -> None:
        self._origins.clear()

    @property
    def origin(self) -> float:
        """When the count was zero, in samples of monotonic time."""
        return median(self._origins)


class Reference:
    """False while it holds no sound."""

    def __init__(self) -> None:
        self.clock = Clock(stamps=25)
        self._blocks: deque[tuple[int, Floats]] = deque()
        self._base = 0  # keeps positions rising when the speaker's start again
        self._end: int | None = None

    def add(self, samples: Floats, position: int, time: float) -> None:
        if not len(samples):
            return
        start = position + self._base
        if self._end is not None and start != self._end:
            if start < self._end:
                start = max(self._end, round(time * RATE - self.clock.origin))
                self._base = start - position
                self.clock.forget()
            elif start > self._end + RATE:  # the clocks have drifted since the old stamps
                self.clock.forget()
        self.clock.stamp(start, time)
        self._end = start + len(samples)
        self.drop_before(start - KEPT)
        if is_sound(samples):
            channels = np.array(samples.T, np.float32, order="C", ndmin=2)
            same = len(channels) == 1 or channels[0].tobytes() == channels[1].tobytes()
            self._blocks.append((start, channels[:1] if same else channels))

    def drop_before(self, position: float) -> None:
        while self._blocks and self._blocks[0][0] + self._blocks[0][1].shape[1] < position:
            self._blocks.popleft()

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def sounds(self, start: float, end: float) -> bool:
        return any(at < end and at + block.shape[1] > start for at, block in reversed(self._blocks))

    def read(self, start: int, length: int) -> Floats:
        """(channels, length), silent where nothing was given. One channel unless left and right differ."""
        out = np.zeros((2, length), np.float32)
        channels = 1
        for at, block in reversed(self._blocks):
            first, last = at - start, at - start + block.shape[1]
            if last <= 0:
                break
            if first < length:
                out[:, max(first, 0) : last] = block[:, max(-first, 0) : length - first]
                channels = max(channels, len(block))
        return out[:channels]

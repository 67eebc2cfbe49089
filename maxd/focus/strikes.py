"""Keeps an agent from wearing the user down."""

from collections import defaultdict, deque
from functools import partial

from maxd.errors import Denied


class Strikes:
    """Bans an agent that has done something `count` times `within` so many seconds, for as long again."""

    def __init__(self, count: int, within: float, offence: str) -> None:
        self._count, self._within, self._offence = count, within, offence
        self._times: defaultdict[str, deque[float]] = defaultdict(partial(deque, maxlen=count))

    def add(self, agent: str, now: float) -> None:
        self._times[agent].append(now)

    def check(self, agent: str, now: float) -> None:
        times = self._times[agent]
        if len(times) == self._count and times[-1] - times[0] <= self._within and now < times[-1] + self._within:
            raise Denied(f"{self._offence}; ask again in {times[-1] + self._within - now:.0f} s")

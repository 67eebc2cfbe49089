"""What the policy decides about focus, as plain data. Durations are seconds; `math.inf` means never."""

from collections.abc import Mapping
from dataclasses import dataclass

from maxd.focus.terms import DEVICE, ActivityType, Permission, Priority, Scheduling


@dataclass(frozen=True)
class ActivityRule:
    scheduling: Scheduling
    limit: float
    min_volume: float


@dataclass(frozen=True)
class ActorRule:
    permissions: frozenset[Permission]
    deadlines: Mapping[str, float]
    max_level: int


@dataclass(frozen=True)
class Rules:
    barge_in: Mapping[Priority, bool]
    activities: Mapping[ActivityType, ActivityRule]
    actors: Mapping[str, ActorRule]
    """Every agent, and the device."""
    recovery: float

    @property
    def own_wake_engines(self) -> list[str]:
        return [
            id for id, rule in self.actors.items() if id != DEVICE and Permission.OWN_WAKE_ENGINE in rule.permissions
        ]

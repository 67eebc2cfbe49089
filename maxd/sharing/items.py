"""Named pieces of data that an agent owns, and whom it lets use them for what. An item is called `owner.name`."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, field

from maxd.core.clock import Alarm, Clock
from maxd.errors import InvalidArgument, LimitExceeded, WrongState

MAX_ITEMS, MAX_LINKS = 64, 16  # an agent, an item
DEFAULT_SECONDS, MAX_SECONDS = 600.0, 86400.0


@dataclass
class Grant:
    """The owner's say."""

    purpose: str
    writable: bool
    consented: set[str] = field(default_factory=set)
    """Whose data the integrator or the user lets pass under it: the owner's to be read, the receiver's if written."""


@dataclass(eq=False)
class Item:
    owner: str
    name: str
    value: str
    version: int
    expires: float
    links: list[str]
    grants: dict[str, Grant] = field(default_factory=dict)
    """By receiver."""

    @property
    def reference(self) -> str:
        return f"{self.owner}.{self.name}"


class Items:
    """An item leaves memory when it expires, whether or not anyone looks."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._expiry = Alarm(clock, self._expire)
        self._items: dict[str, Item] = {}
        # Across items, so that one that is deleted and put again is never "unchanged".
        self._versions = itertools.count(1)

    def all(self) -> list[Item]:
        return list(self._items.values())

    def find(self, reference: str) -> Item | None:
        return self._items.get(reference)

    def own(self, owner: str, name: str) -> Item:
        if item := self.find(f"{owner}.{name}"):
            return item
        raise InvalidArgument(f"{owner} has no item {name[:40]!r}")

    def put(self, owner: str, name: str, value: str, seconds: float, links: list[str]) -> Item:
        """A new item, with no grants: consent to an earlier value does not cover this one."""
        if not 0 < seconds <= MAX_SECONDS:
            raise InvalidArgument(f"an item expires after more than 0 and at most {MAX_SECONDS:.0f} seconds")
        others = sum(item.owner == owner and item.name != name for item in self.all())
        if others >= MAX_ITEMS or len(links) > MAX_LINKS:
            raise LimitExceeded(f"an agent may have {MAX_ITEMS} items, each with {MAX_LINKS} links")
        item = Item(owner, name, value, next(self._versions), self._clock.time() + seconds, links)
        self._items[item.reference] = item
        self._expiry.ring_by(item.expires)
        return item

    def write(self, item: Item, value: str, version: int) -> None:
        if version != item.version:
            raise WrongState(f"{item.name} has changed since version {version}: read it again")
        item.value, item.version = value, next(self._versions)

    def forget_consent(self) -> None:
        for item in self._items.values():
            for grant in item.grants.values():
                grant.consented.clear()

    def keep_grants_of(self, agents: Collection[str]) -> None:
        for item in self._items.values():
            item.grants = {agent: grant for agent, grant in item.grants.items() if agent in agents}

    def delete(self, reference: str) -> None:
        self._items.pop(reference, None)

    def clear(self, owner: str | None = None) -> None:
        self._items = {reference: item for reference, item in self._items.items() if owner not in (None, item.owner)}

    def _expire(self) -> None:
        self._items = {reference: item for reference, item in self._items.items() if item.expires > self._clock.time()}
        self._expiry.ring_by(min((item.expires for item in self._items.values()), default=float("inf")))

"""Named data that agents share through the daemon. Values are anything that JSON can hold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from maxd.sdk.requests import to_json
from maxd.sdk.session import Session


@dataclass(frozen=True)
class Item:
    name: str
    purpose: str
    value: Any
    version: int
    writable: bool
    links: Sequence[str]


class Items:
    """They live in the daemon's memory, and go when they expire or when their owner or the daemon does."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    async def put(
        self, name: str, value: object, *, expires_in: float | None = None, links: Sequence[str] = ()
    ) -> None:
        """Makes a new item of this agent's, which is shared with nobody yet."""
        await self._call("PutItem", name, to_json(value), {"expires_in": expires_in, "links": list(links)})

    async def share(self, name: str, agent: str, purpose: str, *, writable: bool = False) -> None:
        await self._call("ShareItem", name, agent, purpose, {"writable": writable})

    async def delete(self, name: str) -> None:
        await self._call("DeleteItem", name)

    async def read(self, name: str, purpose: str = "") -> Item:
        """`name` is `owner.name`, an alias from the policy, or one of this agent's own. Raises `NotAuthorized`."""
        item = await self._call("ReadItem", name, purpose)
        return Item(name, purpose, json.loads(item["value"]), item["version"], item["writable"], item["links"])

    async def write(self, item: Item, value: object) -> None:
        """Raises `WrongState` if the item has changed since it was read."""
        await self._call("WriteItem", item.name, item.purpose, to_json(value), item.version)

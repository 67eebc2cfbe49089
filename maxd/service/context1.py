"""`org.maxd.Context1`: items and history. `docs/dbus-floor.md` is its manual."""

import re
from collections.abc import Coroutine
from enum import StrEnum, auto
from typing import Any

from maxd.core import context
from maxd.errors import InvalidArgument
from maxd.policy.sharing import ITEM_NAME
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.service.handler import Handler
from maxd.sharing.history import Line
from maxd.sharing.items import DEFAULT_SECONDS, MAX_LINKS, Grant


class Role(StrEnum):
    USER = auto()
    AGENT = auto()


class Context1(Handler):
    def put_item(self, client: Client, name: str, value: str, options: Options) -> int:
        given = arguments.options(options, expires_in="d", links="as")
        if not re.fullmatch(ITEM_NAME, name):
            raise InvalidArgument("an item's name is a letter, then up to 63 letters, digits, hyphens or underscores")
        links = given.get("links", [])[: MAX_LINKS + 1]
        links = [context.reference_for(self._core, client.actor, arguments.name(link)) for link in links]
        seconds = given.get("expires_in", DEFAULT_SECONDS)
        item = self._core.items.put(client.actor, name, arguments.json(value), seconds, links)
        self._core.sweep_soon()
        return item.version

    def delete_item(self, client: Client, name: str) -> None:
        self._core.items.delete(f"{client.actor}.{name}")

    def share_item(self, client: Client, name: str, agent: str, purpose: str, options: Options) -> None:
        writable = arguments.options(options, writable="b").get("writable", False)
        agent = self._agent(agent)
        self._own_item(client.actor, name).grants[agent] = Grant(arguments.name(purpose), writable)

    def read_item(self, client: Client, name: str, purpose: str) -> Coroutine[Any, Any, dict[str, Any]]:
        return context.read(self._core, client.actor, arguments.name(name), arguments.name_or_nothing(purpose))

    def write_item(self, client: Client, name: str, purpose: str, value: str, version: int) -> Coroutine[Any, Any, int]:
        checked = arguments.name(name), arguments.name_or_nothing(purpose), arguments.json(value)
        return context.write(self._core, client.actor, *checked, version)

    def add_history(self, client: Client, id: int, role: str, text: str, options: Options) -> None:
        self._core.board.chain_of(self._claim(client, id))
        next_agent = arguments.name_or_nothing(arguments.options(options, next_agent="s").get("next_agent", ""))
        self._core.history.add(Line(client.actor, arguments.term(Role, role), arguments.text(text), next_agent))
        self._core.sweep_soon()

    def get_history(self, client: Client, purpose: str) -> Coroutine[Any, Any, list[dict[str, str]]]:
        return context.history(self._core, client.actor, arguments.name(purpose))

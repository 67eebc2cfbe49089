"""`org.maxd.Context1`: items and history. `docs/dbus-floor.md` is its manual."""

import re
from collections.abc import Awaitable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from maxd.errors import InvalidArgument
from maxd.focus.state import FocusState
from maxd.policy.sharing import ITEM_NAME
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.sharing.context import Context
from maxd.sharing.items import DEFAULT_SECONDS, MAX_LINKS, Grant


class Role(StrEnum):
    USER = auto()
    AGENT = auto()


@dataclass
class Context1:
    _state: FocusState
    _context: Context

    def put_item(self, client: Client, name: str, value: str, options: Options) -> int:
        given = arguments.options(options, expires_in="d", links="as")
        if not re.fullmatch(ITEM_NAME, name):
            raise InvalidArgument("an item's name is a letter, then up to 63 letters, digits, hyphens or underscores")
        links = given.get("links", [])[: MAX_LINKS + 1]
        links = [self._context.reference_for(client.actor, arguments.name(link)) for link in links]
        seconds = given.get("expires_in", DEFAULT_SECONDS)
        return self._context.items.put(client.actor, name, arguments.json(value), seconds, links).version

    def delete_item(self, client: Client, name: str) -> None:
        self._context.items.delete(f"{client.actor}.{name}")

    def share_item(self, client: Client, name: str, agent: str, purpose: str, options: Options) -> None:
        grant = Grant(arguments.name(purpose), arguments.options(options, writable="b").get("writable", False))
        self._context.items.own(client.actor, name).grants[arguments.agent(agent, self._state.rules)] = grant

    def read_item(self, client: Client, name: str, purpose: str) -> Awaitable[dict[str, Any]]:
        client.check_pending()
        return self._context.read(client.actor, arguments.name(name), arguments.name_or_nothing(purpose))

    def write_item(self, client: Client, name: str, purpose: str, value: str, version: int) -> Awaitable[int]:
        client.check_pending()
        checked = arguments.name(name), arguments.name_or_nothing(purpose), arguments.json(value)
        return self._context.write(client.actor, *checked, version)

    def add_history(self, client: Client, id: int, role: str, text: str, options: Options) -> None:
        chain = self._state.chain_of(client.claim(id))
        next_agent = arguments.name_or_nothing(arguments.options(options, next_agent="s").get("next_agent", ""))
        line = arguments.term(Role, role), arguments.text(text), next_agent
        self._context.history.add(chain.dialog, chain.by_user, *line)

    def get_history(self, client: Client, purpose: str) -> Awaitable[list[dict[str, str]]]:
        client.check_pending()
        return self._context.read_history(client.actor, arguments.name(purpose))

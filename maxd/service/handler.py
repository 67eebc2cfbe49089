"""What the classes that serve the interfaces share.

Each has a method for each D-Bus method, which runs within one step of the core. It checks its arguments, then gives one
command. One that has to wait returns a coroutine, and its reply comes when that is done.
"""

from maxd.core.core import Core
from maxd.errors import InvalidArgument
from maxd.focus.claims import Claim
from maxd.service import arguments
from maxd.service.client import Client
from maxd.service.roster import Roster
from maxd.sharing.items import Item


class Handler:
    def __init__(self, core: Core, roster: Roster) -> None:
        self._core, self._machine, self._roster = core, core.machine, roster

    def authorize(self, client: Client) -> None:
        """By default anyone may call, and a method that acts for an agent needs a registered connection."""

    def _claim(self, client: Client, id: int) -> Claim:
        return client.claim(id, self._core.board.all_claims)

    def _agent(self, agent: str) -> str:
        if agent not in self._core.policy.agents:
            raise InvalidArgument(f"the policy has no agent {arguments.quoted(agent)}")
        return agent

    def _own_item(self, agent: str, name: str) -> Item:
        if item := self._core.items.find(f"{agent}.{name}"):
            return item
        raise InvalidArgument(f"{agent} has no item {arguments.quoted(name)}")

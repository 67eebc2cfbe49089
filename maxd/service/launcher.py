"""Starts agents by D-Bus activation."""

from functools import partial

import structlog
from dbus_fast import Message, MessageType

from maxd.bus.connection import Connection, to_bus
from maxd.bus.interfaces import agent_bus_name
from maxd.core.core import Core

log = structlog.get_logger()


class Launcher:
    def __init__(self, core: Core, connection: Connection) -> None:
        self._core, self._connection = core, connection
        core.directory.launch = self._launch

    def refresh(self) -> None:
        """Finds out which agents the bus can start."""
        self._connection.send(to_bus("ListActivatableNames", ""), self._listed)

    def _listed(self, reply: Message | None) -> None:
        if reply and reply.message_type is MessageType.METHOD_RETURN:
            with self._core.step():
                self._core.board.startable = {
                    id for id in self._core.policy.agents if agent_bus_name(id) in reply.body[0]
                }

    def _launch(self, agent: str) -> None:
        log.info("launching", agent=agent)
        self._connection.send(
            to_bus("StartServiceByName", "su", agent_bus_name(agent), 0), partial(self._started, agent)
        )

    def _started(self, agent: str, reply: Message | None) -> None:
        if reply and reply.message_type is MessageType.ERROR and agent not in self._core.board.present:
            log.warning("launch_failed", agent=agent, reason=str(reply.body[0])[:300])
            with self._core.step() as machine:
                self._core.directory.launched_by.pop(agent, None)
                machine.launch_failed(agent)

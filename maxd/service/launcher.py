"""Starts agents by D-Bus activation."""

from collections.abc import Sequence
from functools import partial

import structlog
from dbus_fast import Message, MessageType

from maxd.bus.connection import Connection, to_bus
from maxd.bus.interfaces import agent_bus_name
from maxd.core.engine import Engine
from maxd.focus.events import Event, LaunchWanted
from maxd.focus.terms import DEVICE

log = structlog.get_logger()


class Launcher:
    def __init__(self, engine: Engine, connection: Connection) -> None:
        self._engine, self._connection = engine, connection
        self._starting: set[str] = set()

    def refresh(self) -> None:
        """Finds out which agents the bus can start."""
        self._connection.send(to_bus("ListActivatableNames", ""), self._listed)

    def follow(self, events: Sequence[Event]) -> None:
        self._starting -= self._engine.registry.running.keys()
        for event in events:
            if isinstance(event, LaunchWanted) and event.agent not in self._starting:
                log.info("launching", agent=event.agent)
                self._starting.add(event.agent)
                start = to_bus("StartServiceByName", "su", agent_bus_name(event.agent), 0)
                self._connection.send(start, partial(self._started, event.agent))

    def _listed(self, reply: Message | None) -> None:
        if reply and reply.message_type is MessageType.METHOD_RETURN:
            agents = self._engine.state.rules.actors.keys() - {DEVICE}
            self._engine.set_startable({id for id in agents if agent_bus_name(id) in reply.body[0]})

    def _started(self, agent: str, reply: Message | None) -> None:
        self._starting.discard(agent)
        if reply and reply.message_type is MessageType.ERROR and agent not in self._engine.registry.running:
            log.warning("launch_failed", agent=agent, reason=str(reply.body[0])[:300])
            self._engine.launch_failed(agent)

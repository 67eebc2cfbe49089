"""Serves the interfaces on one connection to the bus: finds out who is calling, and keeps floods out."""

from collections.abc import Sequence
from functools import partial

import structlog
from dbus_fast import Message, MessageType, NameFlag, RequestNameReply

from maxd.bus.connection import BUS, Connection, owner_changes, to_bus
from maxd.bus.interfaces import AGENT1, CONTEXT1, DEVICE1, FLOOR1, NAME, ROUTER1
from maxd.bus.packets import Packet
from maxd.errors import LimitExceeded, MaxdError
from maxd.focus.events import Event
from maxd.focus.terms import Reason
from maxd.parts import Parts
from maxd.service.agent1 import Agent1
from maxd.service.calls import Calls, awaits_reply, failure, send_reply
from maxd.service.client import LARGE_CALL, MAX_UNAWAITED, MAX_UNREAD_BYTES, Client, PendingCalls
from maxd.service.clients import Clients
from maxd.service.context1 import Context1
from maxd.service.device1 import Device1
from maxd.service.floor1 import Floor1
from maxd.service.launcher import Launcher
from maxd.service.overview import Overview
from maxd.service.router1 import Router1
from maxd.service.state import describe
from maxd.service.subscriptions import Subscriptions

log = structlog.get_logger()

MAX_CONNECTIONS = 8  # of a user, besides one for each of its agents; those with device rights may have any number
MAX_UNIDENTIFIED_BYTES = 1 << 23  # of all the calls whose callers the bus has yet to name
HEADER_BYTES = 1024  # about what a parsed header takes in memory


class Server:
    def __init__(self, parts: Parts, connection: Connection) -> None:
        engine, context, counters = parts.engine, parts.context, parts.counters
        self._parts, self._engine, self._connection = parts, engine, connection
        self._unidentified_bytes = 0
        self._pending: PendingCalls = {}
        self._clients = clients = Clients(engine, parts.policy_file)
        state, overview = partial(describe, parts, clients), Overview(parts)
        subscriptions = Subscriptions(engine.state, parts.audio, clients, state, overview.revisions)
        self._subscriptions = subscriptions
        self._launcher = Launcher(engine, connection)
        consent, privacy, settings, wakes = parts.consent, parts.privacy, parts.settings, parts.wakes
        interfaces = {
            AGENT1: Agent1(engine, clients, subscriptions, parts.audio, wakes, settings, parts.router, parts.timers),
            FLOOR1: Floor1(engine, clients, parts.handovers, consent, privacy, parts.questions, context.items),
            ROUTER1: Router1(engine.state, parts.router, parts.selection),
            CONTEXT1: Context1(engine.state, context, privacy),
            DEVICE1: Device1(
                engine,
                clients,
                subscriptions,
                wakes,
                settings,
                privacy,
                consent,
                context,
                counters,
                parts.timers,
                overview,
                state,
                self.reload,
            ),
        }
        self._calls = Calls(engine, clients, interfaces)
        engine.add_observer(self._publish)
        connection.start(self._receive, wary=True)

    async def take_name(self) -> None:
        self._connection.send(owner_changes("arg2=''"))
        self._connection.send(to_bus("AddMatch", "s", f"sender='{BUS}',member='ActivatableServicesChanged'"))
        self._launcher.refresh()
        reply = await self._connection.call(to_bus("RequestName", "su", NAME, NameFlag.DO_NOT_QUEUE.value))
        if reply.message_type is MessageType.ERROR:
            raise MaxdError(
                f"the bus does not let this user own {NAME}: install maxd's D-Bus policy, or use --bus session"
            )
        if reply.body[0] != RequestNameReply.PRIMARY_OWNER.value:
            raise MaxdError("maxd is already running on this bus")

    def reload(self) -> None:
        with self._engine.step():
            self._parts.reload()
            self._clients.review()
            self._subscriptions.review()
        self._launcher.refresh()

    def close(self, why: str) -> None:
        for client in list(self._clients.by_name.values()):
            self._remove(client, why)
        self._engine.remove_observer(self._publish)

    def _publish(self, events: Sequence[Event]) -> None:
        self._clients.publish(events)
        self._subscriptions.publish(events)
        self._launcher.follow(events)

    def _remove(self, client: Client, why: str) -> None:
        with self._engine.step():
            self._subscriptions.remove(client)
            self._clients.remove(client, why)

    def _receive(self, packet: Packet) -> None:
        packet.discard()  # the daemon takes no descriptors
        message = packet.header
        if message.message_type is MessageType.METHOD_CALL and message.sender:
            self._admit(self._clients.by_name.get(message.sender) or self._meet(message.sender), packet)
        elif message.sender == BUS and message.member == "ActivatableServicesChanged":
            self._launcher.refresh()
        elif message.sender == BUS and message.member == "NameOwnerChanged":
            name, _, new_owner = packet.parse().body
            if (gone := self._clients.by_name.get(name)) and not new_owner:
                self._remove(gone, "its connection closed")

    def _admit(self, client: Client, packet: Packet) -> None:
        if client.uid is None:
            return self._hold(client, packet)
        if client.deaf:
            return client.ping()
        call = packet.header
        client.count_call(len(packet.data or b""), awaits_reply(call))
        if awaits_reply(call) or not client.flooding:
            self._calls.serve(client, packet)
        elif client.agent:  # the call that is dropped may be the end of a claim
            why = f"it had over {MAX_UNAWAITED} calls under way that await no reply"
            self._clients.expel(client, Reason.DEREGISTERED, why)
        return None

    # A new caller

    def _meet(self, name: str) -> Client:
        registry, counters = self._engine.registry, self._parts.counters
        client = Client(name, self._connection, registry, counters, self._pending, self._backlog_changed)
        self._clients.by_name[name] = client
        self._connection.send(to_bus("GetConnectionUnixUser", "s", name), partial(self._identified, client))
        return client

    def _hold(self, client: Client, packet: Packet) -> None:
        """A caller's first call always waits if it is small, so that a flood shuts nobody else out."""
        ordinary = not client.waiting and packet.size <= LARGE_CALL
        if ordinary or self._unidentified_bytes < MAX_UNIDENTIFIED_BYTES:
            self._unidentified_bytes += _memory(packet)
            client.waiting.append(packet)
        else:
            _refuse(client, packet, "too many calls are under way: await the reply to the first")

    def _identified(self, client: Client, reply: Message | None) -> None:
        waiting, client.waiting = client.waiting, []
        self._unidentified_bytes -= sum(map(_memory, waiting))
        if not reply or reply.message_type is not MessageType.METHOD_RETURN or client.name not in self._clients.by_name:
            self._clients.by_name.pop(client.name, None)
            if waiting and reply:
                why = "the caller left before it could be identified; it should wait for the reply"
                log.info("refused", call=waiting[0].header.member, reason=why)
            return
        client.uid = reply.body[0]
        if self._has_room_for(client):
            for packet in waiting:
                self._admit(client, packet)
        else:
            del self._clients.by_name[client.name]
            for packet in waiting:
                _refuse(client, packet, f"uid {client.uid} has too many connections to maxd")

    def _has_room_for(self, client: Client) -> bool:
        agents = sum(uid == client.uid for uid in self._parts.policy_file.loaded.uids.values())
        connections = sum(other.uid == client.uid for other in self._clients.by_name.values())
        return connections <= MAX_CONNECTIONS + agents or self._clients.has_device_rights(client)

    def _backlog_changed(self, client: Client) -> None:
        with self._engine.step():  # which gives a client that has caught up the latest state
            if client.deaf and client.agent:
                self._clients.expel(client, Reason.DEREGISTERED, f"it left {MAX_UNREAD_BYTES >> 20} MiB unread")


def _memory(packet: Packet) -> int:
    return HEADER_BYTES + len(packet.data or b"")


def _refuse(client: Client, packet: Packet, why: str) -> None:
    if awaits_reply(packet.header) and not client.deaf:
        send_reply(client, packet.header, failure(client, packet.header, LimitExceeded(why)))

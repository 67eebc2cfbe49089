"""Serves the interfaces on one connection. A call is handled at once and whole: its signals, then its reply."""

import re
import socket
from collections.abc import Callable, Coroutine
from functools import partial
from pathlib import Path
from types import CoroutineType
from typing import Any

import structlog
from dbus_fast import ErrorType, Message, MessageFlag, MessageType, NameFlag, RequestNameReply

from maxd.bus.connection import BUS, PEER, Connection, close_fds, owner_changes, to_bus
from maxd.bus.interfaces import (
    AGENT1,
    CONTEXT1,
    DEVICE1,
    ERROR_PREFIX,
    FLOOR1,
    NAME,
    PATH,
    ROUTER1,
    Member,
    methods,
    to_wire,
)
from maxd.core.core import Core
from maxd.errors import BusError, LimitExceeded, MaxdError
from maxd.focus.terms import Reason
from maxd.service.agent1 import Agent1
from maxd.service.client import MAX_UNAWAITED, MAX_UNREAD_BYTES, Client
from maxd.service.context1 import Context1
from maxd.service.device1 import Device1
from maxd.service.floor1 import Floor1
from maxd.service.handler import Handler
from maxd.service.introspection import introspect
from maxd.service.launcher import Launcher
from maxd.service.roster import Roster
from maxd.service.router1 import Router1

log = structlog.get_logger()

MAX_PENDING_CALLS = 16
NO_REPLY = MessageFlag.NO_REPLY_EXPECTED.value


class Server:
    def __init__(self, core: Core, connection: Connection) -> None:
        self._core, self._connection = core, connection
        self._roster = Roster(core)
        self.device = Device1(core, self._roster)
        self._launcher = Launcher(core, connection)
        classes = {AGENT1: Agent1, FLOOR1: Floor1, ROUTER1: Router1, CONTEXT1: Context1}
        self._interfaces: dict[str, Handler] = {name: kind(core, self._roster) for name, kind in classes.items()}
        self._interfaces[DEVICE1] = self.device
        self._handlers: dict[tuple[str | None, str | None], tuple[Member, Callable[..., Any]]] = {}
        for (interface, name), method in methods.items():
            handler = getattr(self._interfaces[interface], re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower())
            self._handlers[interface, name] = method, handler
            self._handlers.setdefault((None, name), (method, handler))  # a call need not name its interface
        core.reloaded = self._launcher.refresh
        core.publish, connection.on_message = self._roster.publish, self._receive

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

    def close(self, why: str) -> None:
        with self._core.step():
            for client in list(self._roster.clients.values()):
                self._roster.remove(client, why)

    def _receive(self, message: Message) -> None:
        close_fds(message)  # the daemon takes none
        if message.message_type is MessageType.METHOD_CALL and message.sender:
            client = self._roster.clients.get(message.sender) or self._meet(message.sender)
            if client.uid is None:
                client.waiting.append(message)
            else:
                self._serve(client, message)
        elif message.sender == BUS and message.member == "ActivatableServicesChanged":
            self._launcher.refresh()
        elif message.sender == BUS and message.member == "NameOwnerChanged":
            name, _, new_owner = message.body
            if (gone := self._roster.clients.get(name)) and not new_owner:
                with self._core.step():
                    self._roster.remove(gone, "its connection closed")

    def _meet(self, name: str) -> Client:
        client = self._roster.clients[name] = Client(name, self._connection, self._backlog_changed)
        self._connection.send(to_bus("GetConnectionUnixUser", "s", name), partial(self._identified, client))
        return client

    def _identified(self, client: Client, reply: Message | None) -> None:
        if reply and reply.message_type is MessageType.METHOD_RETURN:
            client.uid = reply.body[0]
            while client.waiting:
                self._serve(client, client.waiting.popleft())
        else:
            self._roster.clients.pop(client.name, None)
            if client.waiting and reply:
                why = "the caller left before it could be identified; it should wait for the reply"
                self._core.journal.note("refused", call=client.waiting[0].member, reason=why)

    def _backlog_changed(self, client: Client) -> None:
        """The step gives a client that has caught up the latest state."""
        with self._core.step():
            if client.deaf and client.agent:
                self._roster.expel(client, Reason.DEREGISTERED, f"it left {MAX_UNREAD_BYTES >> 20} MiB unread")

    def _cut_off(self, client: Client) -> None:
        """A call of its own is being dropped, which may be the end of a claim."""
        if client.agent:
            with self._core.step():
                why = f"it had over {MAX_UNAWAITED} calls under way that await no reply"
                self._roster.expel(client, Reason.DEREGISTERED, why)

    def _serve(self, client: Client, call: Message) -> None:
        if client.deaf:
            return client.ping()
        if int(call.flags) & NO_REPLY:
            client.count_unawaited()
            if client.flooding:
                return self._cut_off(client)
        found = self._handlers.get((call.interface, call.member)) if call.path == PATH else None
        if found is None:
            return _reply(client, call, _standard(call))
        method, handler = found
        if call.signature != method.signature:
            wrong = f"{method.name} takes ({method.signature})"
            return _reply(client, call, Message.new_error(call, ErrorType.INVALID_ARGS, wrong))
        self._core.begin()
        try:
            self._interfaces[method.interface].authorize(client)
            result = handler(client, *call.body)
            if isinstance(result, CoroutineType):
                self._answer_later(client, call, method, result)
                reply = None
            else:
                reply = _success(call, method, result)
        except Exception as error:
            reply = self._failure(client, call, error)
        events = self._core.announce()
        if reply:
            _reply(client, call, reply)
        return self._core.follow_up(events)

    def _answer_later(self, client: Client, call: Message, method: Member, work: Coroutine[Any, Any, Any]) -> None:
        async def answer() -> None:
            try:
                reply = _success(call, method, await work)
            except Exception as error:
                reply = self._failure(client, call, error)
            client.pending_calls -= 1
            _reply(client, call, reply)

        if client.pending_calls >= MAX_PENDING_CALLS:
            work.close()
            raise LimitExceeded(f"a connection may have {MAX_PENDING_CALLS} calls waiting on others")
        client.pending_calls += 1
        self._core.spawn(answer())

    def _failure(self, client: Client, call: Message, error: Exception) -> Message:
        if isinstance(error, BusError):
            self._core.journal.note("refused", agent=client.agent, uid=client.uid, call=call.member, reason=str(error))
            return Message.new_error(call, ERROR_PREFIX + type(error).__name__, str(error))
        log.error("call_failed", agent=client.agent, call=call.member, exc_info=error)
        return Message.new_error(call, ErrorType.INTERNAL_ERROR, "maxd failed: see its log")


def _reply(client: Client, call: Message, reply: Message) -> None:
    if int(call.flags) & NO_REPLY:
        close_fds(reply)
    else:
        client.send(reply)


def _success(call: Message, method: Member, result: Any) -> Message:
    if isinstance(result, socket.socket):
        return Message.new_method_return(call, "h", [0], [result.detach()])
    results = result if len(method.results) > 1 else [result] * len(method.results)
    return Message.new_method_return(call, method.result_signature, to_wire(method.results, results))


def _standard(call: Message) -> Message:
    """The interfaces that every D-Bus service has."""
    if (call.interface, call.member) == (PEER, "Ping"):
        return Message.new_method_return(call)
    if (call.interface, call.member) == (PEER, "GetMachineId") and Path("/etc/machine-id").exists():
        return Message.new_method_return(call, "s", [Path("/etc/machine-id").read_text().strip()])
    if call.member == "Introspect" and (xml := introspect(call.path or "")):
        return Message.new_method_return(call, "s", [xml])
    if call.path != PATH:
        return Message.new_error(call, ErrorType.UNKNOWN_OBJECT, f"maxd's object is {PATH}")
    return Message.new_error(call, ErrorType.UNKNOWN_METHOD, f"there is no method {call.member} on {call.interface}")

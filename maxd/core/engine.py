"""The one owner of the state."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence

import structlog

from maxd.core.clock import Alarm, Clock
from maxd.core.registry import Registration, Registry
from maxd.focus.claims import Dialog
from maxd.focus.events import Event, Granted, LaunchWanted
from maxd.focus.machine import Machine
from maxd.focus.rules import Rules
from maxd.focus.terms import Reason

log = structlog.get_logger()

Observer = Callable[[Sequence[Event]], None]


class Engine:
    """Whatever happens, from a call to a wake word to a deadline, is one step. Only a step gives the machine:

        with engine.step() as machine:
            machine.set_muted(True)

    A step first lets the deadlines pass that are due. When it ends, each observer is given its events, in the order in
    which the observers were added. A step inside a step is part of the outer one. Never `await` inside a step.
    `state` and `registry` may be read at any time.
    """

    def __init__(self, rules: Rules, clock: Clock, volume: float, muted: bool) -> None:
        self.clock, self.registry = clock, Registry()
        self._machine = Machine(rules, self.registry, clock.time(), volume, muted)
        self.state = self._machine.state
        self._next_deadline = Alarm(clock, self.refresh)
        self._observers: list[Observer] = []
        self._notices: list[Event] = []
        self._waiters: dict[asyncio.Future[None], Callable[[], bool]] = {}
        self._in_step = self._unpublished = False

    def add_observer(self, observer: Observer) -> None:
        self._observers.append(observer)

    def remove_observer(self, observer: Observer) -> None:
        self._observers.remove(observer)

    @contextlib.contextmanager
    def step(self) -> Iterator[Machine]:
        if self._in_step:
            self._unpublished = True
            yield self._machine
            return
        self._in_step = True
        try:
            self._catch_up()
            yield self._machine
        finally:
            try:
                self._publish()
            finally:
                self._in_step = False

    def refresh(self) -> None:
        """A step with no command, so that observers look again."""
        with self.step():
            pass

    def notify(self, event: Event) -> None:
        """Gives the observers an event that does not come from the focus rules."""
        with self.step():
            self._notices.append(event)

    async def until(self, condition: Callable[[], bool], seconds: float = float("inf")) -> None:
        """Waits for a step after which `condition` holds, or for that long."""
        if condition():
            return
        met = asyncio.get_running_loop().create_future()
        self._waiters[met], give_up = condition, Alarm(self.clock, met.cancel)
        give_up.ring_within(seconds)
        try:
            await asyncio.wait([met])
        finally:
            give_up.cancel()
            del self._waiters[met]

    def close(self) -> None:
        self._next_deadline.cancel()

    # Who is present

    def register(self, registration: Registration) -> None:
        with self.step() as machine:
            self.registry.by_connection[registration.connection] = registration
            machine.arrived(registration.agent)

    def deregister(self, connection: str, reason: Reason) -> None:
        with self.step() as machine:
            agent = self.registry.by_connection.pop(connection).agent
            if all(other.agent != agent for other in self.registry.by_connection.values()):
                self.registry.launched_for.pop(agent, None)
                machine.left(agent, reason)

    def set_startable(self, agents: set[str]) -> None:
        with self.step():
            self.registry.startable = agents

    def launch_failed(self, agent: str) -> None:
        with self.step() as machine:
            self.registry.launched_for.pop(agent, None)
            machine.launch_failed(agent)

    def _note_launches(self, events: Sequence[Event]) -> None:
        launched_for = self.registry.launched_for
        for event in events:
            match event:
                case LaunchWanted(agent, by):
                    launched_for[agent] = by
                case Granted(Dialog(agent=agent), host=host) if launched_for.get(agent, host) != host:
                    launched_for[agent] = ""  # someone else needs it too

    def _catch_up(self) -> None:
        now = self.clock.time()
        while (deadline := self._machine.next_deadline) <= now:  # each is published by itself, to be told in order
            self._machine.advance(max(deadline, self._machine.now))
            self._publish()
        self._machine.advance(now)

    def _publish(self) -> None:
        self._unpublished = True
        while self._unpublished:  # again if an observer has changed something
            events = [*self._machine.drain(), *self._notices]
            self._notices, self._unpublished = [], False
            self._note_launches(events)
            for observer in self._observers:
                try:
                    observer(events)
                except Exception as error:  # the others still have to hear, and deadlines still have to pass
                    log.error("observer_failed", exc_info=error)
        self._next_deadline.ring_by(self._machine.next_deadline)
        for met, condition in self._waiters.items():
            if not met.done() and condition():
                met.set_result(None)

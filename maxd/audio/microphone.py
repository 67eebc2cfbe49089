"""The microphone, as the control process sees it. Audio leaves the child only while the gate has a use for it."""

import math
import socket
from collections.abc import Callable
from dataclasses import replace

from maxd.audio.gate import MicrophoneGate
from maxd.audio.messages import Captured, HearingOrders, Link, Meter, Woke
from maxd.audio.supervisor import Supervisor
from maxd.focus.state import FocusState
from maxd.models import Word


class Microphone(Supervisor):
    name, module = "microphone", "maxd.audio.capture"

    def __init__(
        self,
        reference: socket.socket,
        health_changed: Callable[[], None],
        woke: Callable[[Woke], None],
        metered: Callable[[Meter], None],
    ) -> None:
        super().__init__(reference, health_changed)
        self.gate = MicrophoneGate()
        self._woke, self._metered = woke, metered
        self._wanted = HearingOrders((), frozenset(), deaf_until=math.inf, forward=False, wakes_seen=0, meter=False)
        self._sent: HearingOrders | None = None

    def follow(
        self, state: FocusState, now: float, words: tuple[Word, ...], disarmed: frozenset[str], meter: bool
    ) -> None:
        self.gate.follow(state, now)
        deaf_until = math.inf if state.deaf else min(self._wanted.deaf_until, now)
        forward = bool(self.gate.taps)
        loads = self._wanted.loads + (words is not self._wanted.words)  # each load of the policy brings its own tuple
        self._wanted = HearingOrders(words, disarmed, deaf_until, forward, self._wanted.wakes_seen, meter, loads)
        self.update()

    def tell(self, link: Link) -> bool:
        if self._wanted != self._sent and link.send(self._wanted):
            self._sent = self._wanted
        return self._wanted == self._sent

    def forget_child(self) -> None:
        self._wanted, self._sent = replace(self._wanted, wakes_seen=0), None

    def handle(self, message: object) -> None:
        match message:
            case Captured():
                self.gate.feed(message)
            case Meter():
                self._metered(message)
            case Woke():
                if message.wake.time >= self._wanted.deaf_until:
                    self._woke(message)
                self._wanted = replace(self._wanted, wakes_seen=self._wanted.wakes_seen + 1)
                self.update()

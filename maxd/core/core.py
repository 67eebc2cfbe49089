"""Joins the focus rules to the world. Whatever happens, from a call to a wake word to a deadline, is one `step`."""

import asyncio
import contextlib
import math
import socket
from collections.abc import Callable, Coroutine, Iterator, Sequence
from pathlib import Path
from typing import Any

import structlog

from maxd.audio.messages import CardSettings, Cue, Woke
from maxd.audio.microphone import Microphone
from maxd.audio.speaker import Speaker
from maxd.core.directory import Directory
from maxd.core.journal import Journal
from maxd.core.later import Later
from maxd.core.settings import Settings
from maxd.errors import AudioUnavailable, BusError, Denied, InvalidPolicy
from maxd.focus.claims import Dialog
from maxd.focus.events import AlertSilenced, Ended, Event, Granted
from maxd.focus.floor import Floor
from maxd.focus.terms import Control, Permission, Reason
from maxd.policy.load import Loaded, load_policy
from maxd.routing.router import Router
from maxd.sharing.history import History
from maxd.sharing.items import Items
from maxd.sharing.privacy import Privacy

log = structlog.get_logger()

SWEEP_SECONDS = 30


class Core:
    def __init__(self, policy_file: Path, settings: Settings, *, system_bus: bool) -> None:
        self._policy_file, self._system_bus, self.settings = policy_file, system_bus, settings
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self.publish: Callable[[Sequence[Event]], None] = lambda _: None
        """Called at the end of every step."""
        self.reloaded: Callable[[], None] = lambda: None
        self._waiters: dict[asyncio.Future[None], Callable[[], bool]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._sweep: asyncio.TimerHandle | None = None
        self._later = Later()
        self.journal = Journal(self._later)
        self.reloads = 0
        self.meter: Any = None
        self.asking = asyncio.Lock()
        """Held while the user is asked for consent."""
        loaded = load_policy(policy_file, system_bus=system_bus)
        self.directory, self.router = Directory(), Router(settings.folder / "routing")
        self.privacy, self.items, self.history = Privacy(settings.folder), Items(), History()
        self.machine = Floor(loaded.policy.rules(), self._loop.time(), settings.volume, settings.muted)
        self.board = self.machine.board
        self._reference = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.speaker = Speaker(self._reference[0], self._audio_changed, self._audio_changed)
        self.microphone = Microphone(
            self._reference[1], self._audio_changed, self._woke, lambda meter: self.meter and self.meter(meter)
        )
        with self.step():
            self._adopt(loaded)

    async def wait_for_audio(self) -> None:
        if self.policy.audio.enabled:
            await self.speaker.reported.wait()
            await self.microphone.reported.wait()

    def close(self) -> None:
        self._wire(enabled=False)
        self._later.flush()
        self.router.close()
        self.settings.file.close()
        self.privacy.file.close()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def until(self, condition: Callable[[], bool], seconds: float | None = None) -> None:
        """Waits for a step after which `condition` holds, or for that long."""
        if not condition():
            self._waiters[future := self._loop.create_future()] = condition
            try:
                await asyncio.wait([future], timeout=seconds)
            finally:
                del self._waiters[future]

    def launch(self, agent: str, by: str) -> None:
        self.directory.launched_by[agent] = by
        self.directory.launch(agent)

    def sweep_soon(self) -> None:
        """Makes sure that items and history leave memory once they have expired, even if nobody looks at them."""

        def sweep() -> None:
            self._sweep = None
            if [*self.items.all(), *self.history.lines()]:
                self.sweep_soon()

        self._sweep = self._sweep or self._loop.call_later(SWEEP_SECONDS, sweep)

    @contextlib.contextmanager
    def step(self) -> Iterator[Floor]:
        self.begin()
        try:
            yield self.machine
        finally:
            self.follow_up(self.announce())

    def begin(self) -> None:
        """A step's three parts are public so that a call's reply can go out between the last two."""
        now = self._loop.time()
        while (deadline := self.machine.next_deadline) <= now:  # each is a step of its own, to be told in order
            self.machine.advance(max(deadline, self.machine.now))
            self.follow_up(self.announce())
        self.machine.advance(now)

    def announce(self) -> Sequence[Event]:
        audio = self.policy.audio.enabled
        self.machine.set_flowing(audio and self.speaker.is_playing(self.board.dialog))
        events, board = self.machine.drain(), self.board
        if audio:  # before anyone is told, so that what they are told already holds
            disarmed = frozenset(word for word, control in self._commands.items() if not board.armed(control))
            self.microphone.follow(board, self.machine.now, self._words, disarmed, bool(self.meter))
            self.speaker.follow(board, self.policy.audio.duck_db)
            for event in events:
                self._sound(event)
        self.publish(events)
        return events

    def follow_up(self, events: Sequence[Event]) -> None:
        for future, condition in self._waiters.items():
            if not future.done() and condition():
                future.set_result(None)
        if events:
            self.journal.record(events)
            self._launch_for(events)
        self.settings.keep(self.board.volume, self.board.muted)
        self._later.do(self._set_timer)

    def _set_timer(self) -> None:
        if (deadline := self.machine.next_deadline) < (self._timer.when() if self._timer else math.inf):
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_at(deadline, self._deadline_due)

    def _launch_for(self, events: Sequence[Event]) -> None:
        chain = self.board.chain
        if chain and chain.dialog.launching and any(isinstance(e, Granted) and e.claim is chain.dialog for e in events):
            self.launch(chain.dialog.agent, by=chain.dialogs[-2].agent if len(chain.dialogs) > 1 else "")

    def _deadline_due(self) -> None:
        self._timer = None
        with self.step():
            pass

    def _sound(self, event: Event) -> None:
        match event:
            case Granted(chime=True) if self.policy.audio.chime:
                self.speaker.cue(Cue.WAKE, self.board.volume)
            case Ended(lets_user_down=True):
                self.speaker.cue(Cue.FAILURE, self.board.volume)
            case AlertSilenced(alert):
                self.speaker.cue(Cue.ALERT, max(self.board.volume, self.board.rules.activities[alert.type].min_volume))

    # The policy

    def reload(self) -> None:
        """Call it within a step."""
        try:
            loaded = load_policy(self._policy_file, system_bus=self._system_bus)
        except InvalidPolicy as error:
            log.error("reload_failed", reason=str(error))
            raise
        self.machine.set_rules(loaded.policy.rules())
        self._adopt(loaded)
        self.reloads += 1
        self.reloaded()
        self.journal.note("reloaded", policy=str(self._policy_file))

    def _adopt(self, loaded: Loaded) -> None:
        self.policy, self.uids, self._bindings = loaded.policy, loaded.uids, loaded.bindings
        self._words = tuple(binding.word for binding in loaded.bindings.values())
        self._commands = {word: b.target for word, b in loaded.bindings.items() if isinstance(b.target, Control)}
        self._wire(self.policy.audio.enabled)
        if self.privacy.policy != self.policy.sharing:
            self.items.forget_consent()
        self.privacy.policy = self.policy.sharing
        self.router.configure(
            self.policy.routing, loaded.manifests, self.policy.agents, self._policy_file.absolute().parent
        )

    def words_of(self, agent: str) -> list[str]:
        return [
            word for word, binding in self._bindings.items() if binding.target == agent and word not in self._commands
        ]

    def _wire(self, enabled: bool) -> None:
        audio = self.policy.audio
        capture = CardSettings(
            audio.input, audio.input_channels, audio.input_channel, audio.input_gain_db, audio.echo_cancelling
        )
        self.speaker.wire(CardSettings(audio.output) if enabled else None)
        self.microphone.wire(capture if enabled else None)
        if not enabled:
            self.speaker.close_streams()
            self.microphone.gate.close()

    # Audio

    def need_audio(self) -> None:
        if not self.policy.audio.enabled:
            raise AudioUnavailable("the policy has audio.enabled set to false")

    def need_microphone(self) -> None:
        """Raises if the daemon should have a microphone and has none."""
        if self.policy.audio.enabled and not self.microphone.health.working:
            raise AudioUnavailable(f"there is no microphone: {self.microphone.status}")

    def wake(self, agent: str, cause: dict[str, object], *, reported: bool = False) -> Dialog:
        """Call it within a step. The user hears a refusal."""
        if reported:  # first, or an agent without it could sound the refusal
            self.machine.need(agent, Permission.OWN_WAKE_ENGINE)
        try:
            self.need_microphone()
            return self.machine.wake(agent, cause, reported=reported)
        except (Denied, AudioUnavailable):
            self.speaker.cue(Cue.FAILURE, self.board.volume)
            raise

    def _audio_changed(self) -> None:
        with self.step() as machine:
            if not self.microphone.health.working:
                machine.stop_listening(Reason.MICROPHONE_LOST)

    def _woke(self, woke: Woke) -> None:
        if binding := self._bindings.get(woke.wake.word):
            self.journal.note("word_heard", word=woke.wake.word, score=round(woke.wake.score, 2))
            if isinstance(binding.target, Control):
                self._command(binding.target)
            else:
                self._wake_by_word(binding.target, woke)

    def _command(self, control: Control) -> None:
        with self.step() as machine:
            if self.board.armed(control):
                machine.stop() if control is Control.STOP else machine.invoke(control)

    def _wake_by_word(self, agent: str, woke: Woke) -> None:
        cause: dict[str, object] = {
            "kind": "wake_word",
            "word": woke.wake.word,
            "score": woke.wake.score,
            "level": woke.wake.level,
            "time": woke.wake.time,
        }
        if self.board.allows(agent, Permission.WAKE_WORD_AUDIO):
            cause["audio"] = woke.wake.audio
        try:
            with self.step():
                dialog = self.wake(agent, cause)
        except BusError as error:
            self.journal.note("refused", agent=agent, call="wake word", reason=str(error))
        else:
            self.microphone.gate.begin_with(dialog, woke.since)

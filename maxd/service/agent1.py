"""`org.maxd.Agent1`. `docs/dbus-agent.md` is its manual."""

import io
import socket
from collections.abc import Awaitable
from dataclasses import dataclass
from enum import StrEnum, auto

from maxd.core.audio import Audio
from maxd.core.engine import Engine
from maxd.core.registry import QuestionKind, Registration
from maxd.core.settings import Settings
from maxd.core.timers import ListedTimer, ListedTimers, TimerKind
from maxd.core.wakes import Wakes
from maxd.core.word_choices import Sensitivity
from maxd.errors import InvalidArgument
from maxd.focus.causes import Reported
from maxd.focus.controls import Control
from maxd.focus.terms import ActivityType, DialogState, Mixability, Permission, Priority, Reason
from maxd.policy.sharing import Layer
from maxd.routing.router import Router
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.service.clients import Clients
from maxd.service.subscriptions import Subscriptions

LATEST_TIME = 10**11  # any calendar library can show a time before this


class Then(StrEnum):
    SPEAK = auto()
    END = auto()


@dataclass
class Agent1:
    _engine: Engine
    _clients: Clients
    _subscriptions: Subscriptions
    _audio: Audio
    _wakes: Wakes
    _settings: Settings
    _router: Router
    _timers: ListedTimers

    def register(self, client: Client, agent: str, options: Options) -> None:
        given = arguments.options(options, manifest="s", layers="as", answers="as")
        layers = frozenset(arguments.terms(Layer, given.get("layers", [])))
        answers = frozenset(arguments.terms(QuestionKind, given.get("answers", [])))
        self._clients.check_register(client, agent)
        self._router.declare_json(agent, given.get("manifest"))
        self._clients.register(client, Registration(agent, client.name, layers, answers))

    def ready(self, client: Client) -> None:
        with self._engine.step() as machine:
            machine.ready(client.actor)

    def deregister(self, client: Client) -> None:
        self._clients.deregister(client, Reason.DEREGISTERED, f"{client.actor} asked to")

    def get_grants(self, client: Client) -> dict[str, object]:
        rule = self._engine.state.rules.actors[client.actor]
        words = self._wakes.words_of(client.actor)
        return {"allow": sorted(rule.permissions), "wake_words": words, "max_level": rule.max_level}

    def get_wake_words(self, client: Client) -> dict[str, object]:
        return self._wakes.offer_to(client.actor)

    def choose_wake_words(self, client: Client, choice: Options) -> Awaitable[None]:
        given = arguments.options(choice, words="as", sensitivity="s")
        sensitivity = arguments.term(Sensitivity, given["sensitivity"]) if "sensitivity" in given else None
        return self._wakes.choose(client.actor, given.get("words"), sensitivity)

    # Dialogs

    def request_dialog(self, client: Client, priority: str, options: Options) -> int:
        arguments.options(options)
        with self._engine.step() as machine:
            return self._clients.own(client, machine.request_dialog(client.actor, arguments.term(Priority, priority)))

    def report_wake(self, client: Client, word: str) -> int:
        return self._wakes.open(client.actor, Reported(arguments.name(word))).id

    def listen(self, client: Client, id: int) -> list[Control]:
        with self._engine.step() as machine:
            return machine.listen(client.claim(id))

    def think(self, client: Client, id: int) -> None:
        with self._engine.step() as machine:
            machine.move(client.claim(id), DialogState.THINKING)

    def speak(self, client: Client, id: int) -> None:
        with self._engine.step() as machine:
            machine.move(client.claim(id), DialogState.SPEAKING)

    def invoke_control(self, client: Client, id: int, name: str, options: Options) -> bool | Awaitable[bool]:
        given = arguments.options(options, then="s", value="d")
        then = arguments.term(Then, given["then"]) if "then" in given else None
        control = arguments.term(Control, name)
        with self._engine.step() as machine:
            ran = machine.invoke_offered(client.claim(id), control, given.get("value"), then)
        return self._settings.once_saved(ran) if control.is_saved else ran

    # Activities, and any claim

    def request_activity(self, client: Client, type: str, mixability: str, options: Options) -> tuple[int, str, str]:
        given = arguments.options(options, announcement="b", replace="b", secret="b")
        kind = arguments.term(ActivityType, type), arguments.term(Mixability, mixability)
        with self._engine.step() as machine:
            activity = machine.request_activity(client.actor, *kind, **given)
            return self._clients.own(client, activity), *activity.standing

    def end(self, client: Client, id: int) -> None:
        with self._engine.step() as machine:
            machine.end(client.claim(id))

    def set_held(self, client: Client, id: int, held: bool) -> None:
        with self._engine.step() as machine:
            machine.set_held(client.claim(id), held)

    def set_controls(self, client: Client, id: int, controls: list[str]) -> None:
        with self._engine.step() as machine:
            machine.set_controls(client.claim(id), arguments.terms(Control, controls))

    # Experiences

    def set_experience(self, client: Client, id: int, name: str) -> None:
        with self._engine.step() as machine:
            machine.set_experience(client.claim(id), arguments.name_or_nothing(name))

    def add_static_experience(self, client: Client, name: str, priority: int) -> None:
        with self._engine.step() as machine:
            machine.add_static(client.actor, arguments.name(name), priority)

    def remove_static_experience(self, client: Client, name: str) -> None:
        with self._engine.step() as machine:
            machine.remove_static(client.actor, name)

    def clear_static_experiences(self, client: Client) -> None:
        with self._engine.step() as machine:
            machine.clear_statics(client.actor)

    def set_timers(self, client: Client, timers: list[Options]) -> None:
        self._timers.set(client.actor, [_listed_timer(timer) for timer in timers])

    # Volume and mute

    def watch_settings(self, client: Client) -> None:
        self._subscriptions.follow_settings(client)

    def request_volume(self, client: Client, volume: float) -> None:
        with self._engine.step() as machine:
            machine.state.need(client.actor, Permission.VOLUME)
            machine.set_volume(volume)

    def request_muted(self, client: Client, muted: bool) -> Awaitable[None]:
        with self._engine.step() as machine:
            machine.state.need(client.actor, Permission.MUTE if muted else Permission.UNMUTE)
            machine.set_muted(muted)
        return self._settings.once_saved(None)

    # Streams

    def open_microphone(self, client: Client, id: int) -> socket.socket:
        client.check_descriptors()
        return self._audio.open_microphone(client.claim(id))

    def open_standing_microphone(self, client: Client) -> socket.socket:
        client.check_descriptors()
        return self._audio.open_standing_microphone(client.actor)

    def open_alert_sound(self, client: Client) -> io.FileIO:
        _ = client.actor  # only a registered agent has one
        client.check_descriptors()
        return self._audio.open_alert_sound()

    def open_speaker(self, client: Client, id: int, rate: int, channels: int) -> socket.socket:
        client.check_descriptors()
        return self._audio.open_speaker(client.claim(id), rate, channels)


def _listed_timer(fields: Options) -> ListedTimer:
    given = arguments.options(fields, id="u", kind="s", due="d", paused_with="d", weekdays="u", label="s")
    if "id" not in given:
        raise InvalidArgument("a timer needs an id")
    if not all(0 <= given.get(key, 0) < LATEST_TIME for key in ("due", "paused_with")):
        raise InvalidArgument(f"a timer's due and paused_with are seconds, from 0 to {LATEST_TIME}")
    arguments.name_or_nothing(given.get("label", ""))
    return ListedTimer(kind=arguments.term(TimerKind, given.pop("kind", TimerKind.TIMER)), **given)

"""`org.maxd.Agent1`. `docs/dbus-agent.md` is its manual."""

import socket
from enum import StrEnum, auto

from maxd.core.directory import Member, Question
from maxd.errors import NotAuthorized, WrongState
from maxd.focus.terms import ActivityType, Control, DialogState, Mixability, Permission, Priority, Reason
from maxd.policy.sharing import Layer
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.service.handler import Handler


class Then(StrEnum):
    SPEAK = auto()
    END = auto()


class Agent1(Handler):
    def register(self, client: Client, agent: str, options: Options) -> None:
        given = arguments.options(options, manifest="s", layers="as", answers="as")
        layers = frozenset(arguments.terms(Layer, given.get("layers", [])))
        answers = frozenset(arguments.terms(Question, given.get("answers", [])))
        self._roster.check_register(client, agent)
        self._core.router.declare_json(agent, given.get("manifest"))
        self._roster.register(client, agent, Member(layers, answers, client.signal))

    def ready(self, client: Client) -> None:
        self._machine.ready(client.actor)

    def deregister(self, client: Client) -> None:
        self._roster.deregister(client, Reason.DEREGISTERED, f"{client.actor} asked to")

    def get_grants(self, client: Client) -> dict[str, object]:
        rule = self._core.board.rules.actors[client.actor]
        return {
            "allow": sorted(rule.permissions),
            "wake_words": self._core.words_of(client.actor),
            "max_level": rule.max_level,
        }

    def request_dialog(self, client: Client, priority: str, options: Options) -> int:
        arguments.options(options)
        dialog = self._machine.request_dialog(client.actor, arguments.term(Priority, priority))
        self._roster.own(client, dialog)
        return dialog.id

    def report_wake(self, client: Client, word: str) -> int:
        return self._core.wake(client.actor, {"kind": "reported", "word": arguments.name(word)}, reported=True).id

    def listen(self, client: Client, id: int) -> list[Control]:
        claim = self._claim(client, id)
        self._core.need_microphone()
        return self._machine.listen(claim)

    def think(self, client: Client, id: int) -> None:
        self._machine.move(self._claim(client, id), DialogState.THINKING)

    def speak(self, client: Client, id: int) -> None:
        self._machine.move(self._claim(client, id), DialogState.SPEAKING)

    def invoke_control(self, client: Client, id: int, control: str, options: Options) -> bool:
        given = arguments.options(options, then="s", value="d")
        then = arguments.term(Then, given["then"]) if "then" in given else None
        claim = self._claim(client, id)
        return self._machine.invoke_offered(claim, arguments.term(Control, control), given.get("value"), then)

    def request_activity(self, client: Client, type: str, mixability: str, options: Options) -> tuple[int, str, str]:
        arguments.options(options)
        kind = arguments.term(ActivityType, type), arguments.term(Mixability, mixability)
        activity = self._machine.request_activity(client.actor, *kind)
        self._roster.own(client, activity)
        return activity.id, *activity.standing

    def end(self, client: Client, id: int) -> None:
        self._machine.end(self._claim(client, id))

    def set_controls(self, client: Client, id: int, controls: list[str]) -> None:
        self._machine.set_controls(self._claim(client, id), arguments.terms(Control, controls))

    def set_experience(self, client: Client, id: int, name: str) -> None:
        self._machine.set_experience(self._claim(client, id), arguments.name_or_nothing(name))

    def add_static_experience(self, client: Client, name: str, priority: int) -> None:
        self._machine.add_static(client.actor, arguments.name(name), priority)

    def remove_static_experience(self, client: Client, name: str) -> None:
        self._machine.remove_static(client.actor, name)

    def clear_static_experiences(self, client: Client) -> None:
        self._machine.clear_statics(client.actor)

    def set_held(self, client: Client, id: int, held: bool) -> None:
        self._machine.set_held(self._claim(client, id), held)

    def watch_settings(self, client: Client) -> None:
        if not self._roster.may_watch_settings(client.actor):
            raise NotAuthorized(f"the policy allows {client.actor} none of volume, mute and unmute")
        self._roster.settings_watchers[client] = None

    def request_volume(self, client: Client, volume: float) -> None:
        self._machine.need(client.actor, Permission.VOLUME)
        self._machine.set_volume(volume)

    def request_muted(self, client: Client, muted: bool) -> None:
        self._machine.need(client.actor, Permission.MUTE if muted else Permission.UNMUTE)
        self._machine.set_muted(muted)

    def open_microphone(self, client: Client, id: int) -> socket.socket:
        claim = self._claim(client, id)
        self._before_stream(client)
        self._core.need_microphone()
        return self._core.microphone.gate.open(claim)

    def open_standing_microphone(self, client: Client) -> socket.socket:
        agent = client.actor
        self._before_stream(client)
        return self._core.microphone.gate.open_standing(agent, self._core.board)

    def open_speaker(self, client: Client, id: int, rate: int, channels: int) -> socket.socket:
        claim = self._claim(client, id)
        if claim in self._core.board.waiting:
            raise WrongState("the event is still waiting for the floor")
        self._before_stream(client)
        return self._core.speaker.open(claim, rate, channels)

    def _before_stream(self, client: Client) -> None:
        self._core.need_audio()
        client.check_descriptors()

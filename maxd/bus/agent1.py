"""`org.maxd.Agent1`: each method checks its arguments, then gives one command. `docs/dbus-agent.md` is its manual."""

import socket
from enum import StrEnum, auto

from dbus_fast import Variant

from maxd.bus import arguments
from maxd.bus.client import Client
from maxd.bus.roster import Roster
from maxd.control.core import Core
from maxd.errors import LimitExceeded
from maxd.focus.claims import Claim
from maxd.focus.terms import ActivityType, Control, DialogState, Mixability, Priority, Reason

Options = dict[str, Variant]


class Then(StrEnum):
    SPEAK = auto()
    END = auto()


class Agent1:
    def __init__(self, core: Core, roster: Roster) -> None:
        self._core, self._machine, self._roster = core, core.machine, roster

    def authorize(self, client: Client) -> None:
        """Anyone may call; all but `Register` then need a registered connection."""

    def _claim(self, client: Client, id: int) -> Claim:
        return client.claim(id, self._core.board.claims)

    def register(self, client: Client, agent: str, options: Options) -> None:
        arguments.options(options)
        self._roster.register(client, agent)

    def ready(self, client: Client) -> None:
        self._machine.ready(client.actor)

    def deregister(self, client: Client) -> None:
        self._roster.deregister(client, Reason.DEREGISTERED, f"{client.actor} asked to")

    def request_dialog(self, client: Client, priority: str, options: Options) -> int:
        arguments.options(options)
        turn = self._machine.request_dialog(client.actor, arguments.term(Priority, priority))
        self._roster.own(client, turn)
        return turn.id

    def report_wake(self, client: Client, word: str) -> int:
        return self._core.wake(client.actor, {"kind": "reported", "word": arguments.name(word)}, reported=True).id

    def listen(self, client: Client, id: int) -> list[str]:
        claim = self._claim(client, id)
        self._core.need_microphone()
        return list(map(str, self._machine.listen(claim)))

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
        return activity.id, str(activity.standing.focus), str(activity.standing.mixing)

    def end(self, client: Client, id: int) -> None:
        self._machine.end(self._claim(client, id))

    def set_controls(self, client: Client, id: int, controls: list[str]) -> None:
        if len(controls) > 64:
            raise LimitExceeded("a list of controls has at most 64 items")
        self._machine.set_controls(self._claim(client, id), [arguments.term(Control, name) for name in controls])

    def set_experience(self, client: Client, id: int, name: str) -> None:
        self._machine.set_experience(self._claim(client, id), name and arguments.name(name))

    def add_static_experience(self, client: Client, name: str, priority: int) -> None:
        self._machine.add_static(client.actor, arguments.name(name), priority)

    def remove_static_experience(self, client: Client, name: str) -> None:
        self._machine.remove_static(client.actor, name)

    def clear_static_experiences(self, client: Client) -> None:
        self._machine.clear_statics(client.actor)

    def set_held(self, client: Client, id: int, held: bool) -> None:
        self._machine.set_held(self._claim(client, id), held)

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
        self._before_stream(client)
        return self._core.speaker.open(claim, rate, channels)

    def _before_stream(self, client: Client) -> None:
        self._core.need_audio()
        client.check_descriptors()

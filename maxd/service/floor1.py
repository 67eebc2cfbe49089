"""`org.maxd.Floor1`: hand-overs and events. `docs/dbus-floor.md` is its manual."""

from collections.abc import Coroutine
from typing import Any

from maxd.control import handovers
from maxd.control.handovers import Request
from maxd.errors import InvalidArgument, LimitExceeded, NotAuthorized, WrongState
from maxd.focus.claims import Turn
from maxd.focus.terms import Reason
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.service.handler import Handler
from maxd.sharing.items import MAX_ITEMS

MAX_TARGETS = 16
EVENT_PATIENCE = 300.0
QUESTION = {"text": "s", "intent": "s", "slots": "s", "language": "s", "purpose": "s"}
HANDOVER = {"to": "as", "audio": "b", "voice": "s", "history": "b", "items": "as", "writable": "as"}


class Floor1(Handler):
    def transfer(self, client: Client, id: int, agent: str) -> None:
        self._machine.transfer(self._claim(client, id), agent)

    def delegate(self, client: Client, id: int, request: Options) -> None:
        turn = self._turn(client, id)
        given = arguments.options(request, **QUESTION, **HANDOVER)
        targets = given.get("to", [])
        if len(targets) > MAX_TARGETS:
            raise LimitExceeded(f"a request names at most {MAX_TARGETS} agents")
        if not targets and not given.get("text"):
            raise InvalidArgument("give the agents to try, or text for the router to choose by")
        wanted = self._request(turn, given), [self._other(client, agent) for agent in targets]
        self._core.spawn(handovers.delegate(self._core, self._machine.suspend(turn), *wanted))

    def consult(self, client: Client, id: int, agent: str, request: Options) -> Coroutine[Any, Any, dict[str, Any]]:
        dialog = self._core.board.dialog
        being_asked = dialog and dialog.turn.asks_consent and dialog.turns[-2] is self._claim(client, id)
        turn = dialog.turns[-2] if dialog and being_asked else self._turn(client, id)  # about an earlier consultation
        question = self._request(turn, arguments.options(request, **QUESTION))
        return handovers.consult(self._core, turn, self._other(client, agent), question)

    def get_request_audio(self, client: Client, id: int) -> bytes:
        turn = self._turn(client, id)
        if not (turn.cause and turn.cause.get("audio")):
            raise WrongState("this dialog was given no audio")
        return bytes(self._core.microphone.gate.utterances.get(turn, b""))

    def decline(self, client: Client, id: int) -> None:
        self._machine.give_back(self._claim(client, id), Reason.DECLINED)

    def give_back(self, client: Client, id: int, options: Options) -> None:
        given = arguments.options(options, result="s", failed="b")
        result = arguments.json(given["result"]) if "result" in given else None
        self._machine.give_back(
            self._claim(client, id), Reason.FAILED if given.get("failed") else Reason.FINISHED, result
        )

    def take_back(self, client: Client, id: int) -> None:
        self._machine.take_back(self._claim(client, id))

    def consent(self, client: Client, id: int, granted: bool) -> None:
        self._machine.answer_consent(granted, self._claim(client, id))

    def answer(self, client: Client, question: int, answer: Options) -> None:
        given = arguments.options(answer, confidence="d", result="s", granted="b", writable="b")
        if not 0 <= given.get("confidence", 0) <= 1:
            raise InvalidArgument("confidence is from 0 to 1")
        arguments.json(given.get("result", "null"))
        self._core.directory.answer(client.actor, question, given)

    def post_event(self, client: Client, level: int, options: Options) -> int:
        patience = arguments.options(options, wait="d").get("wait", EVENT_PATIENCE)
        turn = self._machine.post_event(client.actor, level, patience)
        self._roster.own(client, turn)
        return turn.id

    def terminate(self, client: Client, agent: str) -> None:
        if self._core.directory.launched_by.get(agent) != client.actor or agent not in self._roster.agents:
            raise NotAuthorized("an agent may terminate only one that is running because it was handed something")
        if any(claim.agent == agent for claim in self._core.board.all_claims):
            raise WrongState(f"{agent} is busy")
        self._roster.terminate(agent)

    def _turn(self, client: Client, id: int) -> Turn:
        return self._core.board.dialog_of(self._claim(client, id)).turn

    def _other(self, client: Client, agent: str) -> str:
        if agent == client.actor or agent not in self._core.policy.agents:
            raise InvalidArgument(f"the policy has no other agent {arguments.quoted(agent)}")
        return agent

    def _request(self, turn: Turn, given: dict[str, Any]) -> Request:
        names = dict.fromkeys(given.get("items", []), False) | dict.fromkeys(given.get("writable", []), True)
        if len(names) > MAX_ITEMS:
            raise LimitExceeded(f"a request carries at most {MAX_ITEMS} items")
        inherited_voice = turn.cause.get("voice", "") if turn.cause else ""
        request = Request(
            text=arguments.text(given.get("text", "")),
            slots=arguments.json(given.get("slots", "{}"), must_be=dict),
            audio=given.get("audio", False) and turn in self._core.microphone.gate.utterances,
            history=given.get("history", False),
            items={self._own_item(turn.agent, name): writable for name, writable in names.items()},
            intent=arguments.name_or_nothing(given.get("intent", "")),
            language=arguments.name_or_nothing(given.get("language", "")),
            purpose=arguments.name_or_nothing(given.get("purpose", "")),
            voice=arguments.name_or_nothing(given.get("voice", inherited_voice)),
        )
        if not request.layers:
            raise InvalidArgument("a request needs text, an intent, or the audio of a listen")
        if (request.items or request.history) and not request.purpose:
            raise InvalidArgument("items and history are shared for a stated purpose")
        return request

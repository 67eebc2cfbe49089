"""`org.maxd.Floor1`: hand-overs and events. `docs/dbus-floor.md` is its manual."""

from collections.abc import Coroutine
from typing import Any

from maxd.core import handovers
from maxd.core.handovers import Request
from maxd.errors import InvalidArgument, LimitExceeded, NotAuthorized, WrongState
from maxd.focus.claims import Dialog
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
        dialog = self._dialog(client, id)
        given = arguments.options(request, **QUESTION, **HANDOVER)
        targets = given.get("to", [])
        if len(targets) > MAX_TARGETS:
            raise LimitExceeded(f"a request names at most {MAX_TARGETS} agents")
        if not targets and not given.get("text"):
            raise InvalidArgument("give the agents to try, or text for the router to choose by")
        wanted = self._request(dialog, given), [self._other(client, agent) for agent in targets]
        self._core.spawn(handovers.delegate(self._core, self._machine.suspend(dialog), *wanted))

    def consult(self, client: Client, id: int, agent: str, request: Options) -> Coroutine[Any, Any, dict[str, Any]]:
        chain = self._core.board.chain
        being_asked = chain and chain.dialog.asks_consent and chain.dialogs[-2] is self._claim(client, id)
        dialog = (
            chain.dialogs[-2] if chain and being_asked else self._dialog(client, id)
        )  # about an earlier consultation
        question = self._request(dialog, arguments.options(request, **QUESTION))
        return handovers.consult(self._core, dialog, self._other(client, agent), question)

    def get_request_audio(self, client: Client, id: int) -> bytes:
        dialog = self._dialog(client, id)
        if not (dialog.cause and dialog.cause.get("audio")):
            raise WrongState("this dialog was given no audio")
        return bytes(self._core.microphone.gate.utterances.get(dialog, b""))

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
        dialog = self._machine.post_event(client.actor, level, patience)
        self._roster.own(client, dialog)
        return dialog.id

    def terminate(self, client: Client, agent: str) -> None:
        if self._core.directory.launched_by.get(agent) != client.actor or agent not in self._roster.agents:
            raise NotAuthorized("an agent may terminate only one that is running because it was handed something")
        if any(claim.agent == agent for claim in self._core.board.all_claims):
            raise WrongState(f"{agent} is busy")
        self._roster.terminate(agent)

    def _dialog(self, client: Client, id: int) -> Dialog:
        return self._core.board.chain_of(self._claim(client, id)).dialog

    def _other(self, client: Client, agent: str) -> str:
        if agent == client.actor or agent not in self._core.policy.agents:
            raise InvalidArgument(f"the policy has no other agent {arguments.quoted(agent)}")
        return agent

    def _request(self, dialog: Dialog, given: dict[str, Any]) -> Request:
        names = dict.fromkeys(given.get("items", []), False) | dict.fromkeys(given.get("writable", []), True)
        if len(names) > MAX_ITEMS:
            raise LimitExceeded(f"a request carries at most {MAX_ITEMS} items")
        inherited_voice = dialog.cause.get("voice", "") if dialog.cause else ""
        request = Request(
            text=arguments.text(given.get("text", "")),
            slots=arguments.json(given.get("slots", "{}"), must_be=dict),
            audio=given.get("audio", False) and dialog in self._core.microphone.gate.utterances,
            history=given.get("history", False),
            items={self._own_item(dialog.agent, name): writable for name, writable in names.items()},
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

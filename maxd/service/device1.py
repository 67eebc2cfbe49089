"""`org.maxd.Device1`, which only callers with device rights reach. `docs/dbus-device.md` is its manual."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from maxd.bus.interfaces import records
from maxd.core.counters import Counters
from maxd.core.engine import Engine
from maxd.core.settings import Settings
from maxd.core.timers import ListedTimers
from maxd.core.wakes import Wakes
from maxd.errors import InvalidArgument, WrongState
from maxd.focus.causes import Button
from maxd.focus.controls import Control
from maxd.policy.sharing import ANY, Layer
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.service.clients import Clients
from maxd.service.overview import Overview, Records
from maxd.service.subscriptions import Subscriptions
from maxd.sharing.consent import Consent
from maxd.sharing.context import Context
from maxd.sharing.privacy import Privacy


@dataclass
class Device1:
    _engine: Engine
    _clients: Clients
    _subscriptions: Subscriptions
    _wakes: Wakes
    _settings: Settings
    _privacy: Privacy
    _consent: Consent
    _context: Context
    _counters: Counters
    _timers: ListedTimers
    _overview: Overview
    _describe: Callable[[], dict[str, Any]]
    _reload: Callable[[], None]

    def get_state(self, _: Client) -> dict[str, Any]:
        return self._describe()

    def get_metrics(self, _: Client) -> str:
        return self._counters.text()

    def subscribe(self, client: Client) -> None:
        self._subscriptions.follow_state(client)

    def watch(self, client: Client) -> None:
        self._subscriptions.follow_meter(client)

    def reload(self, _: Client) -> None:
        self._reload()

    def terminate_agent(self, _: Client, agent: str) -> None:
        if not (client := self._clients.of_agent(agent)):
            raise InvalidArgument(f"no agent {arguments.quoted(agent)} is running")
        self._clients.terminate(client)

    # For an owner's screen

    def subscribe_revisions(self, client: Client) -> None:
        self._subscriptions.follow_revisions(client)

    def get_device(self, _: Client) -> dict[str, Any]:
        return self._overview.device()

    def get_flows(self, _: Client) -> Records:
        return self._overview.flows()

    def get_timeline(self, _: Client) -> Records:
        return self._overview.timeline()

    def get_timers(self, _: Client) -> Records:
        return self._overview.timers()

    def cancel_timer(self, _: Client, agent: str, id: int) -> None:
        if not self._timers.has(agent, id) or not (keeper := self._clients.of_agent(agent)):
            raise InvalidArgument(f"{arguments.quoted(agent)} lists no timer {id}")
        keeper.signal("TimerCancelled", id)

    # Buttons

    def press_pair(self, _: Client) -> None:
        self._overview.pair_presses += 1

    def wake(self, _: Client, agent: str) -> int:
        return self._wakes.open(agent, Button()).id

    def invoke_control(self, _: Client, name: str, options: Options) -> bool | Awaitable[bool]:
        control, value = arguments.term(Control, name), arguments.options(options, value="d").get("value")
        with self._engine.step() as machine:
            ran = machine.invoke(control, value)
        return self._settings.once_saved(ran) if control.is_saved else ran

    def stop(self, _: Client) -> None:
        with self._engine.step() as machine:
            machine.stop()

    def stop_alerts(self, _: Client) -> None:
        with self._engine.step() as machine:
            machine.stop_alerts()

    def enter_setup(self, _: Client, actor: str) -> None:
        with self._engine.step() as machine:
            machine.enter_setup(actor)

    def exit_setup(self, _: Client) -> None:
        with self._engine.step() as machine:
            machine.exit_setup()

    def set_muted(self, _: Client, muted: bool) -> Awaitable[None]:
        with self._engine.step() as machine:
            machine.set_muted(muted)
        return self._settings.once_saved(None)

    def set_volume(self, _: Client, volume: float) -> None:
        with self._engine.step() as machine:
            machine.set_volume(volume)

    # Privacy

    def confirm(self, _: Client, granted: bool) -> Awaitable[None]:
        self._consent.answer(granted, asker=None)
        return self._privacy.file.saved()

    def answer_question(self, _: Client, dialog: int, granted: bool) -> Awaitable[None]:
        if not (asking := self._engine.state.dialog) or asking.id != dialog:
            raise WrongState("that question is over")
        self._consent.answer(granted, asker=None, was_read=True)
        return self._privacy.file.saved()

    def forget_answers(self, _: Client, giver: str, receiver: str, granted: bool) -> Awaitable[None]:
        self._privacy.forget_answers(giver, receiver, granted)
        self._context.items.forget_consent()
        return self._privacy.file.saved()

    def get_privacy(self, _: Client) -> dict[str, Any]:
        stored, items = self._privacy.export().model_dump(mode="json"), self._context.items.all()
        return {
            "answers": records(stored["answers"]),
            "record": records(stored["record"]),
            "items": records({"owner": it.owner, "name": it.name, "shared_with": list(it.grants)} for it in items),
            "history_lines": len(self._context.history.lines),
            "problem": self._privacy.problem or None,
        }

    def revoke(self, _: Client, giver: str, receiver: str, layers: list[str]) -> Awaitable[None]:
        rules = self._engine.state.rules
        giver, receiver = giver if giver == ANY else arguments.agent(giver, rules), arguments.agent(receiver, rules)
        self._privacy.revoke(giver, receiver, arguments.terms(Layer, layers) or list(Layer))
        return self._privacy.file.saved()

    def allow(self, _: Client, receiver: str) -> Awaitable[list[dict[str, str]]]:
        held_back = self._privacy.allow(arguments.agent(receiver, self._engine.state.rules))
        return self._once_saved([{"giver": flow.giver, "layer": flow.layer} for flow in held_back])

    async def _once_saved(self, reply: list[dict[str, str]]) -> list[dict[str, str]]:
        await self._privacy.file.saved()
        return reply

    def reset_consent(self, _: Client, giver: str, receiver: str) -> Awaitable[None]:
        self._privacy.reset(giver, receiver)
        self._context.items.forget_consent()
        return self._privacy.file.saved()

    def erase(self, _: Client) -> Awaitable[None]:
        return self._context.erase()

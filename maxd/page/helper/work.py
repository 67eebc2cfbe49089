"""Carries out one request."""

import asyncio
import contextlib
import fcntl
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from maxd.bus.proxy import Proxy
from maxd.doctor import Finding
from maxd.errors import MaxdError
from maxd.focus.terms import DEVICE
from maxd.guide import pairing, trial, undo
from maxd.guide.plan import Plan
from maxd.guide.present import Present
from maxd.install import speech
from maxd.install import system as at
from maxd.install.agents import installed_agents
from maxd.install.change import EditedMeanwhile, uninterrupted
from maxd.install.launch import launch_of
from maxd.install.system import System, naming_files
from maxd.page.helper import offer, requests
from maxd.page.helper.requests import Change, Plain, Restart, Undo
from maxd.page.helper.wire import PATIENCE, Wire

if TYPE_CHECKING:
    from maxd.hearing.training.preparation import Track

LOCK = Path("/run/maxd-page-helper.lock")

Trainer = Callable[[str, "Track", Callable[[str], None]], Path]
"""Makes a phrase's model. It is given what shows its progress, and what takes its warnings."""


class Work:
    def __init__(self, system: System, bus: str, wire: Wire, trainer: Trainer) -> None:
        self._system, self._bus, self._wire, self._trainer = system, bus, wire, trainer
        self._warnings: list[Finding] = []

    def serve(self) -> None:
        try:
            with naming_files():
                self._wire.send(result=self._result(requests.parse(self._wire.request())))
        except MaxdError as error:
            self._wire.send(error=str(error), is_edited=isinstance(error, EditedMeanwhile))

    def _result(self, request: requests.Request) -> dict[str, Any]:
        match request:
            case Plain(request="describe"):
                return offer.describe(self._present())
            case Plain(request="pairing_key"):
                if not (found := pairing.pairing(self._system)):
                    raise MaxdError("the agent makes its key when it first runs, so try again in a moment")
                return found._asdict()
            case Plain():
                return {"findings": _listed(self._examine())}
            case Restart(what=what):
                with self._alone():
                    self._restart(what)
                return {}
            case Change() | Undo():
                with self._alone():
                    self._check_unedited(request.version)
                    return self._change(request) if isinstance(request, Change) else self._undo(request)

    def _present(self) -> Present:
        return Present(self._system, uses_these_cards=self._bus != "system")

    def _change(self, request: Change) -> dict[str, Any]:
        present = self._present()
        before, plan = undo.set_up_of(present), Plan(present, request.choices(present))
        self._prepare(plan, request.version)
        with self._setup_mode() if request.is_whole_set_up else contextlib.nullcontext():
            self._commit(plan, request.version, before, plan.steps)
            return self._outcome(plan, present, with_sound=request.is_whole_set_up)

    def _undo(self, request: Undo) -> dict[str, Any]:
        if not (last := undo.last_change(self._system)):
            raise MaxdError("there is no change to undo")
        present = self._present()
        self._prepare(plan := undo.plan_way_back(present, last), request.version)
        self._commit(plan, request.version, last.before, last.steps)
        undo.finish_way_back(self._system, last)
        return self._outcome(plan, present, with_sound=False)

    def _prepare(self, plan: Plan, version: str) -> None:
        self._wire.send(stage="checking")
        plan.check(may_install=lambda _: True)  # the page has named the packages, which come from the recipes
        self._wire.check_still_wanted()
        self._wire.send(stage="preparing")
        plan.change.prepare(self._train)
        self._wire.check_still_wanted()
        self._check_unedited(version)

    def _train(self, phrase: str) -> Path:
        def warn(text: str) -> None:
            self._warnings.append(Finding("warning", "phrase", text))

        return self._trainer(phrase, partial(self._wire.track, phrase=phrase), warn)

    def _commit(self, plan: Plan, version: str, before: undo.SetUp, steps: list[str]) -> None:
        self._wire.send(stage="saving")
        with uninterrupted():
            try:
                plan.commit()
            finally:  # what went wrong half way needs undoing most
                if undo.version_of(self._system) != version:
                    undo.remember(self._system, before, steps)

    def _outcome(self, plan: Plan, present: Present, *, with_sound: bool) -> dict[str, Any]:
        findings = [] if plan.board_set_up.needs_restart else self._try(plan, with_sound)
        added = [id for id in plan.change.added if id not in present.installed]
        return {"added": added, "findings": _listed(findings + self._warnings), **plan.board_set_up._asdict()}

    @contextlib.contextmanager
    def _setup_mode(self) -> Iterator[None]:
        async def call(*words: str) -> None:
            with contextlib.suppress(MaxdError, TimeoutError):  # the set-up may be what a daemon needs to start
                async with asyncio.timeout(PATIENCE):
                    with await Proxy.connect(self._bus) as daemon:
                        await daemon.device(*words)

        asyncio.run(call("EnterSetup", DEVICE))
        try:
            yield
        finally:
            asyncio.run(call("ExitSetup"))

    def _try(self, plan: Plan, with_sound: bool) -> list[Finding]:
        self._wire.send(stage="starting")
        ids = [id for id, each in plan.change.added.items() if self._system.is_running and each.agent.starts_at_boot]
        testing = partial(self._wire.send, stage="testing")
        return asyncio.run(trial.try_device(self._system, self._bus, ids, with_sound=with_sound, before_sound=testing))

    def _examine(self) -> list[Finding]:
        from maxd.doctor.checks import Doctor  # numpy

        findings: list[Finding] = []
        self._wire.send(stage="testing")
        os.environ["MAXD_MODELS"] = str(self._system / at.MODELS)
        asyncio.run(Doctor(self._bus, findings.append, with_sound=True).examine(self._system / at.POLICY))
        return findings

    def _restart(self, what: str) -> None:
        units = {"daemon": "maxd.service", "speech": speech.SERVICE}
        units |= {agent.id: agent.unit for agent in installed_agents(self._system) if launch_of(self._system, agent)[0]}
        if what == "device":
            self._system.systemctl("reboot")
        elif what in units:
            self._system.systemctl("restart", units[what])
        else:
            raise MaxdError(f"the page cannot restart {what:.60}")

    def _check_unedited(self, version: str) -> None:
        if version != undo.version_of(self._system):
            raise EditedMeanwhile("the set-up was changed elsewhere meanwhile, so nothing was saved")

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """One that outlives its page may still be at work."""
        (self._system / LOCK).parent.mkdir(exist_ok=True)
        with open(self._system / LOCK, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise MaxdError("another change is under way") from None
            yield


def _listed(findings: list[Finding]) -> list[dict[str, str]]:
    return [{"verdict": it.verdict, "area": it.area, "text": it.text, "fix": it.fix} for it in findings]

"""Adds and removes agents. Each has a user, a unit, a name on the bus and an entry in the policy."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from maxd import models
from maxd.bus.interfaces import agent_bus_name
from maxd.common.files import replace_content
from maxd.errors import MaxdError
from maxd.install import command, entries
from maxd.install import system as at
from maxd.install.system import DATA, System
from maxd.policy.document import Document, explain
from maxd.policy.load import load_policy
from maxd.policy.schema import Policy
from maxd.sharing.privacy import end_stored_yeses


class InstalledAgent:
    def __init__(self, system: System, id: str) -> None:
        try:
            Policy.model_validate({"agents": {id: {}}})
        except ValidationError as errors:
            raise MaxdError(explain(errors)[1]) from None
        self._system, self.id = system, id
        self.user, self.unit = f"maxd-{id}", f"maxd-agent@{id}.service"
        self._name = agent_bus_name(id)
        self.drop_in = at.OWN_UNITS / f"{self.unit}.d/command.conf"
        self._users = at.USERS / f"maxd-agent-{id}.conf"
        self._bus_files = {
            "bus.conf": at.BUS_RULES / f"{self._name}.conf",
            "activation.ini": at.ACTIVATION / f"{self._name}.service",
        }

    def lay_down(self) -> None:
        """All that follows from its id."""
        self._write("sysusers.conf", self._users)
        self._system.create_users(self._users)
        for template, place in self._bus_files.items():
            self._write(template, place)

    def leave_the_bus(self) -> None:
        self._system.remove(*self._bus_files.values())

    def take_away(self) -> None:
        """Its user stays, so that no later user inherits its files."""
        self.leave_the_bus()
        self._system.remove(self._users, self.drop_in.parent, at.STARTED_AT_BOOT / self.unit)

    def _write(self, template: str, place: Path) -> None:
        text = (DATA / "systemd/agent" / template).read_text()
        self._system.write(place, text.format(id=self.id, user=self.user, unit=self.unit, name=self._name))


def installed_agents(system: System) -> list[InstalledAgent]:
    drop_ins = sorted((system / at.OWN_UNITS).glob("maxd-agent@?*.service.d/command.conf"))
    return [InstalledAgent(system, file.parent.name.partition("@")[2].removesuffix(".service.d")) for file in drop_ins]


def add(
    system: System,
    id: str,
    words: Sequence[str],
    *,
    wake_words: Sequence[str],
    allow: Sequence[str],
    readable: Sequence[Path],
    on_demand: bool,
) -> list[str]:
    """Returns the command as the unit has it. Whatever can be refused is refused before anything changes."""
    agent, (policy, before) = InstalledAgent(system, id), _read_policy(system)
    words = command.locate(system, words, readable)
    found = _find_models(wake_words, id, policy, system)
    entry: entries.Entry = {"user": agent.user, "wake_words": list(found), "allow": list(dict.fromkeys(allow))}
    entry = {key: value for key, value in entry.items() if value}
    if id in policy.agents:
        _check_agrees(policy, id, entry)
    after = before if id in policy.agents else entries.with_agent(before, id, entry)

    for model in found.values():
        # A microWakeWord manifest has its weights beside it.
        for file in (model, *([model.with_suffix(".tflite")] if model.suffix == ".json" else [])):
            if file.parent != system / at.MODELS:
                system.copy(file, at.MODELS / file.name)
    agent.lay_down()
    system.write(agent.drop_in, command.drop_in(words, readable, on_demand=on_demand))
    system.enable(agent.unit, enabled=not on_demand)
    _write_policy(system, after)
    system.take_up_changes()
    _apply_policy(system)
    system.systemctl("try-restart" if on_demand else "restart", agent.unit)
    return words


def remove(system: System, id: str, *, purge: bool) -> None:
    agent, (policy, text) = InstalledAgent(system, id), _read_policy(system)
    if id not in policy.agents and not any((system / path).exists() for path in (agent.drop_in, at.AGENT_STATE / id)):
        raise MaxdError(f"there is no agent {id}; the policy has: {', '.join(policy.agents) or 'none'}")
    for location, named in policy.named_agents():
        if named == id and list(location[:2]) != ["agents", id]:  # without it, the daemon would not start
            raise Document(_policy_file(system)).error(location, f"this names {id}: change that, then remove the agent")
    without = entries.without_agent(text, id)
    if not system.is_running:
        end_stored_yeses(system / at.STATE, id)
    _write_policy(system, without)
    agent.leave_the_bus()  # or the bus could start it again
    system.stop(agent.unit)
    agent.take_away()
    if purge:
        system.remove(at.AGENT_STATE / id, at.POLICY.with_name(f"{id}.env"))
    system.take_up_changes()
    _apply_policy(system)


def _policy_file(system: System) -> Path:
    """It may be a link into the integrator's own files, and stays one."""
    file = (system / at.POLICY).resolve()
    if not file.is_relative_to(system.root):
        raise MaxdError(f"{system / at.POLICY} leads out of {system.root}: make that link relative")
    return file


def _read_policy(system: System) -> tuple[Policy, str]:
    if not (system / at.UNITS / "maxd-agent@.service").exists():
        raise MaxdError("maxd is not installed here: run maxd install first")
    os.environ["MAXD_MODELS"] = str(system / at.MODELS)  # the daemon's, whoever runs this
    file = _policy_file(system)
    return Document(file).parse(Policy), file.read_bytes().decode()


def _write_policy(system: System, text: str) -> None:
    replace_content(_policy_file(system), text.encode())


def _apply_policy(system: System) -> None:
    """The daemon may be down for want of this very user."""
    if system.is_running:
        try:
            load_policy(at.POLICY, system_bus=True)
        except MaxdError as error:
            raise MaxdError(f"done, but maxd cannot take up the policy yet: {error}") from None
        system.systemctl("reload-or-restart", "maxd.service")


def _find_models(names: Sequence[str], id: str, policy: Policy, system: System) -> dict[str, Path]:
    """By the name that each will have in the model folder."""
    found = {model.stem: model for model in (models.find_model(name, Path()) for name in names)}
    others = {other: agent.wake_words for other, agent in policy.agents.items() if other != id}
    for owner, words in [*others.items(), *policy.command_words.items()]:
        for word in words:
            if (theirs := _model_or_none(word.model, system)) and theirs.stem in found:
                raise MaxdError(f"the word {theirs.stem} already belongs to {owner}")
    for name, model in found.items():
        if (there := _model_or_none(name, system)) and there.read_bytes() != model.read_bytes():
            raise MaxdError(f"{there} is another model of that name: rename {model}, or remove that one")
    if found:
        from maxd.hearing.path import Hearing  # numpy

        Hearing([models.Word(name, model) for name, model in found.items()])
    return found


def _model_or_none(name: str, system: System) -> Path | None:
    with contextlib.suppress(MaxdError):
        return models.find_model(name, system / at.POLICY.parent)
    return None


def _check_agrees(policy: Policy, id: str, entry: entries.Entry) -> None:
    """An entry that is there already is the integrator's, and is never rewritten."""
    agent = policy.agents[id]
    has = {"user": agent.user, "wake_words": [word.model for word in agent.wake_words], "allow": list(agent.allow)}
    for key, value in entry.items():
        if has[key] != value:
            raise MaxdError(f"the policy has {id} already, but not with {key}: {value}; change that in {at.POLICY}")

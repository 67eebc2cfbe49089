"""A change to a device: agents that come, go or change, keys of the policy, speech servers.

    change = Change(system)
    change.add("timer", [], Wishes(wake_words=["alexa"]), owner_agrees)
    change.set(["language"], "de")
    change.check()
    change.apply(train)

Only `apply` writes, so whatever is refused is refused before anything changes. It has the daemon take up the policy
once, however many agents there are, and it restarts only what has changed.
"""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from maxd.common.extras import require_training
from maxd.common.files import replace_content
from maxd.errors import MaxdError
from maxd.focus.terms import Permission
from maxd.install import access, daemon, debian, entries, readiness, secrets, speech, wake_words
from maxd.install import system as at
from maxd.install.access import Wishes
from maxd.install.agents import InstalledAgent
from maxd.install.launch import Addition, note_server_of_key, plan_launch
from maxd.install.system import System
from maxd.policy.boards import Profile, board_of, read_policy
from maxd.policy.document import Document
from maxd.policy.load import load_policy
from maxd.policy.schema import Policy
from maxd.sharing.privacy import end_stored_yeses

TRAINING_PACKAGES = {"espeak-ng": "espeak-ng", "flite": "flite"}


class EditedMeanwhile(MaxdError):
    pass


class Change:
    def __init__(self, system: System) -> None:
        system.check_installed()
        self.system = system
        self._own_folders = wake_words.own_folders()
        os.environ["MAXD_MODELS"] = str(system / at.MODELS)  # the daemon's, whoever runs this
        self._file = _policy_file(system)
        self.policy = Document(self._file).parse(Policy)
        """As it will be."""
        try:
            self._text = self._old_text = self._file.read_bytes().decode()
        except UnicodeDecodeError:
            raise MaxdError(f"{at.POLICY} cannot be edited in its encoding: save it as UTF-8") from None
        self.added: dict[str, Addition] = {}
        self.removed: dict[str, bool] = {}
        """Whether each is purged."""
        self.speech: dict[str, str] = {}
        """The speech servers that change."""
        self.fetches_speech = False
        """Whether the default speech service's models are fetched. The device has none of them."""
        self.restarted: list[str] = []
        """Agents that restart though nothing of theirs is written."""
        self._models: dict[str, Path | str] = {}
        self._ready: list[Path] = []

    @property
    def text(self) -> str:
        """The policy as it will be written."""
        return self._text

    def written(self, keys: entries.Keys) -> Any:
        return entries.value_at(self._text, keys)

    def set(self, keys: entries.Keys, value: Any) -> None:
        """None takes the key out."""
        if self.written(keys) != value:
            self.rewrite(
                entries.without(self._text, keys) if value is None else entries.with_value(self._text, keys, value)
            )

    def rewrite(self, text: str) -> None:
        self.policy = Document(self._file, source=text.encode()).parse(Policy)
        self._text = text

    def set_speech(self, servers: Mapping[str, str]) -> None:
        now = speech.change(self.system, {})
        self.speech = {key: value for key, value in servers.items() if value != now.get(key, "default")}
        if self.speech:
            speech.check(self.system, self.speech, has_models=self.fetches_speech)

    def add(self, id: str, words: Sequence[str], wishes: Wishes, owner_agrees: Callable[[], bool]) -> Addition:
        """With no `words`, an agent keeps its command, or gets that of the recipe of its name.

        `owner_agrees` is asked whether an agent that has the network may be handed requests, unless that is settled.
        """
        agent = InstalledAgent(self.system, id)
        addition = plan_launch(self.system, agent, words, wishes)
        names = self.find_words(id, wishes.wake_words)
        entry = {"user": agent.user, "wake_words": names, "allow": list(dict.fromkeys(wishes.allow))}
        entry = {key: value for key, value in entry.items() if value}
        if id in self.policy.agents:
            _check_agrees(self.policy, id, entry)
        else:
            self.set(["agents", id], entry)
        existing, before, line = self.policy.agents[id], addition.before, addition.line
        has_network = access.choose_network(before, line, addition.environment, wishes.network)
        addition.access = granted = access.choose_access(before, line, has_network, existing, wishes, owner_agrees)
        if granted.requests != existing.requests:
            self.set(["agents", id, "requests"], granted.requests.value)
        if granted.is_host != (Permission.HOST in existing.allow):
            others = [each.value for each in existing.allow if each is not Permission.HOST]
            self.set(["agents", id, "allow"], others + [Permission.HOST.value] * granted.is_host)
        self.added[id] = addition
        return addition

    def find_words(self, id: str, wanted: Sequence[str]) -> list[str]:
        """The names of those wake words in the policy. `apply` installs or trains their models."""
        found = self._find(wanted, id, self.policy)
        for other, agent in self.policy.agents.items():
            if other != id and (shared := found.keys() & {word.model for word in agent.wake_words}):
                raise MaxdError(f"the word {shared.pop()} already belongs to {other}")
        self._models |= found
        return list(found)

    def check_word(self, word: str) -> None:
        """Raises unless it is a model, or can be trained. Whose it is does not count."""
        self._find([word], "", Policy())

    def over_its_board(self) -> Policy:
        """The policy as the daemon will read it."""
        return read_policy(self._document())

    def board(self) -> Profile | None:
        return board_of(self._document())

    def remove(self, id: str, *, purge: bool = False) -> None:
        traces = InstalledAgent(self.system, id).drop_in.parent, at.AGENT_STATE / id
        if id not in self.policy.agents and not any((self.system / path).exists() for path in traces):
            raise MaxdError(f"there is no agent {id}; the policy has: {', '.join(self.policy.agents) or 'none'}")
        for location, named in self.policy.named_agents():
            if named == id and list(location[:2]) != ["agents", id]:  # without it, the daemon would not start
                raise self._document().error(location, f"this names {id}: change that, then remove the agent")
        self.rewrite(entries.without(self._text, ["agents", id]))
        self.removed[id] = purge

    @property
    def edits_policy(self) -> bool:
        return self._text != self._old_text

    @property
    def is_empty(self) -> bool:
        return not (self.edits_policy or self.added or self.removed or self.speech or self.fetches_speech)

    @property
    def phrases(self) -> list[str]:
        """Those that are yet to be trained."""
        return [model for model in self._models.values() if isinstance(model, str)]

    def missing_packages(self) -> dict[str, str]:
        """Each with a program or a file that it brings."""
        needed = {name: sign for each in self.added.values() for name, sign in each.packages.items()}
        trainers = {name: sign for name, sign in TRAINING_PACKAGES.items() if self.phrases and not self.system.is_image}
        return debian.missing(self.system, needed | trainers)

    def check(self, may_install: Callable[[Sequence[str]], bool]) -> None:
        """`may_install` is asked about Debian's packages, if any are missing and can be installed."""
        missing = self.missing_packages()
        candidates = [
            readiness.Candidate(id, each.words, secrets.variables_in(each.environment), each.readable)
            for id, each in self.added.items()
        ]
        served = speech.served(self.system, self.speech, has_models=self.fetches_speech)
        readiness.check(self.system, candidates, served, missing.values())
        if missing and not (debian.can_install(self.system) and may_install(list(missing))):
            how = "in the image, run" if self.system.is_image else "add --install-packages, or run"
            raise MaxdError(f"packages are missing: {how} apt install {' '.join(missing)}")

    def apply(self, train: Callable[[str], Path]) -> None:
        self.prepare(train)
        self.commit()

    def prepare(self, train: Callable[[str], Path]) -> None:
        """The slow steps. They harm nothing, so Ctrl-C may end them. `train` makes the model of a wake phrase."""
        if packages := list(self.missing_packages()):
            debian.download(packages)
            with uninterrupted():
                debian.install(packages)
                for recipe in filter(None, (each.recipe for each in self.added.values())):
                    debian.turn_off(self.system, recipe.replaces if recipe.packages.keys() & packages else ())
        self._ready = [train(each) if isinstance(each, str) else each for each in self._models.values()]
        if self.fetches_speech:
            _fetch_speech(self.system)
        if self._file.read_bytes() != self._old_text.encode():
            raise EditedMeanwhile(f"{at.POLICY} was edited meanwhile, so it is left as it is: run this again")

    def commit(self) -> None:
        if not self.is_empty:
            with uninterrupted():
                for model in self._ready:
                    wake_words.install(model, self.system)
                self._put_in_force()

    def _put_in_force(self) -> None:
        """The network goes before the trust comes, and comes after the trust has gone. No failure leaves both."""
        system, added = self.system, self.added.values()
        for addition in added:
            addition.write()
        if added:
            system.take_up_changes()
        _each(system, "try-restart", [each.agent for each in added if each.loses_network])
        if self.edits_policy:
            replace_content(self._file, self._text.encode())
        if self.removed:
            self._take_away()
        if self.speech:
            speech.change(system, self.speech)
        if self.fetches_speech:
            system.systemctl("restart", speech.SERVICE)
        _apply_policy(system)
        if gaining := [each.agent for each in added if each.gains_network]:
            _end_yeses(system, gaining)
            for agent in gaining:
                agent.set_network(True)
            system.systemctl("daemon-reload")
        others = [InstalledAgent(system, id) for id in self.restarted if id not in self.added]
        _each(system, "restart", [each.agent for each in added if each.agent.starts_at_boot])
        _each(system, "try-restart", [each.agent for each in added if not each.agent.starts_at_boot] + others)

    def _take_away(self) -> None:
        for id, purge in self.removed.items():
            agent = InstalledAgent(self.system, id)
            if not self.system.is_running:
                end_stored_yeses(self.system / at.STATE, id)
            agent.leave_the_bus()  # or the bus could start it again
            self.system.stop(agent.unit)
            note_server_of_key(self.system, agent)
            agent.take_away()
            if purge:
                self.system.remove(at.AGENT_STATE / id, agent.secrets, agent.drop_in.parent)
        self.system.take_up_changes()

    def _find(self, wanted: Sequence[str], id: str, policy: Policy) -> dict[str, Path | str]:
        found = wake_words.find(wanted, id, policy, self.system, self._own_folders)
        if any(isinstance(model, str) for model in found.values()):
            require_training()
        return found

    def _document(self) -> Document:
        return Document(self._file, source=self._text.encode())


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Neither Ctrl-C, nor a lost terminal, nor systemd's stop ends this process or its children meanwhile."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, signal.SIG_IGN))
        yield


def _fetch_speech(system: System) -> None:
    """A part of the models would pass for a speech service."""
    try:
        if not daemon.get_speech(system):
            raise MaxdError("the speech models could not be fetched, so maxd's set-up has not changed")
    except BaseException:
        system.remove(at.SPEECH_MODELS)
        raise


def _each(system: System, verb: str, agents: Sequence[InstalledAgent]) -> None:
    if agents:
        system.systemctl(verb, *(agent.unit for agent in agents))


def _end_yeses(system: System, agents: Sequence[InstalledAgent]) -> None:
    """The daemon is stopped meanwhile, or it would keep them in memory and write them back."""
    system.systemctl("stop", "maxd.service")
    try:
        for agent in agents:
            end_stored_yeses(system / at.STATE, agent.id)
    finally:
        system.systemctl("start", "maxd.service")


def _policy_file(system: System) -> Path:
    """It may be a link into the integrator's own files, and stays one."""
    file = (system / at.POLICY).resolve()
    if not file.is_relative_to(system.root):
        raise MaxdError(f"{system / at.POLICY} leads out of {system.root}: make that link relative")
    return file


def _apply_policy(system: System) -> None:
    """The daemon may be down for want of this very user."""
    if system.is_running:
        try:
            load_policy(at.POLICY, system_bus=True)
        except MaxdError as error:
            raise MaxdError(f"done, but maxd cannot take up the policy yet: {error}") from None
    system.systemctl("reload-or-restart", "maxd.service")


def _check_agrees(policy: Policy, id: str, entry: Mapping[str, Any]) -> None:
    """An entry that is there already is the integrator's. Only `requests` and the permission `host` are set in it."""
    agent, host = policy.agents[id], {Permission.HOST}
    has = {"user": agent.user, "wake_words": [word.model for word in agent.wake_words], "allow": list(agent.allow)}
    for key, value in entry.items():
        only_host_differs = key == "allow" and {*value} - host in (set(), {*agent.allow} - host)
        if has[key] != value and not only_host_differs:
            raise MaxdError(f"the policy has {id} already, but not with {key}: {value}; change that in {at.POLICY}")

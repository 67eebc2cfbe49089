"""Builds everything that lies behind the D-Bus interfaces, and gives each part what it uses."""

from pathlib import Path

from maxd.common.files import can_write
from maxd.core import journal
from maxd.core.audio import Audio
from maxd.core.clock import Clock
from maxd.core.counters import Counters
from maxd.core.engine import Engine
from maxd.core.policy_file import PolicyFile
from maxd.core.settings import Settings
from maxd.core.timeline import Timeline
from maxd.core.timers import ListedTimers
from maxd.core.wakes import Wakes
from maxd.core.word_choices import WordChoices
from maxd.policy.load import Loaded
from maxd.routing import interpreter
from maxd.routing.router import Router
from maxd.sharing.consent import Consent
from maxd.sharing.context import Context, Erased
from maxd.sharing.handovers import Handovers
from maxd.sharing.privacy import Privacy
from maxd.sharing.questions import Questions
from maxd.sharing.selection import Selection


class Parts:
    """They outlive a connection to the bus."""

    def __init__(self, policy_file: PolicyFile, state_folder: Path, clock: Clock) -> None:
        self.policy_file = policy_file
        self.read_only_state = None if can_write(state_folder) else str(state_folder)
        self.settings = settings = Settings(state_folder, clock)
        self.engine = engine = Engine(policy_file.policy.rules(), clock, settings.latest.volume, settings.latest.muted)
        self.word_choices = WordChoices(state_folder, clock)
        self.wakes = Wakes(engine, self.word_choices)
        self.audio = Audio(engine, self.wakes)
        self.counters = Counters(engine, [self.audio.speaker, self.audio.microphone])
        self.timeline, self.timers = Timeline(engine.state), ListedTimers()
        self.router = Router(state_folder / "routing", clock.time)
        self.privacy = privacy = Privacy(state_folder, clock)
        self.questions = questions = Questions(engine)
        self.consent = consent = Consent(engine, privacy)
        self.context = context = Context(engine, privacy, consent, questions)
        self.selection = Selection(engine.state, policy_file, self.router, context.history, privacy, questions)
        gate = self.audio.microphone.gate
        self.handovers = Handovers(engine, gate, privacy, consent, context, questions, self.selection)

        engine.add_observer(self.audio.follow)  # before any agent is told, so that what it is told already holds
        engine.add_observer(context.follow)
        engine.add_observer(lambda _: settings.keep(engine.state))
        engine.add_observer(journal.record)
        engine.add_observer(self.counters.follow)
        engine.add_observer(self.timeline.follow)
        engine.add_observer(lambda events: self.timeline.clear() if Erased() in events else None)
        engine.add_observer(self.timers.follow)
        self._configure(policy_file.loaded)

    def reload(self) -> None:
        """A bad policy changes nothing."""
        self._configure(self.policy_file.reload())

    def close(self) -> None:
        for part in (
            self.engine,
            self.audio,
            self.router,
            self.settings.file,
            self.privacy.file,
            self.word_choices.file,
        ):
            part.close()

    def _configure(self, loaded: Loaded) -> None:
        policy = loaded.policy
        with self.engine.step() as machine:
            machine.set_rules(policy.rules())
            for part in (self.wakes, self.audio, self.privacy, self.context):
                part.configure(loaded)
            folder = self.policy_file.folder
            self.router.configure(
                policy.routing, loaded.manifests, policy.agents, folder, policy.language, policy.hosts
            )
        if any(agent.wake_words for agent in policy.agents.values()):
            interpreter.prepare(policy.language)

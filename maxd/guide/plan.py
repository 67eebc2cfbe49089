"""Turns the owner's choices into one change of the device."""

from collections.abc import Callable, Sequence
from pathlib import Path

from maxd.alsa.levels import KEEP
from maxd.errors import MaxdError
from maxd.guide.choices import Choices
from maxd.guide.present import HOST, Present, spoken_word, word_name
from maxd.install import speech, storage
from maxd.install.access import Wishes
from maxd.install.boards import BoardSetUp, check_board, set_up_board
from maxd.install.change import uninterrupted
from maxd.install.command import check_text
from maxd.install.recipes import flag_of, recipes
from maxd.policy.mixer import AUTO

AUDIO_KEYS = {
    "chime": "the chime",
    "duck_db": "the music's level during a conversation, in dB,",
    "input_gain_db": "the microphone's gain, in dB,",
    "levels.speech": "the level of speech",
    "levels.music": "the level of music",
    "levels.alerts": "the level of alarms",
    "sounds.chime": "the chime's sound",
    "sounds.alert": "the alarm's sound",
}


class Plan:
    """Making one writes nothing. It raises if a choice cannot be met."""

    def __init__(self, present: Present, choices: Choices) -> None:
        self._present, self._choices = present, choices
        self.system, self.change = present.system, present.change
        self.steps: list[str] = []
        """What will change, in words."""
        self.board_set_up = BoardSetUp(needs_restart=False, notes=[])
        self._choose_hardware()
        self._choose_levels()
        self._choose_language()
        self._choose_agents()
        self._choose_wake_words()
        self._choose_requests()
        self._choose_permissions()
        if choices.state_folder and choices.state_folder != self.system.state_folder:
            storage.checked(self.system, choices.state_folder)
            self.steps.append(f"Keep all that is stored in {choices.state_folder}")
        self.change.over_its_board()

    def check(self, may_install: Callable[[Sequence[str]], bool]) -> None:
        if self.steps:
            self.system.check_writable()
        if self._choices.board is not None:
            check_board(self.system, self.change.board())
        self.change.check(may_install)

    def apply(self, train: Callable[[str], Path]) -> None:
        self.change.prepare(train)
        self.commit()

    def commit(self) -> None:
        with uninterrupted():
            if self._choices.state_folder:  # first, since the folder may yet prove to be of no use
                storage.move(self.system, self._choices.state_folder)
            if self._choices.board is not None:
                self.board_set_up = set_up_board(self.system, self.change.board())
            self.change.commit()
            if self.change.policy.board != self._present.policy.board:
                self.system.systemctl("start", "maxd-panel.service")

    def _choose_hardware(self) -> None:
        change, choices = self.change, self._choices
        if choices.board is not None and choices.board != (change.policy.board or "none"):
            change.set(["board"], choices.board)
            self.steps.append(f"Use the board {choices.board}" if change.policy.board else "Use no board")
            for key in ("input", "output") if change.policy.board else ():  # they would overrule it
                if change.written(["audio", key]) and not getattr(choices, key):
                    change.set(["audio", key], None)
        audio = change.over_its_board().audio
        for key, part in {"input": "microphone", "output": "speaker"}.items():
            if (card := getattr(choices, key)) and card != getattr(audio, key):
                check_text(card)
                change.set(["audio", key], card)
                self.steps.append(f"Use {card} as the {part}")

    def _choose_levels(self) -> None:
        change, choices = self.change, self._choices
        for key, value in choices.audio.items():
            if change.written(keys := ["audio", *key.split(".")]) != value:
                change.set(keys, value)
                self.steps.append(
                    f"Set {AUDIO_KEYS.get(key, key)} to {('off', 'on')[value] if isinstance(value, bool) else value}"
                )
        if choices.levels is None and not choices.is_whole_set_up:
            return
        audio = change.over_its_board().audio
        sets_levels = audio.right_mixer != KEEP if choices.levels is None else choices.levels
        if sets_levels and audio.mixer == KEEP:
            change.set(["audio", "mixer"], AUTO)
            self.steps.append("Set the cards' levels")
        elif not sets_levels and audio.right_mixer != KEEP:
            change.set(["audio", "mixer"], KEEP)
            self.steps.append("Leave the cards' levels alone")

    def _choose_language(self) -> None:
        language = self._present.language(self._choices)
        if language != self.change.policy.language:
            self.change.set(["language"], language)
            self.steps.append(f"Set the language to {language}")
        if self._choices.fetch_speech and not speech.has_own_models(self.system):
            if not self._present.can_fetch_speech():
                raise MaxdError(f"the speech models cannot be fetched: {speech.HOW_TO_GET}")
            self.change.fetches_speech = True
            self.steps.append("Fetch the speech service's models")
        self.change.set_speech(self._choices.speech)
        self.steps += [f"Set the speech service's --{key} to {value}" for key, value in self.change.speech.items()]

    def _choose_agents(self) -> None:
        present, choices, change = self._present, self._choices, self.change
        wanted = present.complete(present.agents if choices.agents is None else choices.agents, choices)
        wanted = list(filter(present.follows_recipe, wanted))
        for name in choices.settings:
            if not any(name in recipes()[id].settings for id in wanted):
                raise MaxdError(f"none of the chosen agents takes {flag_of(name)}")
        if choices.key and not any(recipes()[id].key for id in wanted):
            raise MaxdError("none of the chosen agents takes a key")
        for id in [*present.agents, HOST]:
            if id in present.settings and id not in wanted:
                change.remove(id)
                self.steps.append(f"Remove {id}, and keep what it has stored")
        for id in wanted:
            self._add(id)

    def _add(self, id: str) -> None:
        """A new agent takes over the settings that the others have."""
        present, choices, recipe = self._present, self._choices, recipes()[id]
        is_new, has = id not in present.installed, present.settings.get(id, {})
        shared = {name: present.setting(name) for name in recipe.settings if is_new}
        wished = {name: choices.settings.get(name, shared.get(name)) for name in recipe.settings}
        settings = {name: value for name, value in wished.items() if value is not None and value != has.get(name, "")}
        key = choices.key if recipe.key and choices.key != present.key(id) else None
        if not is_new and not settings and key is None:
            return
        allow = () if id in present.policy.agents else recipe.allow
        wishes = Wishes(allow=allow, requests=choices.requests.get(id), settings=settings, key=key)
        self.change.add(id, [], wishes, owner_agrees=lambda: False)
        told = [f"{name.replace('_', ' ')} {value or 'none'}" for name, value in settings.items()]
        told += [] if key is None else ["a new key" if key else "no key"]
        self.steps.append(f"{'Add' if is_new else 'Restart'} {id}" + (f", with {', '.join(told)}" if told else ""))
        for unit in filter(self.system.is_enabled, recipe.replaces):
            self.steps.append(f"Turn off {unit}, since {id} takes its place")

    def _choose_wake_words(self) -> None:
        """A word that stays keeps its threshold. All that change are let go first, so two agents can swap."""
        change, stay = self.change, {}
        for id, words in self._choices.wake_words.items():
            self._check_has(id, "--wake-word")
            if list(map(word_name, words)) != list(map(word_name, self._present.words_of(id))):
                written = change.written(["agents", id, "wake_words"])
                written = written if isinstance(written, list) else [written]
                stay[id] = dict(zip(map(word_name, self._present.words_of(id)), written, strict=False))
                change.set(["agents", id, "wake_words"], [])
        for id, kept in stay.items():
            named = {word_name(word): word for word in self._choices.wake_words[id]}
            entries = [kept.get(name) or change.find_words(id, [word])[0] for name, word in named.items()]
            change.set(["agents", id, "wake_words"], entries)
            self._restart_if_it_reads_its_entry(id)
            spoken = " or ".join(f'"{spoken_word(word)}"' for word in named)
            self.steps.append(f"Wake {id} with {spoken or 'no phrase of its own'}")
        self.steps += [f'Train the phrase "{phrase}", which takes some minutes' for phrase in change.phrases]

    def _choose_requests(self) -> None:
        for id, trust in self._choices.requests.items():
            self._check_has(id, "--requests")
            if self.change.policy.agents[id].requests != trust:
                self.change.set(["agents", id, "requests"], trust)
            before = self._present.policy.agents.get(id)
            if trust != (before.requests if before else "remember"):
                self.steps.append(f"Let other agents hand your requests to {id}: {trust}")

    def _choose_permissions(self) -> None:
        for id, wishes in self._choices.allow.items():
            self._check_has(id, "a permission")
            before = list(map(str, self.change.policy.agents[id].allow))
            after = [name for name, has in (dict.fromkeys(before, True) | wishes).items() if has]
            if after != before:
                self.change.set(["agents", id, "allow"], after)
                self._restart_if_it_reads_its_entry(id)
                self.steps.append(f"Allow {id} {', '.join(after) or 'nothing more than any agent'}")

    def _restart_if_it_reads_its_entry(self, id: str) -> None:
        if id in self._present.settings and recipes()[id].reads_its_entry:
            self.change.restarted.append(id)

    def _check_has(self, id: str, flag: str) -> None:
        if id not in self.change.policy.agents:
            raise MaxdError(f"{flag} names {id}, but the agents are: {', '.join(self.change.policy.agents) or 'none'}")

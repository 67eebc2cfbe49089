"""The questions of `maxd init`. Each fills in a choice that no flag has made."""

import re
from functools import partial

from maxd.alsa.cards import Direction
from maxd.cli.asking import Asker
from maxd.cli.recipes import requests_question, setting_from
from maxd.cli.system import say
from maxd.errors import MaxdError
from maxd.guide.choices import Choices, language_tag
from maxd.guide.present import HOST, Present, check_offered, offered, word_name
from maxd.install import speech
from maxd.install.launch import check_setting, is_same_server
from maxd.install.recipes import Setting, flag_of, recipes
from maxd.install.secrets import check_key
from maxd.language.library import primary
from maxd.policy.boards import profiles

SETTINGS: dict[Setting, str] = {
    "name": "The device's name, as other devices show it",
    "music_folder": "The folder with your music",
    "radio": "The address of your radio station's stream",
    "chat_url": "The language model's server, such as http://127.0.0.1:11434 for Ollama",
    "chat_model": "The model's name on that server",
}
PARTS: dict[Direction, str] = {"output": "speaker", "input": "microphone"}
NEED_SPEECH = "Timers, music and the language model need a speech service, which recognises and speaks."
ABOUT_HOST = "The agent host comes along with the others. It speaks for the device, and asks for your consent."
SERVERS = {"stt": "The recogniser, such as tcp://HOST:10300", "tts": "The synthesiser, such as tcp://HOST:10200"}


def agents_from(text: str, present: Present) -> list[str]:
    """Names, or their numbers in the list. With + or - before each, they change what the device has."""
    words = [word for word in re.split(r"[\s,]+", text.lower()) if word not in ("", "none", "host")]
    chosen = dict.fromkeys(present.agents if words and all(word[0] in "+-" for word in words) else [], True)
    for word in words:
        chosen[check_offered(_by_number(offered(), word.lstrip("+-")))] = word[0] != "-"
    return [id for id in offered() if chosen.get(id)]


class Interview:
    def __init__(self, asker: Asker, present: Present, choices: Choices, refused: Choices | None = None) -> None:
        """`refused` are the choices of the round before this one."""
        self._asker, self._present, self._choices, self._refused = asker, present, choices, refused
        self.is_complete = False

    def run(self) -> None:
        self._hardware()
        self._language()
        self._speech()
        agents = self._agents()
        self._settings([id for id in agents if self._present.follows_recipe(id)])
        self._wake_words(agents)
        self._requests(agents)
        self.is_complete = True

    def _hardware(self) -> None:
        asker, present, choices = self._asker, self._present, self._choices
        board = choices.board or present.policy.board or "none"
        if choices.board is None and not (choices.input or choices.output):
            boards, found = (
                {name: each.description or "" for name, each in profiles().items()},
                present.plugged_in_board(),
            )
            asker.explain(
                f"The board {found} is plugged in." if found else "A board is a microphone HAT or a USB speakerphone.",
                *_numbered(boards),
            )
            suggested = present.suggested_board()
            board = asker.ask("--board", "Board, or none", suggested, partial(_board, list(boards), suggested)) or ""
            choices.board = board if board not in ("", present.policy.board or "none") else None
        for direction, part in PARTS.items() if board == "none" else ():
            cards = {card.id: card.name for card in present.cards(direction)}
            if getattr(choices, direction) is None and cards:
                asker.explain(f"These sound cards can be the {part}.", *_numbered(cards))
                read = partial(_by_number, list(cards))
                setattr(
                    choices,
                    direction,
                    asker.ask(f"--{direction}", part.title(), present.suggested_card(direction), read),
                )

    def _language(self) -> None:
        asker, present, choices = self._asker, self._present, self._choices
        if choices.language is None:
            asker.explain("The bundled agents speak English (en) and German (de).")
            choices.language = asker.ask("--language", "Language", present.policy.language, language_tag)

    def _speech(self) -> None:
        asker, present, choices = self._asker, self._present, self._choices
        is_english = primary(present.language(choices)) == "en"
        is_open = is_english and choices.fetch_speech is None and not present.has_speech(choices)
        wants_speech = choices.agents is None or any(recipes()[id].speaks for id in choices.agents)
        if is_open and wants_speech and present.can_fetch_speech():
            asker.explain(NEED_SPEECH, "maxd's own is a download of 190 MB, and needs over 500 MB of memory.")
            is_usual = (present.is_new or bool(choices.agents)) and present.has_memory_for_speech()
            choices.fetch_speech = asker.confirm("--fetch-speech", "Fetch it?", is_usual)
        if choices.speech or not asker.is_asking or (present.has_speech(choices) and not present.speech):
            return
        own = f"For maxd's own, {speech.HOW_TO_GET}." if is_english else "maxd's own knows only English."
        asker.explain(
            NEED_SPEECH,
            *([] if present.has_speech(choices) else [own]),
            "Wyoming servers on your network can do that work, such as Home Assistant's Whisper and Piper add-ons.",
            "With no speech at all, you can still have Home Assistant and the players.",
        )
        for key, question in SERVERS.items():
            read = partial(_server, key)
            choices.speech[key] = asker.ask(f"--{key}", question, present.speech.get(key, "none"), read) or "default"

    def _agents(self) -> list[str]:
        asker, present, choices = self._asker, self._present, self._choices

        def read(text: str) -> list[str]:
            present.complete(chosen := agents_from(text, present), choices)
            return chosen

        has_speech = present.has_speech(choices)
        suggested = present.suggested_agents(has_speech)
        if choices.agents is None:
            speakers = [] if has_speech else [id for id in offered() if recipes()[id].speaks]
            if asker.is_asking and present.loses_speech(choices):  # so --yes is refused, and removes nothing unseen
                suggested = [id for id in suggested if id not in speakers]
            listing = _numbered({id: recipes()[id].summary for id in offered()})
            listing += [f"With no speech service, you cannot have {', '.join(speakers)}."] if speakers else []
            asker.explain("An agent is one thing that the speaker can do. List all that you want.", *listing)
            choices.agents = asker.ask("--agents", "Agents, by name or number", ", ".join(suggested) or "none", read)
        return present.complete(suggested if choices.agents is None else choices.agents, choices)

    def _settings(self, agents: list[str]) -> None:
        asker, present, choices = self._asker, self._present, self._choices
        for name, question in SETTINGS.items():
            places = [recipes()[id].settings[name] for id in agents if name in recipes()[id].settings]
            if places and name not in choices.settings:
                is_required = any(place.required for place in places)
                default = present.suggested_setting(name) or (None if is_required else "none")
                asker.explain()
                value = asker.ask(flag_of(name), question, default, partial(self._setting, name, is_required))
                if value is not None and value != present.setting(name):
                    choices.settings[name] = value
        for id in agents:
            if recipes()[id].key and choices.key is None:
                url = present.setting("chat_url") or ""
                wanted = choices.settings.get("chat_url", url)
                before = self._refused or Choices()
                typed = before.key if is_same_server(wanted, before.settings.get("chat_url", url)) else None
                has_one = is_same_server(url, wanted) and bool(present.key(id)) if typed is None else bool(typed)
                choices.key = typed if (key := self._key(has_one)) is None else key

    def _setting(self, name: Setting, is_required: bool, text: str) -> str:
        if text == self._present.setting(name):
            return text
        if not (value := setting_from(name, text)) and is_required:
            raise MaxdError("this one is needed")
        check_setting(self._present.system, name, value)
        return value

    def _key(self, has_one: bool) -> str | None:
        hint = "Enter keeps it, and none takes it away" if has_one else "Enter if it needs none"
        while typed := self._asker.secret(f"Its API key, which is not shown ({hint})"):
            try:
                return "" if typed.lower() == "none" else check_key(typed)
            except MaxdError as error:
                say(f"  {error}")
        return None if has_one or not self._asker.is_asking else ""

    def _wake_words(self, agents: list[str]) -> None:
        asker, present, chosen = self._asker, self._present, self._choices.wake_words
        listeners = [id for id in agents if recipes()[id].wake_words and id not in chosen]
        staying = [id for id in present.policy.agents if id in agents or id not in present.agents]
        if listeners:
            asker.explain(
                "A wake phrase makes an agent listen. Agents pass requests on, so one phrase can be enough.",
                *_numbered(present.installed_words()),
                'Type one of these, or a phrase of your own to train, or none. Join several with "or".',
                *([ABOUT_HOST] if HOST in listeners else []),
            )
        for id in listeners:
            owners = {other: present.words_of(other) for other in staying} | chosen
            taken = [word for other, words in owners.items() if other != id for word in words]
            given = [word_name(word) for words in chosen.values() for word in words]
            default = [word for word in present.suggested_words(id, taken) if word_name(word) not in given]
            read = partial(self._words, id)
            words = asker.ask(f"--wake-word {id}=PHRASE", f"Wake phrase of {id}", " or ".join(default) or "none", read)
            if words is not None:
                chosen[id] = words

    def _words(self, id: str, text: str) -> list[str]:
        words = [] if text.lower() == "none" else [word.strip("\"' ") for word in text.split(" or ")]
        words = [_by_number(list(self._present.installed_words()), word) for word in words]
        for word in words:
            for other, theirs in self._choices.wake_words.items():
                if word_name(word) in map(word_name, theirs):
                    raise MaxdError(f"the word {word_name(word)} already belongs to {other}")
            if self._asker.is_asking and word not in self._present.words_of(id):
                self._present.change.check_word(word)
        return words

    def _requests(self, agents: list[str]) -> None:
        """A stricter choice in the policy is not asked about. Nor is a question that is left out a yes."""
        present, chosen = self._present, self._choices.requests
        for id in agents:
            now = present.policy.agents[id].requests if id in present.policy.agents else "remember"
            if id not in chosen and present.has_network(id) and now in ("always", "remember"):
                self._asker.explain()
                is_yes = self._asker.confirm(f"--requests {id}=TRUST", requests_question(id), now == "always")
                chosen[id] = "always" if is_yes else "remember"


def _server(key: str, text: str) -> str:
    address = "default" if text.lower() in ("none", "default") else text if "://" in text else f"tcp://{text}"
    if address != "default":
        speech.check_value(key, address)
    return address


def _numbered(things: dict[str, str]) -> list[str]:
    width = max(map(len, things), default=0)
    return [f"{number:>4}  {name:<{width}}  {text}" for number, (name, text) in enumerate(things.items(), 1)]


def _by_number(names: list[str], text: str) -> str:
    """Whatever is no number is a name."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    if text.isdigit() and text not in numbered:
        raise MaxdError(f"the numbers go from 1 to {len(names)}")
    return numbered.get(text, text)


def _board(names: list[str], suggested: str, text: str) -> str:
    name = text if text == suggested or "/" in text else _by_number(names, text.lower())
    if name not in (*names, "none", suggested) and "/" not in name:
        raise MaxdError(f"there is no board {text}: give a name or a number from the list, a profile's path, or none")
    return name

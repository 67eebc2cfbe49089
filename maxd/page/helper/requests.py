"""Every request that the helper takes, and the limits on a change."""

from collections.abc import Collection, Iterable
from typing import Annotated, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from maxd import models
from maxd.common.decoding import Undecodable
from maxd.common.short_sounds import LONGEST_SECONDS, read_short_sound
from maxd.errors import MaxdError
from maxd.guide.choices import Choices
from maxd.guide.present import HOST, Present, offered, word_name
from maxd.install.recipes import Setting, flag_of, recipes
from maxd.install.system import System
from maxd.page.helper import offer
from maxd.page.helper.wire import HIDDEN
from maxd.policy.boards import profiles
from maxd.policy.sharing import Trust

MOST_WORDS = 4  # of one agent

Text = Annotated[str, StringConstraints(max_length=1000, strip_whitespace=True)]
AudioKey = Literal[
    "chime",
    "duck_db",
    "input_gain_db",
    "levels.speech",
    "levels.music",
    "levels.alerts",
    "sounds.chime",
    "sounds.alert",
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, hide_input_in_errors=True)


class Plain(Strict):
    request: Literal["describe", "pairing_key", "doctor"]


class Restart(Strict):
    request: Literal["restart"]
    what: Text
    """`daemon`, `speech`, `device`, or a bundled agent."""


class Undo(Strict):
    request: Literal["undo"]
    version: Text


class Change(Strict):
    """The fields are those of `Choices`."""

    request: Literal["change"]
    version: Text
    """Of the set-up that the owner was looking at."""
    is_whole_set_up: bool = False
    board: Text | None = None
    input: Text | None = None
    output: Text | None = None
    levels: bool | None = None
    audio: dict[AudioKey, bool | int | float | Text] = {}
    language: Text | None = None
    speech: dict[Literal["stt", "tts", "voice"], Text] = {}
    fetch_speech: bool | None = None
    agents: list[Text] | None = None
    wake_words: dict[Text, Annotated[list[Text], Field(max_length=MOST_WORDS)]] = {}
    settings: dict[Setting, Text] = {}
    key: str | None = Field(None, repr=False)
    requests: dict[Text, Trust] = {}
    allow: dict[Text, dict[Text, bool]] = {}

    def choices(self, present: Present) -> Choices:
        """Raises if it asks for anything that the device does not offer."""
        system = present.system
        _check_among("board", [self.board], [*profiles(), "none"])
        # Any other ALSA name could be a plug-in that runs a program.
        _check_among("microphone", [self.input], [*offer.cards(present, "input"), "default"])
        _check_among("speaker", [self.output], [*offer.cards(present, "output"), "default"])
        for kind in LONGEST_SECONDS:
            if (sound := self.audio.get(cast(AudioKey, f"sounds.{kind}"), "none")) != "none":
                _check_sound(system, kind, str(sound))
        _check_among("folder", [self.settings.get("music_folder") or None], offer.music_folders(system))
        free = [id for id in [*offered(), HOST] if id not in present.policy.agents]
        named = [*(self.agents or []), *self.wake_words, *self.requests, *self.allow]
        _check_among("agent", named, [*present.settings, *free])
        _check_among("permission", [name for each in self.allow.values() for name in each], offer.PERMISSIONS)
        for name, value in self.settings.items():
            if value.startswith("-"):  # a program could take it for an option
                raise MaxdError(f"{flag_of(name)} cannot begin with a hyphen")
            if HIDDEN in value and name in ("radio", "chat_url"):
                raise MaxdError(f"a part of {flag_of(name)} is hidden here, so type the whole of it again")
        if any(models.is_path(word) or not word for words in self.wake_words.values() for word in words):
            raise MaxdError("a wake phrase is a few words, and not a file")
        choices = Choices(**self.model_dump(mode="json", exclude={"request", "version"}))
        if self.key is None and any(recipes()[id].key for id in self.agents or [] if id not in present.settings):
            choices.key = ""  # or it would get one that was left behind, of which the owner knows nothing
        for id, words in choices.wake_words.items():  # the policy may name one by its file
            as_written = {word_name(word): word for word in present.words_of(id)}
            words[:] = [as_written.get(word, word) for word in words]
        return choices


Request = Plain | Restart | Undo | Change


def parse(line: bytes) -> Request:
    try:
        return TypeAdapter(Annotated[Request, Field(discriminator="request")]).validate_json(line)
    except ValidationError as errors:
        fault = errors.errors()[0]
        raise MaxdError(f"{'.'.join(map(str, fault['loc'][1:]))[:80] or 'the request'}: {fault['msg']}") from None


def _check_sound(system: System, kind: str, name: str) -> None:
    _check_among("sound", [name], offer.sounds(system))
    try:
        read_short_sound(system / (offer.SOUNDS.parent / name), kind, 16000)
    except Undecodable as error:
        raise MaxdError(f"cannot use {name}: {error}") from None


def _check_among(kind: str, wanted: Iterable[object], allowed: Collection[str]) -> None:
    for each in wanted:
        if each is not None and each not in allowed:
            raise MaxdError(f"the page cannot choose the {kind} {each!s:.60}")

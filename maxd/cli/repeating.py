"""The flags of `maxd init` that make the same choices again."""

import re
from collections.abc import Iterator

from maxd.guide.choices import Choices
from maxd.install.recipes import flag_of

WITH_LOGIN = re.compile(r"://[^/]*@")


def flags_for(choices: Choices, switches: dict[str, bool | None], *, is_complete: bool) -> list[str]:
    """They hold no secret: a key, or an address with a password in it, is asked for again.

    `is_complete` says that every question was answered, so that what is left out is to stay as it is.
    """
    values = [(flag, str(value)) for flag, value in _values(choices) if value is not None]
    flags = [f"{flag}={value or 'none'}" for flag, value in values if not WITH_LOGIN.search(value)]
    asks_nothing = is_complete and len(flags) == len(values)
    switches = {"levels": choices.levels, "fetch-speech": choices.fetch_speech, **switches}
    flags += [f"--{name}" if is_on else f"--no-{name}" for name, is_on in switches.items() if is_on is not None]
    return ["--yes", *flags] if asks_nothing else flags


def _values(choices: Choices) -> Iterator[tuple[str, object]]:
    yield from ((flag_of(name), getattr(choices, name)) for name in ("board", "input", "output", "language"))
    yield from ((flag_of(name), value) for name, value in choices.speech.items())
    yield "--agents", None if choices.agents is None else ",".join(choices.agents)
    yield from ((flag_of(name), value) for name, value in choices.settings.items())
    yield "--chat-key-file", None if choices.key is None else "-" if choices.key else "/dev/null"
    for id, words in choices.wake_words.items():
        yield from (("--wake-word", f"{id}={word}") for word in words or ["none"])
    yield from (("--requests", f"{id}={trust}") for id, trust in choices.requests.items())
    yield "--state-folder", choices.state_folder

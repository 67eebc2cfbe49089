"""What the owner wants of the device."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from maxd.errors import MaxdError
from maxd.install.recipes import Setting
from maxd.policy.document import explain
from maxd.policy.schema import SpokenLanguage


@dataclass
class Choices:
    """Whatever is None, or is left out of a dictionary, stays as it is."""

    board: str | None = None
    """A profile's name, or "none"."""
    input: str | None = None
    output: str | None = None
    levels: bool | None = None
    """Whether the daemon sets the cards' mixer levels each time that it opens them."""
    language: str | None = None
    speech: dict[str, str] = field(default_factory=dict)
    """As for `maxd speech`."""
    fetch_speech: bool | None = None
    """Whether to fetch the default speech service's models, if the device has none."""
    agents: list[str] | None = None
    """All that are wanted, of those that are offered."""
    wake_words: dict[str, list[str]] = field(default_factory=dict)
    settings: dict[Setting, str] = field(default_factory=dict)
    key: str | None = field(default=None, repr=False)
    requests: dict[str, str] = field(default_factory=dict)
    allow: dict[str, dict[str, bool]] = field(default_factory=dict)
    """For each agent, the permissions that it gains and loses."""
    audio: dict[str, object] = field(default_factory=dict)
    """Further keys of the policy's section `audio`, such as `levels.music`."""
    state_folder: Path | None = None
    is_whole_set_up: bool = True
    """Whether levels that nobody has chosen yet are set."""


def language_tag(text: str) -> str:
    try:
        return TypeAdapter(SpokenLanguage).validate_python(text)
    except ValidationError as errors:
        raise MaxdError(explain(errors)[1]) from None

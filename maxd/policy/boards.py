"""Board profiles: what a piece of hardware needs under `audio` and `panel`, laid beneath what the policy says."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from pydantic import Field

from maxd.alsa.cards import SoundCard, sound_cards
from maxd.policy.document import Document
from maxd.policy.fields import Many, Section, suggest
from maxd.policy.mixer import mixer_over
from maxd.policy.panel import Panel, colours
from maxd.policy.schema import Card, Policy

OverlayName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]{0,79}$")]


class KnownBy(Section):
    card: str
    codec: str = ""
    """A part of the name of one of the card's devices, for boards that share an id."""


class Boot(Section):
    overlay: OverlayName | None = None
    other_overlays: Many[OverlayName] = ()
    """Those that serve as well."""
    driver: str | None = None
    """One that the user has to install."""


class Profile(Section):
    description: str | None = None
    known_by: KnownBy | None = None
    boot: Boot = Field(default_factory=Boot)
    audio: Card = Field(default_factory=Card)
    panel: Panel = Field(default_factory=Panel)

    def fits(self, card: SoundCard) -> bool:
        known, names = self.known_by, " ".join(name for each in card.devices.values() for name in each.values())
        return known is not None and card.id == known.card and known.codec.lower() in names.lower()


def shipped() -> dict[str, Path]:
    """The profiles that come with maxd, by name."""
    folder = Path(str(files("maxd") / "data" / "hardware"))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def profiles() -> dict[str, Profile]:
    return {name: _shipped_profile(path) for name, path in shipped().items()}


@cache
def _shipped_profile(path: Path) -> Profile:
    return Document(path).parse(Profile)


def find_board() -> str | None:
    """The shipped board that is plugged in. A HAT shows itself only once its overlay is loaded."""
    cards = sound_cards()
    return next((name for name, profile in profiles().items() if any(map(profile.fits, cards))), None)


def board_of(document: Document) -> Profile | None:
    """The profile that a policy names, be it shipped or the user's own."""
    board = document.parse(Policy).board
    return Document(_find(document, board)).parse(Profile) if board else None


def read_policy(document: Document) -> Policy:
    """The policy over its board's profile, with a colour for every agent. It needs no user or model to exist."""
    policy = document.parse(Policy)
    if policy.board and (profile := board_of(document)):
        mixer = mixer_over(policy.audio.right_mixer, profile.audio.right_mixer)
        policy = _over(policy, {"audio": profile.audio, "panel": profile.panel})
        policy = policy.model_copy(update={"audio": policy.audio.model_copy(update={"mixer": mixer})})
    _check(document, policy)
    chosen = colours({id: agent.colour or agent.color for id, agent in policy.agents.items()})
    agents = {id: agent.model_copy(update={"colour": chosen[id]}) for id, agent in policy.agents.items()}
    return policy.model_copy(update={"agents": agents})


def _find(document: Document, board: str) -> Path:
    if "/" in board or board.lower().endswith((".yaml", ".yml")):
        path = document.path.parent / board
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a name too long or a closed folder)
            raise document.error(["board"], f"there is no file {path}")
        return path
    boards, name = shipped(), board.lower().replace("_", "-").replace(" ", "-")
    if name not in boards:
        digits = set(filter(str.isdigit, name))  # 2mic is nearer to 4mic than to 2mic-v1, but is not meant
        alike = [known for known in boards if digits <= set(known)] or list(boards)
        raise document.error(["board"], f"there is no board {board}; {suggest(name, alike)}")
    return boards[name]


def _over[S: Section](section: S, defaults: dict[str, object]) -> S:
    """Sections merge key by key. Anything else that `section` sets, a list included, replaces the default."""
    update: dict[str, object] = {}
    for key, default in defaults.items():
        own = getattr(section, key)
        if isinstance(own, Section) and isinstance(default, Section):
            update[key] = _over(own, {name: getattr(default, name) for name in default.model_fields_set})
        else:
            update[key] = own if key in section.model_fields_set else default
    return section.model_copy(update=update)


def _check(document: Document, policy: Policy) -> None:
    for id, agent in policy.agents.items():
        if agent.colour and agent.color:
            raise document.error(["agents", id, "color"], "colour is set too, and they are one key")
    for place, id in policy.named_agents():
        if id not in policy.agents:
            raise document.error(place, f"there is no agent {id}; {suggest(id, list(policy.agents))}")
    used: dict[int, str | int] = {}
    for location, pin in policy.panel.pins():
        if pin in used:
            raise document.error(["panel", *location], f"GPIO {pin} is already in use under panel.{used[pin]}")
        used[pin] = location[0]

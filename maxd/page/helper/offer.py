"""What the device has, and what can be chosen."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from maxd.alsa.cards import Direction
from maxd.alsa.levels import KEEP
from maxd.common.extras import IS_PACKAGED, require_training
from maxd.errors import MaxdError
from maxd.focus.terms import Permission
from maxd.guide import undo
from maxd.guide.choices import Choices
from maxd.guide.present import HOST, Present, offered, word_name
from maxd.install import command, debian, speech
from maxd.install import system as at
from maxd.install.recipes import Setting, recipes
from maxd.install.system import System
from maxd.language import library
from maxd.policy.boards import profiles
from maxd.policy.sounds import LARGEST_FILE

PERMISSIONS = (
    Permission.VOLUME,
    Permission.MUTE,
    Permission.UNMUTE,
    Permission.CHOOSE_WAKE_WORDS,
    Permission.UNPROMPTED_LISTENING,
    Permission.HIGH_PRIORITY,
)
"""Those that the owner can give. The others let an agent listen with no chime, or read what other agents heard."""
DIRECTIONS: tuple[Direction, ...] = ("input", "output")
SOUNDS = at.POLICY.with_name("sounds")
MUSIC_FOLDERS = ("srv/*", "mnt/*", "mnt/*/*", "media/*", "media/*/*", "home/*/Music", "home/*/Musik")
MOST_FOLDERS = 100


def describe(present: Present) -> dict[str, Any]:
    system, audio, last = present.system, present.audio, undo.last_change(present.system)
    return {
        "version": undo.version_of(system),
        "is_read_only": _fails(system.check_writable),
        "last_change": last and {"time": last.time, "steps": last.steps},
        "board": present.policy.board or "none",
        "boards": {name: profile.description or name for name, profile in profiles().items()},
        "cards": {direction: cards(present, direction) for direction in DIRECTIONS},
        "input": audio.input,
        "output": audio.output,
        "levels": audio.mixer != KEEP,
        "audio": {
            **audio.model_dump(include={"chime", "duck_db", "input_gain_db"}),
            **{f"levels.{kind}": level for kind, level in audio.levels},
            **{f"sounds.{kind}": file or "none" for kind, file in audio.sounds},
        },
        "sounds": sounds(system),
        "language": present.policy.language,
        "languages": library.languages(),
        "speech": present.speech,
        "has_speech": present.has_speech(Choices()),
        "has_own_speech": speech.has_own_models(system),
        "can_fetch_speech": present.can_fetch_speech(),
        "can_train": not _fails(require_training),
        "training_downloads": not IS_PACKAGED,
        "words": present.installed_words(),
        "permissions": PERMISSIONS,
        "music_folders": music_folders(system),
        "settings": {name: present.setting(name) for name in get_args(Setting)},
        "agents": {id: _agent(present, id) for id in [*offered(), HOST]},
        "has_network": {id: present.has_network(id) for id in present.installed},
        "suggested": {
            "board": present.suggested_board(),
            **{direction: present.suggested_card(direction) for direction in DIRECTIONS},
            "agents": {
                "with_speech": present.suggested_agents(True),
                "without_speech": present.suggested_agents(False),
            },
            "fetch_speech": present.can_fetch_speech() and present.has_memory_for_speech(),
            "settings": {name: present.suggested_setting(name) for name in get_args(Setting)},
        },
    }


def cards(present: Present, direction: Direction) -> dict[str, str]:
    return {card.id: card.name for card in present.cards(direction)}


def sounds(system: System) -> list[str]:
    """As the policy names them."""
    files = (file for file in (system / SOUNDS).glob("[!.]*") if file.is_file() and file.stat().st_size <= LARGEST_FILE)
    return sorted(f"{SOUNDS.name}/{file.name}" for file in files if system.is_image or at.is_public(file))


def music_folders(system: System) -> list[str]:
    """A folder in a home is shown to the agent, so not just any can be named."""
    found = (path for pattern in MUSIC_FOLDERS for path in sorted(system.root.glob(pattern)))
    names = (Path("/", path.relative_to(system.root)) for path in found if path.is_dir() and path.resolve() == path)
    return [str(name) for name in names if str(name).isprintable() and name.name[0] != "."][:MOST_FOLDERS]


def _agent(present: Present, id: str) -> dict[str, Any]:
    recipe, system = recipes()[id], present.system
    return {
        "is_installed": id in present.settings,
        "is_the_integrators": id in present.policy.agents and id not in present.settings,
        "speaks": recipe.speaks,
        "has_network": present.has_network(id),
        "wake_words": list(map(word_name, present.words_of(id))),
        "usual_words": recipe.wake_words,
        "settings": {name: place.required for name, place in recipe.settings.items()},
        "takes_key": bool(recipe.key),
        "has_key": id in present.settings and bool(present.key(id)),
        "missing_packages": list(debian.missing(system, recipe.packages)),
        "missing_programs": [name for name in recipe.not_in_debian if not command.find_program(system, name)],
    }


def _fails(check: Callable[[], None]) -> bool:
    try:
        check()
    except MaxdError:
        return True
    return False

"""Where wake word models are kept and what they are called. Imports no numpy."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product
from pathlib import Path

from platformdirs import PlatformDirs

from maxd.errors import MaxdError

DEFAULT_WORDS = ("alexa", "hey_jarvis", "hey_mycroft", "hey_rhasspy")
FRONT_END = "front-end.npz"
FORMAT = 1
# A microWakeWord manifest comes before the .tflite file that it describes.
KINDS = {".npz": "openWakeWord, built in", ".json": "microWakeWord", ".onnx": "ONNX", ".tflite": "TFLite"}
LICENCE = (
    "The default wake word models are openWakeWord's, by David Scripka, under CC BY-NC-SA 4.0: "
    "not for commercial use. A product needs models of its own."
)


@dataclass(frozen=True)
class Word:
    """A word to listen for. With no threshold, the model's default holds."""

    name: str
    model: Path
    threshold: float | None = None
    wake_at_end: bool = False
    """The wake waits until the word's end is known, so that its audio holds the whole word and nothing after it."""


def model_folders() -> list[Path]:
    """The one that MAXD_MODELS names; or the user's own, and then the system's, which `maxd install` fills."""
    if named := os.environ.get("MAXD_MODELS"):
        return [Path(named).expanduser()]
    return [folder / "models" for folder in PlatformDirs("maxd").iter_data_paths()]


def model_folder() -> Path:
    """Where the fetched models are, or else will go."""
    folders = model_folders()
    return next((folder for folder in folders if os.path.isfile(folder / FRONT_END)), folders[0])  # noqa: PTH113


def installed() -> dict[str, Path]:
    """The models in the model folders, by name."""
    found: dict[str, Path] = {}
    for folder, suffix in product(model_folders(), KINDS):
        for path in sorted(folder.glob(f"*{suffix}")):
            if path.name != FRONT_END:
                found.setdefault(plain_name(path.stem), path)
    return found


def find_model(name: str, base: Path) -> Path:
    """The file for a model's name, or for a path that may be relative to `base`."""
    if is_path(name):
        path = base / os.path.expanduser(name)  # noqa: PTH111 (pathlib's raises for an unknown user)
        if not os.path.isfile(path):  # noqa: PTH113 (pathlib's raises for a name too long or a closed folder)
            raise MaxdError(f"no such model file: {path}")
        if path.suffix.lower() not in KINDS:
            raise MaxdError(f"{path} is not a wake word model: its name must end in {' or '.join(KINDS)}")
        return path.absolute()
    models = installed()
    if plain_name(name) in models:
        return models[plain_name(name)].absolute()
    if is_default(name):
        raise MaxdError(f"the model for '{name}' is not in {model_folder()}: run `maxd models fetch`")
    known = sorted({*models, *DEFAULT_WORDS})
    nearest = get_close_matches(plain_name(name), known, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"give a model's path, or one of {', '.join(known)}"
    raise MaxdError(f"unknown wake word '{name}': {hint}")


def is_path(name: str) -> bool:
    return "/" in name or name.lower().endswith(tuple(KINDS))


def is_default(name: str) -> bool:
    """Whether `fetch` supplies the model of that name."""
    return plain_name(name) in DEFAULT_WORDS


def missing() -> bool:
    """Whether `fetch` has anything to add."""
    return not all((model_folder() / file).is_file() for file in (FRONT_END, *(f"{w}.npz" for w in DEFAULT_WORDS)))


def fetch() -> None:
    """Downloads the default models into the model folder, with progress and their licence on standard error."""
    from maxd.models.download import fetch_into

    fetch_into(model_folder())


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A place to download into. Inside `folder`, so that one we cannot write fails first, and moving in is atomic."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".fetch-") as name:
            yield Path(name)
    except OSError as error:
        raise MaxdError(f"cannot fill {folder}: {error.strerror}; MAXD_MODELS names another folder") from None


def plain_name(name: str) -> str:
    return re.sub(r"[\s,_-]+", "_", name.strip().lower())

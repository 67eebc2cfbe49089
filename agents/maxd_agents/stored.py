"""Reading an agent's own JSON file, which carries a format version."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from maxd.sdk import MaxdError


class Versioned(BaseModel):
    format: int


Model = TypeVar("Model", bound=Versioned)


def read(path: Path, model: type[Model], newest_format: int) -> Model | None:
    """None if there is no file. A damaged one raises pydantic's `ValidationError`."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MaxdError(f"cannot read {path}: {error.strerror}") from None
    if Versioned.model_validate_json(data).format > newest_format:
        raise MaxdError(f"{path} was written by a later release: upgrade, or remove it")
    return model.model_validate_json(data)

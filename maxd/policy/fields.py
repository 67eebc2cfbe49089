"""Building blocks for schemas of files that people type: lenient in form, strict in meaning."""

from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator
from pydantic_core import PydanticCustomError

T = TypeVar("T")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return cls.from_shorthand(data)
        for key in data:
            if key not in cls.model_fields:
                hint = suggest(str(key), list(cls.model_fields))
                raise PydanticCustomError("bad_key", "unknown key; {hint}", {"hint": hint, "key": key})
        return data

    @classmethod
    def from_shorthand(cls, data: Any) -> Any:
        """The mapping that something other than a mapping stands for. An empty section has its defaults."""
        return {} if data is None else data


def suggest(typed: str, known: list[str]) -> str:
    if not known:
        return "there are none"
    nearest = get_close_matches(typed[:100].lower(), known, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"expected one of {', '.join(known)}"


def _word(value: Any) -> Any:
    return value.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(value, str) else value


def _once_each(data: Any) -> Any:
    seen: dict[object, object] = {}
    for key in data if isinstance(data, dict) else ():
        if (first := seen.setdefault(_word(key), key)) != key:
            raise PydanticCustomError(
                "bad_key", "duplicate key; it is the same as {first}", {"first": first, "key": key}
            )
    return data


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


def at_most(limit: int) -> tuple[object, ...]:
    """Refuses a long list or mapping at once. `max_length` alone checks every item first."""

    def count(value: Any) -> Any:
        if isinstance(value, list | tuple | dict) and len(value) > limit:
            raise ValueError(f"expected at most {limit} items, not {len(value)}")
        return value

    return Field(max_length=limit), BeforeValidator(count)


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return value


Choice = Annotated[T, BeforeValidator(_word)]
"""An enumerated value, in any letter case."""
Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]
"""A list, or its one item, or nothing."""
Named = Annotated[T, BeforeValidator(lambda value: {} if value is None else value)]
"""A mapping whose keys are the user's own, and which may be left empty."""
ByChoice = Annotated[Named[T], BeforeValidator(_once_each)]
"""A mapping whose keys are a `Choice`, where one spelling must not silently replace another."""
AgentName = Annotated[str, StringConstraints(to_lower=True)]
"""An agent's id as a value, in any letter case."""
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(_number)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)]

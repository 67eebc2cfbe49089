"""What the policy gives this agent, so that Home Assistant shows no control that would be refused.

The daemon has no call that tells an agent this, so it comes from the policy's file. Only what is shown depends on it:
the daemon judges every request itself.
"""

import logging
import re
from pathlib import Path, PurePath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from maxd.sdk import printable

log = logging.getLogger(__name__)

PHRASES = {"ok_nabu": "okay_nabu"}


def _names(value: Any) -> list[Any]:
    """The policy takes one item for a list of one, and a wake word with or without its threshold."""
    items = value if isinstance(value, list) else [value] if value else []
    return [item.get("model") if isinstance(item, dict) else item for item in items]


Names = Annotated[tuple[str, ...], BeforeValidator(_names)]


class Grants(BaseModel):
    allow: Names = ()
    wake_words: Names = ()

    def allows(self, *any_of: str) -> bool:
        return any(permission.lower().replace("-", "_") in any_of for permission in self.allow)


class Policy(BaseModel):
    agents: dict[str, Grants | None] = {}


def read_grants(policy: Path, agent: str) -> Grants:
    try:
        return Policy.model_validate(YAML(typ="safe", pure=True).load(policy)).agents.get(agent) or Grants()
    except (OSError, YAMLError, ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is no valid policy"
        log.warning("%s", printable(f"{agent}: offers nothing that needs a permission: cannot read {policy}: {cause}"))
        return Grants()


def phrase(wake_word: str) -> str:
    """A model's name or path as other satellites spell it, which is how Home Assistant knows that two rooms woke."""
    name = re.sub(r"(_v[\d.]+?)?(\.[a-z]+)?$", "", PurePath(wake_word).name.lower())
    name = re.sub(r"[ -]", "_", name)
    return PHRASES.get(name, name).replace("_", " ").title()

"""What an agent can do, as it declares it and as the policy overrides it."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from maxd.errors import InvalidPolicy
from maxd.language.spelling import sound_of
from maxd.policy.document import Document
from maxd.policy.routing import Abilities, ManifestEntry
from maxd.policy.schema import AgentId


class Manifest(Abilities):
    """At most 256 KiB, 200 intents, 2,000 examples of 300 characters, 8 names, and 32 topics and patterns of a kind."""

    id: AgentId


def load_entry(id: str, entry: ManifestEntry, base: Path) -> dict[str, Any]:
    """The keys that the policy sets for an agent. Those beside `file` win over those in it."""
    given: dict[str, Any] = {}
    if entry.file is not None:
        document = Document(base / entry.file, InvalidPolicy)
        manifest = document.parse(Manifest)
        if manifest.id != id:
            raise document.error(["id"], f"the policy names this file for {id}, not for {manifest.id}")
        given = manifest.model_dump(exclude_unset=True)
    return given | entry.model_dump(exclude_unset=True, exclude={"file"}) | {"id": id}


def reserved_names(from_policy: Mapping[str, Mapping[str, Any]], agents: Collection[str]) -> dict[str, str]:
    """By sound, whose each id and each name in the policy is. Raises InvalidPolicy if two agents would share one."""
    owners = {sound_of(id): id for id in agents}
    for id, given in from_policy.items():
        for name in given.get("names", ()):
            if (owner := owners.setdefault(sound_of(name), id)) != id:
                raise InvalidPolicy(f"the name {name!r} of {id} already belongs to {owner}")
    return owners

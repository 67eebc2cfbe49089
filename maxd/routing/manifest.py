"""What an agent can do, as it declares it and as the policy overrides it."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json as parse_json

from maxd.common.text import printable
from maxd.errors import InvalidArgument, InvalidPolicy
from maxd.policy.document import MAX_BYTES, Document, explain
from maxd.policy.routing import Abilities, ManifestEntry
from maxd.policy.schema import AgentId


class Manifest(Abilities):
    """At most 256 KiB, 200 intents, 2,000 examples of 300 characters, 8 names, and 32 topics and patterns of a kind."""

    id: AgentId


def from_json(text: str) -> Manifest:
    if len(text) > MAX_BYTES or len(data := text.encode(errors="replace")) > MAX_BYTES:
        raise InvalidArgument(f"the manifest is larger than {MAX_BYTES // 1024} KiB")
    try:
        return Manifest.model_validate(parse_json(data))
    except ValidationError as errors:
        location, cause = explain(errors)
        key = ".".join(map(str, ["manifest", *location]))
        raise InvalidArgument(printable(f"{key[:200]}: {cause}")) from None
    except ValueError as error:
        raise InvalidArgument(f"the manifest is not JSON: {error}") from None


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

"""Reading the manifest that an agent sends."""

from pydantic import ValidationError
from pydantic_core import from_json as parse_json

from maxd.common.text import printable
from maxd.errors import InvalidArgument
from maxd.policy.document import MAX_BYTES, explain
from maxd.policy.manifest import Manifest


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

"""What Home Assistant knows this agent by. It is made at the first start and then kept."""

import base64
import secrets
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from maxd.sdk import DamagedFile, MaxdError, read_versioned, write_atomically

FORMAT = 1


class Identity(BaseModel):
    format: int
    key: Annotated[str, Field(pattern=r"^[A-Za-z0-9+/]{43}=$", repr=False)]
    mac: Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]
    """Made up: Home Assistant tells devices apart by it, and two agents share one network card."""
    port: Annotated[int, Field(ge=1, le=65535)] | None = None

    def node_name(self, agent: str) -> str:
        return f"{agent}-{self.mac[-6:]}"


def load(path: Path) -> Identity:
    """The stored one, or a new one that is yet to be saved."""
    try:
        if identity := read_versioned(path, Identity, "format", FORMAT):
            return identity
    except DamagedFile:
        raise MaxdError(f"{path} is damaged: restore it, or remove it and add the device again") from None
    key = base64.b64encode(secrets.token_bytes(32)).decode()
    return Identity(format=FORMAT, key=key, mac=f"02{secrets.token_hex(5)}")  # 02: no maker's range


def save(path: Path, identity: Identity) -> None:
    try:
        write_atomically(path, f"{identity.model_dump_json(indent=2)}\n".encode())
    except OSError as error:
        raise MaxdError(f"cannot write {path}: {error.strerror}") from None

"""The page's side of a request to the helper."""

import asyncio
import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from maxd.errors import MaxdError
from maxd.page.refusal import Refusal

LONGEST_LINE = 1 << 20


class Helper:
    def __init__(self, socket: Path | None) -> None:
        self._socket = socket
        self.exists = socket is not None

    async def ask(
        self,
        request: dict[str, Any],
        progress: Callable[[dict[str, Any]], None] = lambda _: None,
        given_up: asyncio.Future[None] | None = None,
    ) -> dict[str, Any]:
        """After `given_up`, it still waits for the outcome, since the change may be too far along to stop."""
        if not self._socket:
            raise Refusal("not_installed")
        with contextlib.suppress(OSError, ValueError):
            reader, writer = await asyncio.open_unix_connection(self._socket, limit=LONGEST_LINE)
            with contextlib.closing(writer):
                writer.write(json.dumps(request).encode() + b"\n")
                if given_up:
                    given_up.add_done_callback(lambda _: writer.write_eof())
                async for line in reader:
                    match json.loads(line):
                        case {"result": dict(result)}:
                            return result
                        case {"is_edited": True}:
                            raise Refusal("edited_meanwhile")
                        case {"error": error}:
                            raise MaxdError(error)
                        case message:
                            progress(message)
        raise Refusal("helper_failed")

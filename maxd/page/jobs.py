"""Runs the helper's slow requests, one at a time. A job goes on when its browser leaves, and every browser sees it."""

import asyncio
import secrets
from typing import Any

from maxd.errors import MaxdError
from maxd.page.helper.client import Helper
from maxd.page.live import Live
from maxd.page.refusal import Refusal


class Jobs:
    def __init__(self, helper: Helper, live: Live) -> None:
        self._helper, self._live = helper, live
        self._task: asyncio.Task[None] | None = None
        self._given_up: asyncio.Future[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, request: dict[str, Any]) -> str:
        """Returns the id that the job has in its topic."""
        if self.is_busy:
            raise Refusal("job_under_way")
        job = {"id": secrets.token_hex(4), "request": request["request"]}
        self._live.publish("job", job | {"stage": "checking"})
        self._given_up = asyncio.get_running_loop().create_future()
        self._task = asyncio.create_task(self._run(job, request))
        return str(job["id"])

    def cancel(self) -> None:
        if self.is_busy and self._given_up and not self._given_up.done():
            self._given_up.set_result(None)

    async def _run(self, job: dict[str, Any], request: dict[str, Any]) -> None:
        live = self._live
        try:
            result = await self._helper.ask(request, lambda step: live.publish("job", job | step), self._given_up)
            outcome: dict[str, Any] = {"result": result}
        except MaxdError as error:
            outcome = {"failure": {"code": error.code} if isinstance(error, Refusal) else {"error": str(error)}}
        await live.fetch("setup")  # so that the next change starts from what this one left
        live.publish("job", job | outcome)

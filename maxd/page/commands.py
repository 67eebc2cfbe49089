"""What a paired browser can ask for. Each public method is a command, and its parameters are the request's keys."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, StringConstraints, validate_call

from maxd.page.browsers import Browsers
from maxd.page.helper.client import Helper
from maxd.page.jobs import Jobs
from maxd.page.live import Live

Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9_-]{0,40}$")]
"""An agent's id, or a term of maxd's."""
Id = Annotated[int, Field(ge=0, lt=1 << 32)]


class Commands:
    def __init__(self, live: Live, jobs: Jobs, helper: Helper, browsers: Browsers) -> None:
        self._call, self._jobs, self._helper, self._browsers = live.call, jobs, helper, browsers

    # Now

    async def talk(self, *, agent: Name) -> None:
        await self._call("Wake", agent)

    async def stop(self) -> None:
        await self._call("Stop")

    async def control(self, *, name: Name) -> None:
        await self._call("InvokeControl", name, {})

    async def volume(self, *, level: float) -> None:
        await self._call("SetVolume", level)

    async def mute(self, *, muted: bool) -> None:
        await self._call("SetMuted", muted)

    async def leave_set_up(self) -> None:
        await self._call("ExitSetup")

    async def timer_labels(self) -> dict[str, str]:
        return {f"{timer['agent']} {timer['id']}": timer.get("label", "") for timer in await self._call("GetTimers")}

    async def cancel_timer(self, *, agent: Name, id: Id) -> None:
        await self._call("CancelTimer", agent, id)

    # Privacy

    async def answer(self, *, dialog: Id, granted: bool) -> None:
        await self._call("AnswerQuestion", dialog, granted)

    async def revoke(self, *, giver: Name, receiver: Name) -> None:
        await self._call("Revoke", giver, receiver, [])

    async def allow(self, *, receiver: Name) -> Any:
        return await self._call("Allow", receiver)

    async def forget_answers(self, *, giver: Name | Literal["*"], receiver: Name, granted: bool) -> None:
        await self._call("ForgetAnswers", giver, receiver, granted)

    async def forget_all_answers(self) -> None:
        await self._call("ResetConsent", "", "")

    async def export(self) -> Any:
        return await self._call("GetPrivacy")

    async def erase(self) -> None:
        await self._call("Erase")

    # The device. The helper checks its requests itself.

    async def job(self, *, request: Literal["change", "undo", "doctor", "restart"], **fields: Any) -> str:
        return self._jobs.start({"request": request, **fields})

    async def cancel_job(self) -> None:
        self._jobs.cancel()

    async def pairing_key(self) -> Any:
        return await self._helper.ask({"request": "pairing_key"})

    async def remove_browser(self, *, id: Name) -> None:
        self._browsers.remove(id)


def checked(commands: object) -> dict[str, Callable[..., Awaitable[Any]]]:
    """By name. Each raises a `ValidationError` for arguments of another type."""
    check = validate_call(config=ConfigDict(strict=True, allow_inf_nan=False))
    return {name: check(method) for name, method in inspect.getmembers(commands, inspect.ismethod) if name[0] != "_"}

"""The proofs that a browser's owner is at the device: a code that the speaker says, and a button."""

import asyncio
import secrets
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from maxd.errors import Denied, MaxdError
from maxd.page.browsers import Browsers
from maxd.page.refusal import Refusal

DIGITS, GUESSES = 6, 3
CODE_SECONDS, BUTTON_SECONDS = 120, 60

Speaker = Callable[[str, Callable[[], object]], Coroutine[Any, Any, None]]
"""Says a code, and calls back when it begins. It raises unless the code was said in secret, to its end."""


@dataclass
class Code:
    expires: float
    digits: str = field(default_factory=lambda: f"{secrets.randbelow(10**DIGITS):0{DIGITS}}", repr=False)
    guesses_left: int = GUESSES
    tried_at: float | None = None
    speaking: asyncio.Task[None] = field(init=False)
    failure: Exception | None = None
    """If it was cut off, an agent may have heard the echo of a part of it."""


class Pairing:
    def __init__(self, browsers: Browsers, speaker: Speaker, now: Callable[[], float] = time.monotonic) -> None:
        self._browsers, self._speaker, self._now = browsers, speaker, now
        self._codes: dict[str, Code] = {}
        """By ticket. Only the browser that asked has that, so a code is of no use to whoever overhears it."""
        self._waiting: list[asyncio.Future[bool]] = []

    @property
    def awaits_code(self) -> bool:
        return any(code.expires > self._now() for code in self._codes.values())

    async def say_code(self) -> str:
        """Returns the ticket, once the speaker has begun."""
        self._browsers.check_may_try()
        if any(not code.speaking.done() for code in self._codes.values()):
            raise Refusal("speaker_in_use", HTTPStatus.CONFLICT)
        self._codes = {ticket: code for ticket, code in self._codes.items() if code.expires > self._now()}
        ticket, code, began = secrets.token_urlsafe(18), Code(self._now() + CODE_SECONDS), asyncio.Event()

        def begin() -> None:
            code.tried_at = self._browsers.count_try()
            began.set()

        code.speaking = asyncio.create_task(self._speak(code, begin))
        code.speaking.add_done_callback(lambda _: began.set())
        self._codes[ticket] = code
        await began.wait()
        if code.tried_at is None:
            del self._codes[ticket]
            # Someone who is not paired learns no more than this.
            raise Refusal("speaker_in_use" if isinstance(code.failure, Denied) else "cannot_speak", HTTPStatus.CONFLICT)
        return ticket

    async def _speak(self, code: Code, begin: Callable[[], None]) -> None:
        try:
            await self._speaker(code.digits, begin)
        except (MaxdError, TimeoutError) as error:
            code.failure = error

    def take_code(self, ticket: str, typed: str, name: str) -> str:
        """Returns the browser's token."""
        code = self._codes.get(ticket)
        if not code or code.expires <= self._now() or code.failure or not code.guesses_left:
            raise Refusal("code_expired")
        code.guesses_left -= 1
        if not secrets.compare_digest(typed.encode(errors="replace"), code.digits.encode()):
            raise Refusal("wrong_code" if code.guesses_left else "code_expired")
        del self._codes[ticket]
        code.speaking.cancel()
        return self._browsers.add(name, code.tried_at)

    async def wait_for_button(self, name: str) -> str:
        """Returns the browser's token."""
        tried_at = self._browsers.count_try()
        self._waiting.append(is_alone := asyncio.get_running_loop().create_future())
        try:
            if not await asyncio.wait_for(is_alone, BUTTON_SECONDS):
                raise Refusal("several_waiting")
        except TimeoutError:
            raise Refusal("not_pressed") from None
        finally:
            self._waiting.remove(is_alone)
        return self._browsers.add(name, tried_at)

    def button_pressed(self) -> None:
        """With several browsers waiting, nobody can tell which is meant."""
        waiting = [each for each in self._waiting if not each.done()]
        for each in waiting:
            each.set_result(len(waiting) == 1)

"""Tells a short press from a long one."""

import asyncio
from collections.abc import Callable

from maxd.policy.panel import Action, Switch


class Presses:
    """A switch with no `hold` acts as it goes down. One with a `hold` has to wait and see."""

    def __init__(self, switch: Switch, hold_time: float, act: Callable[[Action, str | None], object]) -> None:
        self._switch, self._hold_time, self._act = switch, hold_time, act
        self._holding: asyncio.TimerHandle | None = None

    def move(self, *, down: bool) -> None:
        was_short = self._holding is not None
        self.close()
        if down and self._switch.hold:
            self._holding = asyncio.get_running_loop().call_later(self._hold_time, self._finish, self._switch.hold)
        elif down or was_short:
            self._finish(self._switch.press)

    def close(self) -> None:
        """Forgets a press in progress, as when its device goes."""
        if self._holding:
            self._holding.cancel()
        self._holding = None

    def _finish(self, action: Action | None) -> None:
        self._holding = None
        if action:
            self._act(action, self._switch.agent)

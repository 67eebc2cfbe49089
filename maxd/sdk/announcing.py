"""Sound of the device's own, for a program with device rights."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from maxd.bus.proxy import Proxy
from maxd.errors import AudioUnavailable, DaemonUnavailable, MaxdError
from maxd.focus.terms import DEVICE
from maxd.sdk.activity import Activity
from maxd.sdk.agent import Agent
from maxd.sdk.session import ClaimEnded

PATIENCE = 30


@contextlib.asynccontextmanager
async def announcement(
    bus: str | None = None, type: str = "notifications", *, secret: bool = False
) -> AsyncIterator[tuple[Agent, Activity]]:
    """The device as an agent, and an activity of it. As a notification, its `play` waits for its turn.

    Unlike an agent, it fails at once if there is no daemon or no speaker, lest it announce hours late. While a
    `secret` one lives, no agent hears the room.
    """
    try:
        async with asyncio.timeout(PATIENCE):
            with await Proxy.connect(bus) as daemon:
                speaker = (await daemon.device("GetState"))["audio"]["speaker"]
    except TimeoutError:
        raise DaemonUnavailable(f"maxd did not answer within {PATIENCE} s: restart it") from None
    if speaker != "ok":
        cause = "the policy has audio.enabled set to false" if speaker == "off" else speaker
        raise AudioUnavailable(f"there is no speaker: {cause}")
    device = Agent(DEVICE, bus)
    activity = device.activity(type, "nonmixable" if secret else "restricted")
    activity.options = {"announcement": type == "notifications", "secret": secret}
    try:
        async with device, activity:
            yield device, activity
    except ClaimEnded as ended:
        raise MaxdError(f"the sound was not played to its end: {ended.reason}") from None

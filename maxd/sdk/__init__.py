"""Write an agent for maxd with asyncio. `docs/agents.md` is the guide."""

from maxd.bus.proxy import Proxy
from maxd.errors import (
    AlreadyRegistered,
    AudioUnavailable,
    BusError,
    DaemonUnavailable,
    Denied,
    InvalidArgument,
    LimitExceeded,
    MaxdError,
    NotAuthorized,
    WrongState,
)
from maxd.extras import require
from maxd.sdk.activity import Activity
from maxd.sdk.agent import Agent, Grants
from maxd.sdk.commands import Command, parse_command
from maxd.sdk.dialog import Dialog
from maxd.sdk.items import Item
from maxd.sdk.requests import ConsentQuestion, Decline, Outcome, Request
from maxd.sdk.session import ClaimEnded
from maxd.sdk.sounds import Sound
from maxd.sdk.utterance import Endpointing
from maxd.storage import state_folder, write_atomically
from maxd.text import printable

__all__ = [
    "Activity",
    "Agent",
    "AlreadyRegistered",
    "AudioUnavailable",
    "BusError",
    "ClaimEnded",
    "Command",
    "ConsentQuestion",
    "DaemonUnavailable",
    "Decline",
    "Denied",
    "Dialog",
    "Endpointing",
    "Grants",
    "InvalidArgument",
    "Item",
    "LimitExceeded",
    "MaxdError",
    "NotAuthorized",
    "Outcome",
    "Proxy",
    "Request",
    "Sound",
    "WrongState",
    "parse_command",
    "printable",
    "require",
    "state_folder",
    "write_atomically",
]

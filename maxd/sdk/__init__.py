"""Write an agent for maxd with asyncio. `docs/agents.md` is the guide."""

from maxd.bus.proxy import Proxy
from maxd.common.decoding import AsyncSoundReader, Undecodable, read_tags
from maxd.common.extras import require
from maxd.common.files import state_folder, write_atomically
from maxd.common.hub import download_from_hub
from maxd.common.text import printable
from maxd.common.versioned import DamagedFile, read_versioned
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
    NotSaved,
    WrongState,
)
from maxd.language.commands import TERMS, Command, command_of, parse_command
from maxd.language.grammar import Grammar, Meaning
from maxd.language.library import primary as primary_language
from maxd.language.words import plain_words
from maxd.sdk.activity import Activity
from maxd.sdk.agent import Agent, Grants
from maxd.sdk.announcing import announcement
from maxd.sdk.dialog import Dialog
from maxd.sdk.items import Item
from maxd.sdk.requests import ConsentQuestion, Decline, Outcome, Request
from maxd.sdk.session import ClaimEnded
from maxd.sdk.sounds import Sound
from maxd.sdk.timers import ListedTimer
from maxd.sdk.utterance import Endpointing
from maxd.sdk.voice import voice_detector

__all__ = [
    "TERMS",
    "Activity",
    "Agent",
    "AlreadyRegistered",
    "AsyncSoundReader",
    "AudioUnavailable",
    "BusError",
    "ClaimEnded",
    "Command",
    "ConsentQuestion",
    "DaemonUnavailable",
    "DamagedFile",
    "Decline",
    "Denied",
    "Dialog",
    "Endpointing",
    "Grammar",
    "Grants",
    "InvalidArgument",
    "Item",
    "LimitExceeded",
    "ListedTimer",
    "MaxdError",
    "Meaning",
    "NotAuthorized",
    "NotSaved",
    "Outcome",
    "Proxy",
    "Request",
    "Sound",
    "Undecodable",
    "WrongState",
    "announcement",
    "command_of",
    "download_from_hub",
    "parse_command",
    "plain_words",
    "primary_language",
    "printable",
    "read_tags",
    "read_versioned",
    "require",
    "state_folder",
    "voice_detector",
    "write_atomically",
]

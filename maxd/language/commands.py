"""The universal commands, as people say them in English."""

import re
from collections.abc import Collection
from typing import NamedTuple

from maxd.language.words import plain_words

MAX_LENGTH = 120
TERMS = (
    *("stop", "pause", "resume", "next", "previous", "snooze", "never mind", "louder", "quieter", "go back"),
    *("volume up", "volume down", "volume five", "mute the microphone", "stop the music", "pause the music"),
    *("resume the music", "continue playing", "next song", "next track", "skip this song", "previous song"),
    *("previous track", "turn it up", "turn it down", "turn the volume up", "turn the volume down", "stop the alarm"),
    *("turn off the music", "set the volume to five", "stop please", "pause it", "skip", "be quiet"),
)
"""The usual ways to say them, for a recogniser that can favour phrases."""

IT = r"(?: it| that| this)?"
MEDIA = r"(?: (?:the |this |my )?(?:music|song|track|audio|playback|podcast|radio|playing))"
RINGING = r"(?: (?:the |this |that |my )?(?:alarm|timer|ringing))"
CALL = r"(?: (?:the )?(?:call|phone))"
SOUND = r"(?:it|that|the (?:volume|music|sound)|volume)"
A_BIT = r"(?: a (?:little )?(?:bit|little))?"
MAKE_IT = r"(?:make it )?(?:a (?:bit|little) )?"
PHRASES = {
    "": r"never ?mind|forget it|nothing|cancel(?: that)?",
    "stop": rf"stop(?: stop)*(?:{IT}|{MEDIA}| talking)|turn{MEDIA} off|turn off{MEDIA}"
    r"|be quiet|quiet|silence|shut up|(?:that's )?enough",
    "pause": rf"pause(?:{IT}|{MEDIA})",
    "resume": rf"(?:resume|unpause|continue)(?:{IT}|{MEDIA})|play|keep playing|carry on",
    "next": rf"(?:play )?(?:the )?next(?: 1|{MEDIA})?|skip(?:{IT}|{MEDIA}| this 1)",
    "previous": rf"(?:play )?(?:the )?(?:previous(?: 1|{MEDIA})?|last{MEDIA})|go back",
    "snooze": rf"snooze(?:{IT}|{RINGING})",
    "answer": rf"(?:answer|accept|pick up)(?:{IT}|{CALL})",
    "reject": rf"(?:reject|decline)(?:{IT}|{CALL})|hang up",
    "volume_up": rf"(?:volume up|turn {SOUND} up|turn up(?: {SOUND})?|(?:increase|raise) {SOUND}"
    rf"|{MAKE_IT}louder){A_BIT}",
    "volume_down": rf"(?:volume down|turn {SOUND} down|turn down(?: {SOUND})?|(?:decrease|lower|reduce) {SOUND}"
    rf"|{MAKE_IT}(?:quieter|softer)){A_BIT}",
    "mute_microphone": r"(?:mute|turn off) (?:the |your )?(?:microphone|mic|mike)|stop listening",
}
STOP_RINGING = rf"(?:stop|cancel|dismiss|silence|turn off){RINGING}|turn{RINGING} off|dismiss"
SET_VOLUME = (
    r"(?:(?:set|turn|change) (?:up |down )?)?(?:the )?volume (?:up |down )?(?:to |at |level )?"
    r"(?P<level>.+?)(?P<percent> ?%| percent| per cent)?"
)
POLITENESS = (
    r"^(?:(?:please|ok|okay|oh|uh|um|hey|now|just|(?:can|could|would|will) you) )+"
    r"|(?: (?:please|now|thanks|thank you))+$"
)
LEVELS = {"max": 100, "maximum": 100, "full": 100, "half": 50}


class Command(NamedTuple):
    control: str
    """Empty when the user takes back their wake word, as with "never mind"."""
    value: float | None = None


def parse_command(transcript: str, offer: Collection[str] = ()) -> Command | None:
    """The command that the whole of `transcript` is, if any: "stop" is one, "stop at the shop" is not.

    "Stop the alarm" counts only while `offer` has `snooze`, the sign that one is ringing; otherwise it would stop the
    music.
    """
    if len(transcript) > MAX_LENGTH:
        return None
    text = re.sub(POLITENESS, "", plain_words(transcript))
    if "snooze" in offer and re.fullmatch(f"{STOP_RINGING}|cancel", text):
        return Command("stop")
    for control, phrases in PHRASES.items():
        if re.fullmatch(phrases, text):
            return Command(control)
    if match := re.fullmatch(SET_VOLUME, text):
        level = int(match["level"]) if match["level"].isdecimal() else LEVELS.get(match["level"])
        if level is not None and level <= 100:  # "volume five" is out of ten
            return Command("set_volume", level / (10 if level <= 10 and not match["percent"] else 100))
    return None

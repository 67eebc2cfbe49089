"""What the music agent understands and says."""

import re
from collections.abc import Sequence
from datetime import datetime

from maxd.sdk import Agent, Command, parse_command, plain_words
from maxd_agents.conversation import Assistant, Conversation
from maxd_agents.music.library import Library, Track
from maxd_agents.music.player import Player
from maxd_agents.speech import Speech

MOST_TERMS = 2000

PLAYING, THE_TIME = "Now playing:", "Here's the time:"
NOT_FOUND, SILENT = "Sorry, I couldn't find that in your music.", "I'm not playing anything."

# A few words may come first, such as "could you".
PLAY = (
    r"(?:(?!don't|not|stop|quit|cancel|done|is (?!play)|wh|how)\S+ ){0,4}?"
    r"(?:play(?:ing|ed|s)?|put on|listen to|start(?= (?:the |some )?music))"
    r"(?: me)?(?: (?P<name>.+?))??(?: for me)?(?: please)?"
)
ANYTHING = r"(?:(?:some|the|my|a|any|all|more) )*(?:music|songs?|tunes?|something|anything|everything)"
KIND = rf"^(?:the (?:song|track|album)(?: called)?|{ANYTHING} (?:by|from)|some) | (?:music|songs)$"
TIME = r"\b(?:what time is it|what time it is|(?:what's|what is|tell me|have|got) the (?:current )?time|^(?:the )?time)"
NOW = r"(?: (?:right )?now| please)*$"
WHICH_TRACK = (
    r"\b(?:what(?:'s| is) (?:playing|this|(?:the name of )?(?:this|that) (?:song|track))"
    r"|(?:what|which) (?:song|track) is (?:this|that|playing))"
)

MANIFEST = {
    "synopsis": "Plays your music, and tells the time.",
    "languages": ["en"],
    "patterns": [r"^\W*(?:(?:please|can you|could you) )?(?:play|put on|listen to) "],
    "intents": {
        "play_music": [
            "play music", "play some jazz", "put on a song", "I want to listen to the Beatles", "start the music",
            "play the album Blue Train", "could you play something", "play me some tunes", "some music please",
            "play songs by Nina Simone",
        ],
        "current_song": [
            "what's playing", "what is this song", "which song is this", "what track is playing", "what's this track",
            "tell me what is playing", "which track is this", "do you know what song is playing",
        ],
        "current_time": [
            "what time is it", "what's the time", "tell me the time", "do you have the time", "time please",
            "what is the current time", "do you know what time it is", "have you got the time",
            "what time is it right now",
        ],
    },
}  # fmt: skip


class MusicAssistant(Assistant):
    manifest = MANIFEST
    phrases = (PLAYING, THE_TIME, NOT_FOUND)

    def __init__(self, agent: Agent, speech: Speech, library: Library) -> None:
        super().__init__(agent, speech)
        self.library, self.player = library, Player(agent)
        self.terms = [f"play {track.title}" for track in library.tracks[:MOST_TERMS]]
        self.bid_by(self.bid)

    async def understand(self, text: str, conversation: Conversation) -> bool:
        match intent(text):
            case "which", _:
                await conversation.say(self._playing())
            case "play", name:
                await self._play(name, conversation)
            case "time", _:
                await conversation.say(f"{THE_TIME} it's {spoken_time(datetime.now())}.")
            case _:
                return False
        return True

    def bid(self, text: str) -> float:
        """For what is not in the library, it can only say so: another player should come first."""
        kind, name = intent(text)
        return 0 if not kind else 0.1 if name and not self._find(name) else 1

    async def _play(self, name: str, conversation: Conversation) -> None:
        """Music starts after the answer, so that a "stop" which cuts the answer off leaves silence."""
        if not name and self.player.track:
            await conversation.say(self._playing())
            await self.player.hold(False)
        elif tracks := self._find(name) if name else self.library.tracks:
            await conversation.say(f"{PLAYING} {tracks[0].title}.")
            self.player.play(tracks)
        else:
            await conversation.say(NOT_FOUND)

    def _find(self, name: str) -> Sequence[Track]:
        return self.library.find(name) or self.library.find(re.sub(KIND, "", name))

    def _playing(self) -> str:
        return f"{PLAYING} {track.title}." if (track := self.player.track) else SILENT


def intent(text: str) -> tuple[str, str]:
    """One of "which", "play" and "time", or nothing; and what to play, unless anything will do."""
    words = plain_words(text)
    if re.search(WHICH_TRACK + NOW, words):
        return "which", ""
    if parse_command(text) == Command("resume") or re.fullmatch(f"{ANYTHING}(?: please)?", words):
        return "play", ""
    if (request := re.fullmatch(PLAY, words)) and not parse_command(text):
        return "play", re.sub(f"^{ANYTHING}$", "", request["name"] or "")
    return "time" if re.search(TIME + NOW, words) else "", ""


def spoken_time(now: datetime) -> str:
    """In words, since synthesisers disagree on how to read "4:05"."""
    minutes = "o'clock" if not now.minute else f"oh {now.minute}" if now.minute < 10 else now.minute
    part = ["at night", "in the morning", "in the afternoon", "in the evening", "at night"][
        sum(now.hour >= start for start in (4, 12, 18, 22))
    ]
    return f"{now.hour % 12 or 12} {minutes} {part}"

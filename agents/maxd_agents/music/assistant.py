"""What the music agent understands and says."""

import re
from datetime import datetime

from maxd.sdk import Agent, Command, parse_command
from maxd.sdk.words import plain_words
from maxd_agents.conversation import Assistant, Conversation
from maxd_agents.music.library import Library
from maxd_agents.music.player import Player
from maxd_agents.speech import Speech

MOST_TERMS = 200

PLAYING, THE_TIME = "Now playing:", "Here's the time:"
NOT_FOUND, SILENT = "Sorry, I couldn't find that in your music.", "I'm not playing anything."

# A few words may come first: what is left of the wake word, or "could you".
PLAY = (
    r"(?:(?!don't|not|stop|wh|how)\S+ ){0,3}?(?:play(?:ing|ed|s)?|put on|listen to|start(?= (?:the |some )?music))"
    r"(?: me)?(?: (?P<name>.+?))??(?: for me)?(?: please)?"
)
ANYTHING = r"(?:(?:some|the|my|a|any|all) )*(?:music|songs?|tunes?|something|anything|everything)"
KIND = r"^(?:the (?:song|track|album)(?: called)?|(?:some |the )?(?:music|songs?|something) (?:by|from)|some) "
TIME = r"\b(?:what time is it|what time it is|(?:what's|what is|tell me|have|got) the (?:current )?time|^(?:the )?time)"
NOW = r"(?: (?:right )?now| please)*$"
WHICH_TRACK = (
    r"\b(?:what(?:'s| is) (?:playing|this(?: song| track)?)|(?:what|which) (?:song|track) is (?:this|playing))$"
)


class MusicAssistant(Assistant):
    phrases = (PLAYING, THE_TIME, NOT_FOUND)

    def __init__(self, agent: Agent, speech: Speech, library: Library) -> None:
        super().__init__(agent, speech)
        self.library, self.player = library, Player(agent)
        titles = (f"play {track.title}" for track in library.tracks[:MOST_TERMS])
        self.terms = ("play music", "what time is it", "what's playing", *titles)

    async def understand(self, text: str, conversation: Conversation) -> bool:
        words = plain_words(text)
        if re.search(WHICH_TRACK, words):
            await conversation.say(self._playing())
        elif parse_command(text) == Command("resume") or re.fullmatch(f"{ANYTHING}(?: please)?", words):
            await self._play("", conversation)
        elif (request := re.fullmatch(PLAY, words)) and not parse_command(text):
            await self._play(request["name"] or "", conversation)
        elif re.search(TIME + NOW, words):
            await conversation.say(f"{THE_TIME} it's {spoken_time(datetime.now())}.")
        else:
            return False
        return True

    async def _play(self, name: str, conversation: Conversation) -> None:
        """Music starts after the answer, so that a "stop" which cuts the answer off leaves silence."""
        anything = not name or re.fullmatch(ANYTHING, name)
        find = self.library.find
        if anything and self.player.track:
            await conversation.say(self._playing())
            await self.player.hold(False)
        elif tracks := self.library.tracks if anything else find(name) or find(re.sub(KIND, "", name)):
            await conversation.say(f"{PLAYING} {tracks[0].title}.")
            self.player.play(tracks)
        else:
            await conversation.say(NOT_FOUND)

    def _playing(self) -> str:
        return f"{PLAYING} {track.title}." if (track := self.player.track) else SILENT


def spoken_time(now: datetime) -> str:
    """In words, since synthesisers disagree on how to read "4:05"."""
    minutes = "o'clock" if not now.minute else f"oh {now.minute}" if now.minute < 10 else now.minute
    part = ["at night", "in the morning", "in the afternoon", "in the evening", "at night"][
        sum(now.hour >= start for start in (4, 12, 18, 22))
    ]
    return f"{now.hour % 12 or 12} {minutes} {part}"

"""What the timer agent understands and says."""

import re

from maxd.sdk import Agent, plain_words
from maxd_agents.conversation import Assistant, Conversation
from maxd_agents.speech import Speech
from maxd_agents.timer.durations import UNIT, parse_duration, spoken
from maxd_agents.timer.store import Timer
from maxd_agents.timer.timers import Timers

MOST_TIMERS, LONGEST = 20, 7 * 86400

SET, CANCELLED, NONE = "Timer set:", "Cancelled:", "You have no timers."
ONE, SEVERAL = "You have one timer.", "Here are your timers."
HOW_LONG, WHICH = "For how long?", "Which one? Say its length, or all."
NO_LENGTH = "Sorry, I didn't get the length. No timer is set."
NO_SUCH = "I found no such timer. Nothing is cancelled."
OUT_OF_RANGE, TOO_MANY = "A timer can run from one second to seven days.", "That's too many timers. Cancel one first."

TIMER = r"\b(?:timers?|timer's|time (?:are|her|or|a|up)(?= for| 4)|count ?downs?)\b"
ALARM = r"\b(?:alarms?|(?:remind|wake|tell|ring|ping) me(?: up)? (?:in|after)|(?:set|start) (?:a|the) time)\b"
# The verb comes early, and what follows may be a purpose: "a timer to turn off the oven" cancels nothing.
ENDING = r"cancel\w*|council|counsel|stop|delete|remove|clear|end|dismiss|kill|forget|get rid"
CANCEL = (
    r"^(?:(?!timer|alarm|set|start|remind|wake|wh|how|did)\S+ ){0,6}"
    rf"(?:{ENDING}|(?:turn|switch|shut) (?:.* )?off|timers? off$)\b"
)
START = (
    rf"^(?:(?!timer|alarm|wh|how|did|(?:{ENDING}|off|don't|not|never|is|are|was|has|have)\b)\S+ ){{0,6}}"
    r"(?:set|(?:sit|said) (?:a|the)|start|create|put(?!.* more)|remind me (?:in|after)|wake)\b"
    r"|^(?:how about )?(?:a )?timer for"
)
EXISTING = r" (?:the|my|that|this) (?:\S+ )*timer"
CANCEL_THEM = rf"{CANCEL} (?:them all|all(?: of them)?|everything|it|both)$"
HOW_LONG_LEFT = r"\bhow (?:much|long|many)\b.*\b(?:left|remain\w*|to go)\b|\bhow much longer\b|\btime (?:left|remain)"
QUESTION = (
    r"\b(?:how|what|what's|when|which|list|show|check|status|any|left|remaining"
    r"|(?:is|are) (?:there|my|the)|do i have|did i)\b"
)
UNSUPPORTED = r"\b(?:don't|not|add|extend|change|pause|resume|reset|restart)\b"
EVERY = r"\b(?:all|both|every|everything|timers)\b"
EXCEPT = r"\b(?:but|except|other|not)\b"
SOME = r"(?<!all )\b\d|\b(?:first|second|third|last|some|none) of\b"

MANIFEST = {
    "synopsis": "Sets timers, and says how long is left.",
    "languages": ["en"],
    "patterns": [r"\btimers?\b", r"\b(?:remind|wake) me (?:up )?(?:in|after)\b"],
    "intents": {
        "set_timer": [
            "set a timer for ten minutes", "start a thirty second timer", "set a timer", "timer for an hour and a half",
            "remind me in twenty minutes", "wake me up in two hours", "count down from five minutes",
            "I need a timer for the pasta", "set an alarm for 45 minutes", "give me a three minute countdown",
        ],
        "time_left": [
            "how much time is left", "how long is left on my timer", "how much longer", "check the timer",
            "how many minutes are remaining", "what timers do I have", "is there a timer running", "list my timers",
            "how long to go", "when will the timer ring",
        ],
        "cancel_timer": [
            "cancel the timer", "cancel all timers", "delete the ten minute timer", "remove my timer",
            "clear the timers", "switch the countdown off", "end the countdown", "cancel my alarm",
            "stop the five minute timer", "please cancel both timers",
        ],
    },
}  # fmt: skip


class TimerAssistant(Assistant):
    manifest = MANIFEST
    phrases = (SET, HOW_LONG, NONE, ONE, CANCELLED, SEVERAL)

    def __init__(self, agent: Agent, speech: Speech, timers: Timers) -> None:
        super().__init__(agent, speech)
        self.timers = timers
        self.bid_by(lambda text: intent(text) is not None)

    async def serve(self) -> None:
        self.timers.restore()
        await super().serve()

    async def understand(self, text: str, conversation: Conversation) -> bool:
        match intent(text):
            case "set":
                answer = await self._set(text, conversation)
            case "cancel":
                answer = await self._cancel(text, conversation)
            case "report":
                answer = self._report(text)
            case _:
                return False
        if answer:
            await conversation.say(answer)
        return True

    async def _set(self, text: str, conversation: Conversation) -> str:
        if (length := parse_duration(text)) is None:
            if not (reply := await conversation.ask(HOW_LONG)):
                return ""
            if (length := _length_in_reply(reply)) is None:
                return NO_LENGTH
        if not 1 <= length <= LONGEST:
            return OUT_OF_RANGE
        if len(self.timers.all) >= MOST_TIMERS:
            return TOO_MANY
        self.timers.add(round(length))
        return f"{SET} {spoken(length)}."

    async def _cancel(self, text: str, conversation: Conversation) -> str:
        if not self.timers.all:
            return NONE
        if (chosen := self._named(text, parse_duration(text), implied=len(self.timers.all) == 1)) is None:
            if not (reply := await conversation.ask(WHICH)):
                return ""
            chosen = self._named(reply, _length_in_reply(reply))
        if not chosen:
            return NO_SUCH
        self.timers.cancel(*chosen)
        what = f"{len(chosen)} timers" if len(chosen) > 1 else f"the timer for {spoken(chosen[0].length)}"
        return f"{CANCELLED} {what}."

    def _named(self, text: str, length: float | None, *, implied: bool = False) -> list[Timer] | None:
        """None if `text` does not say which. If they are `implied`, it need only not speak of others."""
        words = plain_words(text)
        if re.search(EXCEPT, words) or (length is None and re.search(SOME, words)):
            return None
        if length is None:
            return self.timers.all if implied or re.search(EVERY, words) else None
        alike = [timer for timer in self.timers.all if timer.length == round(length)]
        return alike if re.search(EVERY, words) else alike[-1:]

    def _report(self, text: str) -> str:
        timers, length = self.timers.all, parse_duration(text)
        if not timers:
            return NONE
        asked = [timer for timer in timers if timer.length == length] or timers
        if len(timers) == 1:
            return f"{ONE} It {_progress(timers[0])}."
        return " ".join([SEVERAL, *(f"The one for {spoken(timer.length)} {_progress(timer)}." for timer in asked)])


def intent(text: str) -> str | None:
    """One of "set", "cancel" and "report", if `text` is about timers."""
    words = plain_words(text)
    timer, alarm = re.search(TIMER, words), re.search(ALARM, words)
    timed = parse_duration(text) is not None or re.search(rf"\d {UNIT}", words)
    if re.search(START, words) and (timer or alarm) and timed:
        return "set"
    if re.search(UNSUPPORTED, words):
        return None
    if re.search(CANCEL, words) and (timer or alarm or re.search(CANCEL_THEM, words)):
        return "cancel"
    if re.search(HOW_LONG_LEFT, words) or (timer and re.search(QUESTION, words)):
        return "report"
    if re.search(EXISTING, words) and not re.search(START, words):  # "take five minutes off the timer"
        return None
    only_length = re.fullmatch(rf"(?:(?:[\d.]+|an?|and|half|for|please|{UNIT}) )+", f"{words} ")
    return "set" if timer or ((alarm or only_length) and timed) else None


def _length_in_reply(reply: str) -> float | None:
    """A bare "ten" is minutes. The answer says so."""
    bare = re.fullmatch(r"(?:(?:uh|um|for|about|just|make it) )*([\d.]+)(?: please| thanks)?", plain_words(reply))
    return parse_duration(f"{bare[1]} minutes" if bare else reply)


def _progress(timer: Timer) -> str:
    return f"has {spoken(timer.left)} left" if timer.left > 0 else "is ringing"

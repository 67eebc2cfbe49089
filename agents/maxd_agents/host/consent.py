"""Asks the user whether something may pass from one agent to another."""

import asyncio
from contextlib import suppress

from maxd.sdk import ConsentQuestion, Denied, NotAuthorized
from maxd_agents.conversation import Conversation, listed, spoken_name
from maxd_agents.conversation.assent import yes_or_no

BUTTON_SECONDS = 15
MOST_ITEMS = 3

OPENING = "Your permission is needed."
AGAIN = "Sorry, I need a yes or a no. Do you agree?"
PRESS, ONLY_THE_BUTTON = "To agree, press the talk button.", "For this, only the button counts."
LAYERS = {
    "audio": "a recording of your voice",
    "text": "your request",
    "intent": "your request",
    "result": "the result",
    "history": "your recent conversation",
}


async def ask(question: ConsentQuestion, asker: str, conversation: Conversation) -> bool | None:
    """None if the user said neither yes nor no. The daemon takes that for a no, but does not remember it."""
    words = f"{OPENING} {wording(question, asker)}"
    if question.button:
        return await _wait_for_button(f"{words} {PRESS}", conversation)
    reply = await _reply_to(words, conversation)
    if reply and yes_or_no(reply) is None:
        reply = await _reply_to(AGAIN, conversation)
    return yes_or_no(reply)


def wording(question: ConsentQuestion, asker: str) -> str:
    things = list(dict.fromkeys(LAYERS[layer] for layer in question.layers if layer != "data"))
    things += [f"the {spoken_name(item)}" for item in question.items[:MOST_ITEMS]]
    if more := len(question.items[MOST_ITEMS:]):
        things.append(f"{more} more item{'s' * (more > 1)}")
    giver = "I" if question.giver == asker else f"the {spoken_name(question.giver)} agent"
    purpose = f", for {why}" if (why := spoken_name(question.purpose)) else ""
    lasting = ", now and in future" if question.remember else ""
    return f"May {giver} share {listed(things)} with the {spoken_name(question.receiver)} agent{purpose}{lasting}?"


async def _wait_for_button(words: str, conversation: Conversation) -> bool | None:
    """A press ends the dialog from outside. A voice can still refuse."""
    answer = yes_or_no(await _reply_to(words, conversation))
    if answer is False:
        return False
    if answer:
        await conversation.say(ONLY_THE_BUTTON)
    await conversation.dialog.think()
    await asyncio.sleep(BUTTON_SECONDS)
    return None


async def _reply_to(words: str, conversation: Conversation) -> str:
    with suppress(Denied, NotAuthorized):  # the microphone is muted, or the user did not open this dialog
        return await conversation.ask_yes_or_no(words)
    return ""

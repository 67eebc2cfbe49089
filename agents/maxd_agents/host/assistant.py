"""What the host understands and says."""

from collections.abc import Mapping, Sequence
from itertools import dropwhile, takewhile
from typing import Any

from maxd.sdk import Agent, ConsentQuestion, Dialog, Outcome
from maxd_agents.conversation import Assistant, Conversation, spoken_name
from maxd_agents.conversation.assent import yes_or_no
from maxd_agents.host import consent
from maxd_agents.speech import Speech

SURE = 0.65  # a request that is only somewhat like the examples is better served by a fallback agent
SURE_IF_CONTESTED = 0.85  # "repeat this song" is much like "repeat that", and still the music agent's
MOST_LISTED, MOST_INTENTS = 8, 3

LISTING, ALONE = "Here is who can help.", "No other agent is running."
NOTHING_SAID, GOODBYE = "I have nothing to repeat.", "Goodbye."
ANYTHING_ELSE, GO_AHEAD = "Anything else?", "Go ahead."

MANIFEST = {
    "synopsis": "Finds the right agent for a request, and repeats the last answer.",
    "languages": ["en"],
    "intents": {
        "capabilities": [
            "what can you do", "help", "what can I ask you", "what are you able to help with", "list your skills",
            "which agents are there", "who can I talk to", "what is this device for", "tell me what you're good at",
            "what are my options",
        ],
        "repeat": [
            "repeat that", "say that again", "what did you say", "I didn't catch that", "pardon", "come again",
            "one more time", "repeat the last answer", "sorry, what was that", "I couldn't hear you",
        ],
        "exit": [
            "goodbye", "bye", "that's all", "I'm done", "exit", "quit", "end the conversation", "see you later",
            "that will be all, thanks", "nothing else for now",
        ],
    },
}  # fmt: skip


class HostAssistant(Assistant):
    manifest = MANIFEST
    phrases = (consent.OPENING, LISTING, GOODBYE, ANYTHING_ELSE, NOTHING_SAID)

    def __init__(self, agent: Agent, speech: Speech) -> None:
        super().__init__(agent, speech)
        agent.on_consent(self._ask_consent)

    async def understand(self, text: str, conversation: Conversation) -> bool:
        match await self._intent(text):
            case "capabilities":
                await conversation.say(listing(await self.agent.others()))
            case "repeat":
                # Noted, another agent's answer would pass to whoever may have this one's history.
                unnoted = Conversation(self, conversation.dialog, noted=False)
                await unnoted.say(last_answer(await self.agent.history("repeat")) or NOTHING_SAID)
            case "exit":
                await conversation.say(GOODBYE)
            case _:
                return False
        return True

    async def welcome_back(self, outcome: Outcome, conversation: Conversation) -> None:
        """A result marks the end of an errand. After a mere answer, or over music, a question would be a nuisance."""
        if outcome.result is None:
            return
        reply = await conversation.ask_yes_or_no(ANYTHING_ELSE)
        if yes_or_no(reply):
            reply = await conversation.ask(GO_AHEAD)
        if yes_or_no(reply) is False:
            await conversation.say(GOODBYE)
        else:
            await conversation.serve(reply)

    async def _intent(self, text: str) -> str:
        """The router's word, since it also knows the policy's examples and what the other agents claim."""
        choices = await self.agent.select(text, bids=False)
        contested = any(other["rule"] in ("trigger", "similar") for other in choices[1:])
        for best in choices[:1]:
            if best["id"] == self.agent.id and best["score"] >= (SURE_IF_CONTESTED if contested else SURE):
                return str(best.get("intent", ""))
        return ""

    async def _ask_consent(self, dialog: Dialog, question: ConsentQuestion) -> bool | None:
        await dialog.think()
        conversation = Conversation(self, dialog, noted=False)  # "repeat that" must not ask it again
        async with conversation.owning_up():
            return await consent.ask(question, self.agent.id, conversation)
        return None


def listing(agents: Sequence[Mapping[str, Any]]) -> str:
    if not agents:
        return ALONE
    lines = [f"{spoken_name(agent['id']).capitalize()}: {_job(agent)}." for agent in agents[:MOST_LISTED]]
    more = [f"And {len(agents) - MOST_LISTED} more."] if agents[MOST_LISTED:] else []
    return " ".join([LISTING, *lines, *more])


def _job(agent: Mapping[str, Any]) -> str:
    intents = ", ".join(map(spoken_name, agent["intents"][:MOST_INTENTS]))
    return str(agent["synopsis"].rstrip(". ") or intents or "it doesn't say what it does")


def last_answer(history: Sequence[Mapping[str, str]]) -> str:
    """All that was said between the user's last two turns."""
    latest = dropwhile(lambda line: line["role"] == "user", reversed(history))
    return " ".join(reversed([line["text"] for line in takewhile(lambda line: line["role"] == "agent", latest)]))

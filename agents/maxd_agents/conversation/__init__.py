"""What the agents that talk share. `docs/reference-agents.md` shows how to build on it."""

from maxd_agents.conversation.assistant import Assistant
from maxd_agents.conversation.conversation import LONGEST_REQUEST, Conversation
from maxd_agents.conversation.wording import NOT_NOW, NOT_UNDERSTOOD, excuse, listed, spoken_name

__all__ = [
    "LONGEST_REQUEST",
    "NOT_NOW",
    "NOT_UNDERSTOOD",
    "Assistant",
    "Conversation",
    "excuse",
    "listed",
    "spoken_name",
]

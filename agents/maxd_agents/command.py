"""The short name by which the manual shows `maxd_agents.conversation.command`."""

from maxd_agents.conversation.command import agent_command

__all__ = ["agent_command"]

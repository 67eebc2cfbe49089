"""The short name by which the manual shows `maxd_agents.conversation.assent`."""

from maxd_agents.conversation.assent import yes_or_no

__all__ = ["yes_or_no"]

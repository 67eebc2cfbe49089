"""The command `maxd-host`."""

from maxd.sdk import Agent
from maxd_agents.conversation.command import agent_command
from maxd_agents.host.assistant import HostAssistant
from maxd_agents.speech import Speech


@agent_command("host")
def main(agent: Agent, speech: Speech) -> HostAssistant:
    """An agent for maxd that finds the right agent for a request, and asks for the user's consent."""
    return HostAssistant(agent, speech)


if __name__ == "__main__":
    main()

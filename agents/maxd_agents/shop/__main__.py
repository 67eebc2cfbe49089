"""The command `maxd-shop`."""

from maxd.sdk import Agent
from maxd_agents.conversation.command import agent_command
from maxd_agents.shop.assistant import ShopAssistant
from maxd_agents.speech import Speech


@agent_command("shop")
def main(agent: Agent, speech: Speech) -> ShopAssistant:
    """An example agent for maxd that keeps a shopping cart. Nothing is really bought."""
    return ShopAssistant(agent, speech)


if __name__ == "__main__":
    main()

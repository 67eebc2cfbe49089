"""The command `maxd-payment`."""

from maxd.sdk import Agent
from maxd_agents.conversation.command import agent_command
from maxd_agents.payment.assistant import PaymentAssistant
from maxd_agents.speech import Speech


@agent_command("payment")
def main(agent: Agent, speech: Speech) -> PaymentAssistant:
    """An example agent for maxd that pretends to take a payment. No money moves."""
    return PaymentAssistant(agent, speech)


if __name__ == "__main__":
    main()

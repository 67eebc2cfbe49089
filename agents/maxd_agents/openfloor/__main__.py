"""The command `maxd-openfloor`."""

from pathlib import Path

from maxd.sdk import Agent, require
from maxd_agents.conversation import Assistant
from maxd_agents.conversation.command import agent_command
from maxd_agents.relay.options import relay_options
from maxd_agents.speech import Speech

KEY_VARIABLE = "MAXD_OPENFLOOR_KEY"


@agent_command("openfloor")
@relay_options(KEY_VARIABLE, follow_up="always")
def main(agent: Agent, speech: Speech, url: str, key_file: Path | None, timeout: float, follow_up: str) -> Assistant:
    """Makes the Open Floor agent at URL an agent of maxd."""
    require("openfloor", "aiohttp", "sentence_stream", "markdown_it")
    from maxd_agents.openfloor.gateway import Gateway
    from maxd_agents.relay.assistant import Manners
    from maxd_agents.relay.web import Endpoint, parse_url, read_key

    endpoint = Endpoint(parse_url(url), read_key(key_file, KEY_VARIABLE))
    return Gateway(agent, speech, endpoint, Manners(timeout, follow_up))


if __name__ == "__main__":
    main()

"""The command `maxd-openfloor`."""

import asyncio
import json
from pathlib import Path

import click

from maxd.sdk import Agent, require
from maxd_agents.conversation import Assistant
from maxd_agents.conversation.command import agent_command
from maxd_agents.relay.options import relay_options
from maxd_agents.speech import Speech

KEY_VARIABLE = "MAXD_OPENFLOOR_KEY"


@agent_command("openfloor")
@relay_options(KEY_VARIABLE, follow_up="question")
@click.option("--print-manifest", is_flag=True, help="Print what the server says it can do, for the policy, and exit.")
def main(
    agent: Agent, speech: Speech, url: str, key_file: Path | None, timeout: float, follow_up: str, print_manifest: bool
) -> Assistant:
    """Makes the Open Floor agent at URL an agent of maxd."""
    require("openfloor", "aiohttp")
    from maxd_agents.openfloor.gateway import Gateway
    from maxd_agents.openfloor.manifest import fetch_manifest
    from maxd_agents.relay.assistant import Manners
    from maxd_agents.relay.web import Endpoint, parse_url, read_key

    endpoint = Endpoint(parse_url(url), read_key(key_file, KEY_VARIABLE))
    if print_manifest:
        manifest = {"id": agent.id, **asyncio.run(fetch_manifest(endpoint, timeout))}
        click.echo(json.dumps(manifest, indent=2, ensure_ascii=False))
        click.get_current_context().exit()
    return Gateway(agent, speech, endpoint, Manners(timeout, follow_up))


if __name__ == "__main__":
    main()

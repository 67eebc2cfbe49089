"""The command line that the reference agents share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from maxd.sdk import Agent, MaxdError, printable
from maxd_agents.conversation import Assistant
from maxd_agents.speech import Speech


def agent_command(default_id: str) -> Callable[[Callable[..., Assistant]], click.Command]:
    """Makes a command of a function that builds an assistant from an `Agent`, a `Speech` and options of its own."""

    def decorate(build: Callable[..., Assistant]) -> click.Command:
        @click.command(context_settings={"help_option_names": ["-h", "--help"]})
        @click.option("--id", default=default_id, show_default=True, help="The agent's name in the policy.")
        @click.option("--bus", help="system, session or an address. Default: MAXD_BUS, or system.")
        @click.option("--stt", metavar="URI", help="A Wyoming recogniser. Default: MAXD_STT, or maxd-speech.")
        @click.option("--tts", metavar="URI", help="A Wyoming synthesiser. Default: MAXD_TTS, or maxd-speech.")
        @functools.wraps(build)
        def main(id: str, bus: str | None, stt: str | None, tts: str | None, **options: Any) -> None:
            try:
                assistant = build(Agent(id, bus), Speech(stt, tts), **options)
            except MaxdError as error:
                raise click.ClickException(printable(error)) from None
            assistant.agent.run(assistant.serve)

        return main

    return decorate

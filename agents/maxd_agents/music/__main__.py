"""The command `maxd-music`."""

from pathlib import Path

import click

from maxd.sdk import Agent
from maxd_agents.conversation.command import agent_command
from maxd_agents.music.assistant import MusicAssistant
from maxd_agents.music.library import Library
from maxd_agents.speech import Speech


@agent_command("music")
@click.option(
    "--music",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of FLAC, MP3, Ogg or WAV files. Default: three generated pieces.",
)
def main(agent: Agent, speech: Speech, music: Path | None) -> MusicAssistant:
    """An agent for maxd that plays music and tells the time."""
    return MusicAssistant(agent, speech, Library.scan(music) if music else Library.generated())


if __name__ == "__main__":
    main()

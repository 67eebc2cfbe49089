"""Runs a scene: live on the sound card, or acted out in the simulated room."""

import asyncio
import contextlib
import re
import signal
import time
from pathlib import Path

import click

from maxd.common.text import printable
from maxd.demo.director import Director
from maxd.demo.scenes import SCENES, Scene
from maxd.demo.stage import Stage, open_stage
from maxd.demo.timeline import Timeline
from maxd.errors import MaxdError
from maxd.page import links
from maxd.testing import Recording

ECHO = 0.5  # of the speaker's sound reaches the microphone
MEGABYTES_FOR_ALL = 800  # the speech service, the router and five agents, with some to spare


async def show(scene: Scene, out: Path, *, simulate: bool, watch: bool) -> None:
    task = asyncio.current_task()
    assert task
    for number in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    click.echo("Starting the daemon, the speech service and the agents on a private bus.")
    async with open_stage(card=not simulate) as stage:
        problem = await stage.audio_problem()
        if problem and not simulate:
            click.echo(printable(f"There is no live demo, because maxd reports: {problem}"))
            await stage.move_to_room()
        click.echo(f"Watch it on the owner's page: {await stage.serve_page()}")
        if not simulate and not problem:
            return await _live(scene, stage)
        if watch:
            click.echo("The scene begins once you have opened that link.")
            while links.is_unused(stage.simulation.folder):
                await asyncio.sleep(0.2)
        await _act_out(scene, stage, out)
        if watch:
            click.echo("The page stays until Ctrl-C.")
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
        return None


async def _live(scene: Scene, stage: Stage) -> None:
    scenes = [scene]
    if _free_megabytes() >= MEGABYTES_FOR_ALL:
        scenes += [other for other in SCENES.values() if other is not scene]
    else:
        click.echo(f"Memory is short, so only {', '.join(scene.agents)} will run. --scene chooses others.")
    await stage.start([agent for each in scenes for agent in each.agents])
    click.echo("\n  ".join(["\nListening. Try:", *(words for each in scenes for words in each.suggestions)]))
    click.echo(printable(f"Other maxd commands reach it with --bus {stage.simulation.bus}") + "\nCtrl-C ends it.\n")
    started = time.monotonic()
    timeline = Timeline(lambda: time.monotonic() - started, click.echo)
    await stage.follow(timeline)
    with contextlib.suppress(asyncio.CancelledError):
        while True:
            stage.check()
            stage.relay(timeline.tell)
            await asyncio.sleep(0.5)
    click.echo("\nStopping.")


async def _act_out(scene: Scene, stage: Stage, out: Path) -> None:
    _make_folder(out)
    await stage.start(scene.agents)
    click.echo("A synthetic voice speaks in a simulated room, whose microphone also hears the speaker.\n")
    stage.simulation.room.echo = ECHO
    with stage.simulation.room.recording() as recording:
        director = Director(stage, recording, click.echo)
        await stage.follow(director.timeline)
        try:
            await scene.act(director)
        except MaxdError:
            _save(director.timeline, recording, out)  # they show what went wrong
            raise
    click.echo("\nThe scene happened as written.")
    _save(director.timeline, recording, out)


def _free_megabytes() -> int:
    return int(re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0]) // 1024


def _make_folder(out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / "speaker.wav").touch()
    except OSError as error:
        raise MaxdError(f"cannot write in {out} ({error.strerror}): name another folder with --out") from None


def _save(timeline: Timeline, recording: Recording, out: Path) -> None:
    recording.save(out / "speaker.wav")
    click.echo(printable(f"What the speaker played: {out / 'speaker.wav'}"))
    from maxd.demo.picture import draw  # matplotlib, which the live demo is spared

    draw(timeline, recording, out / "timeline.png")
    click.echo(printable(f"The timeline: {out / 'timeline.png'}"))

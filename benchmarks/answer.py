"""From the end of the user's speech to the first sound of the answer, in the simulated room.

The peer is an agent written the obvious way on the same daemon and speech service: it records the request, has it
recognised, has the whole answer synthesised, and plays that.
"""

import asyncio
import os

import click
import numpy as np
import soundfile

from maxd.demo import director
from maxd.demo.director import Director, dialog, only
from maxd.demo.stage import fetch_models, open_stage
from maxd.sdk import Agent
from maxd_agents.speech import Speech

REQUESTS = {
    "alexa-play-music": ("music", "Now playing: Morning Light."),
    "alexa-what-time-is-it": ("music", "Here's the time: it's 4 30 in the afternoon."),
    "hey-jarvis-set-a-timer-for-five-seconds": ("timer", "Timer set: 5 seconds."),
    "hey-jarvis-how-much-time-is-left": ("timer", "You have no timers."),
}
HANDED_OVER = {"alexa-set-a-timer-for-five-seconds": ("music", "timer")}


async def measure(stage, clip, *, rings):
    """Milliseconds until the agent stopped listening, and until its answer sounded."""
    voice, rate = soundfile.read(director.clip(clip))
    (listener, speaker), sim = HANDED_OVER.get(clip) or [REQUESTS[clip][0]] * 2, stage.simulation
    with sim.room.recording() as recording:
        play = Director(stage, recording, lambda line: None)
        await stage.follow(play.timeline)
        ended = play.timeline.clock() + np.flatnonzero(np.abs(voice) > np.abs(voice).max() / 50)[-1] / rate
        await play.say(clip)
        thinking = await play.expect("thinking", dialog(listener, "thinking"))
        await play.expect("speaking", dialog(speaker, "speaking"))
        await play.expect("the end", lambda state: "dialog" not in state)
    stage.relay(lambda name, line: click.echo(f"{name}: {line}", err=True))
    if rings:
        await sim.until(only(alerts="unrestricted"))
    await sim.device("Stop")
    await sim.until(only())
    await asyncio.sleep(1.5)  # the detector rests after a wake
    # Louder than ducked music, which may come first.
    sound = np.flatnonzero(np.abs(recording.samples[round(ended * recording.rate) :, 0]) > 0.03)[0] / recording.rate
    return 1000 * (thinking - ended), 1000 * sound


def plain_agent(id, sim, answer):
    agent, speech = Agent(id, sim.bus), Speech(sim.env["MAXD_STT"], sim.env["MAXD_TTS"])

    async def replay(chunks):
        for chunk in chunks:
            yield chunk

    @agent.on_dialog
    async def _(dialog):
        await speech.transcribe(replay([chunk async for chunk in dialog.listen()]))
        await dialog.speak(await speech.synthesize(answer))

    return agent


def report(name, clip, times):
    (listened, median), worst = np.median(times, axis=0), np.max(times, axis=0)[1]
    click.echo(f"{name:<11}{clip:<42}{listened:10.0f}{median:10.0f}{worst:10.0f}")


async def run(rounds):
    click.echo(f"{'ms':<53}{'endpoint':>10}{'median':>10}{'worst':>10}")
    async with open_stage(card=False) as stage:
        await stage.start(["music", "timer"])
        await asyncio.sleep(3)  # the agents prepare their phrases
        for clip in REQUESTS | HANDED_OVER:
            report("reference", clip, [await measure(stage, clip, rings="five" in clip) for _ in range(rounds)])
    async with open_stage(card=False) as stage:
        await stage.start(agents=[])
        for clip, (id, answer) in REQUESTS.items():
            async with plain_agent(id, stage.simulation, answer):
                report("plain", clip, [await measure(stage, clip, rings=False) for _ in range(rounds)])
    click.echo(f"Load average: {os.getloadavg()[0]:.1f}")


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
def main(rounds):
    fetch_models()
    asyncio.run(run(rounds))


if __name__ == "__main__":
    main()

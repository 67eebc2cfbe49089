"""A device with many agents, and a long record of what they shared."""

import itertools
import time

from maxd.sharing.privacy import FILE, Answer, StoredPrivacy, Use

BUNDLED = {
    "music": {"wake_words": ["alexa"], "requests": "always"},
    "timer": {"wake_words": ["hey_jarvis"], "requests": "always"},
    "homeassistant": {"requests": "remember", "allow": ["volume", "mute"]},
    "host": {"requests": "always", "allow": ["host"]},
}


def full_policy(count):
    others = ((f"agent-number-{number}", {"requests": "remember"}) for number in itertools.count(1))
    agents = dict(itertools.islice(itertools.chain(BUNDLED.items(), others), count))
    return {"agents": agents, "routing": {"model": "none"}}


async def fill(sim, records):
    """Restarts the daemon with that many records, and a tenth as many answers."""
    pairs = itertools.cycle(itertools.permutations((await sim.state())["agents"], 2))
    entries = [
        {"giver": giver, "receiver": receiver, "layer": "text", "item": "", "purpose": f"purpose {n}"}
        | {"time": time.time() - 3600 * n}
        for n, (giver, receiver) in zip(range(records), pairs, strict=False)
    ]
    answers = [Answer(**entry | {"purpose": ""}, granted=bool(n % 2)) for n, entry in enumerate(entries[::10])]
    stored = StoredPrivacy(version=1, answers=answers, record=[Use(**entry, count=3) for entry in entries])
    sim.daemon.terminate()
    sim.daemon.wait()
    (sim.folder / FILE).write_text(stored.model_dump_json())
    await sim.start_daemon()

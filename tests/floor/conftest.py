import contextlib
import signal

import pytest

from maxd.sdk import Agent
from maxd.testing import simulate, until
from tests.inprocess import in_process
from tests.support import NO_AUDIO, PATIENT

EVERYTHING = dict.fromkeys(["audio", "text", "intent", "result", "history", "data"], "always")


def holder(agent):
    return lambda state: state.get("dialog", {}).get("agent") == agent


async def make_startable(sim, agent, command):
    service = f"[D-BUS Service]\nName=org.maxd.Agent.{agent}\nExec={command}\n"
    (sim.folder / "services" / f"org.maxd.Agent.{agent}.service").write_text(service)
    sim.bus_daemon.send_signal(signal.SIGHUP)

    async def listed():
        await sim.device("Reload")
        return (await sim.state())["agents"][agent] == "startable"

    await until(listed)


@pytest.fixture
def changes():
    """Parametrize this to replace sections of the policy."""
    return {}


@pytest.fixture
def policy(changes):
    agents = {id: {} for id in ("host", "shop", "pay", "bank", "vault", "asker")}
    return {"audio": NO_AUDIO, "sharing": {"trust": EVERYTHING}, "agents": agents} | changes


@pytest.fixture
async def sim(policy):
    """Sound needs real time, and so a daemon of its own."""
    device = in_process(policy) if policy["audio"] == NO_AUDIO else simulate({"deadlines": PATIENT} | policy)
    async with device as simulation:
        yield simulation


@pytest.fixture
async def start(sim):
    """Starts an agent with the given handlers, as in `start("shop", on_request=...)`."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(id, **given):
            handlers = {name: given.pop(name) for name in list(given) if name.startswith("on_")}
            agent = Agent(id, sim.bus, **given)
            for name, handler in handlers.items():
                getattr(agent, name)(handler)
            return await stack.enter_async_context(agent)

        yield start

import pytest
from dbus_fast import Message

from maxd.bus.connection import Connection
from maxd.bus.interfaces import AGENT1, NAME, PATH
from maxd.testing import simulate
from tests.inprocess import in_process
from tests.support import NO_AUDIO, PATIENT, TRUSTED


def call(member, signature="", *body, interface=AGENT1, **options):
    return Message(NAME, PATH, interface, member, signature=signature, body=list(body), **options)


async def raw(sim, agent=None):
    """A client that does not answer pings."""
    connection = await Connection.open(sim.bus)
    connection.start()
    if agent:
        await connection.call(call("Register", "sa{sv}", agent, {}))
    return connection


@pytest.fixture
def policy():
    return {"audio": NO_AUDIO, "agents": {"a": TRUSTED, "b": TRUSTED, "plain": {}}}


@pytest.fixture
async def sim(policy):
    async with in_process(policy) as device:
        yield device


@pytest.fixture
async def real(policy):
    """For tests of the daemon as a process."""
    async with simulate({"deadlines": PATIENT} | policy) as simulation:
        yield simulation

import pytest

from maxd.testing import simulate
from tests.support import NO_AUDIO, PATIENT, TRUSTED


@pytest.fixture
def policy():
    return {"audio": NO_AUDIO, "deadlines": PATIENT, "agents": {"a": TRUSTED, "b": TRUSTED, "plain": {}}}


@pytest.fixture
async def sim(policy):
    async with simulate(policy) as simulation:
        yield simulation

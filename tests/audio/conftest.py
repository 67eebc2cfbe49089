import pytest

from tests.support import PATIENT, TRUSTED


@pytest.fixture
def policy():
    agents = {"a": {"wake_words": "alexa", **TRUSTED}, "b": {"wake_words": "hey_jarvis", **TRUSTED}}
    return {"audio": {"chime": False}, "deadlines": PATIENT, "agents": agents}


@pytest.fixture
async def sim(shared_device, policy):
    async with shared_device.lend(policy) as simulation:
        await simulation.device("SetVolume", 1.0)
        yield simulation

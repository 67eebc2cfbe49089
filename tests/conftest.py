import os

import pytest
from hypothesis import HealthCheck, settings

from tests.pipewire import private_pipewire

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A sound server and a recogniser keep real time, and lose audio when a virtual machine is held up.

    Tests with those in them get two more tries, which the summary lists. No other test does.
    """
    for item in items:
        if {"pipewire", "speech_env"} & set(item.fixturenames) or item.path.name == "test_demo.py":
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture
def pipewire():
    with private_pipewire() as server:
        yield server

import os

import pytest
from hypothesis import HealthCheck, settings

from tests.pipewire import private_pipewire

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def pipewire():
    with private_pipewire() as server:
        yield server

import contextlib
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.pipewire import private_pipewire
from tests.shared_device import SharedDevice

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, in every process that imports numpy
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of some hundred child processes compiles maxd again

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--slow", action="store_true", help="also run the demos, and the tests with real players or a browser"
    )


def roomy_memory():
    """Installs copy, sync and delete ten thousand files, which is slow on a disk. None if memory has no room."""
    with contextlib.suppress(OSError):
        memory = os.statvfs("/dev/shm")
        if memory.f_bavail * memory.f_frsize > 3 << 30 and not memory.f_flag & (os.ST_NOEXEC | os.ST_RDONLY):
            return "/dev/shm"
    return None


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # workers inherit it
        folder = tempfile.TemporaryDirectory(prefix="maxd-public-", dir=roomy_memory())
        config.add_cleanup(folder.cleanup)
        Path(folder.name).chmod(0o755)
        os.environ["MAXD_TESTS_PUBLIC"] = folder.name


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture
def pipewire():
    with private_pipewire() as server:
        yield server


@pytest.fixture(scope="module")
def shared_device():
    with tempfile.TemporaryDirectory(prefix="maxd-") as folder, contextlib.ExitStack() as stack:
        yield SharedDevice(Path(folder), stack)

import pytest

from tests.install.conftest import first_install, image, scratch  # noqa: F401
from tests.install.equipment import equip
from tests.page.installed import installed_device
from tests.page.rig import chromium


@pytest.fixture
async def browser():
    async with chromium() as started:
        yield started


@pytest.fixture
def with_audio():
    return False


@pytest.fixture
async def device(image, with_audio):  # noqa: F811
    async with installed_device(equip(image), with_audio=with_audio) as started:
        yield started

import pytest

from maxd.policy.routing import DEFAULT_MODEL, Routing
from maxd.routing import model
from maxd.routing.router import Router
from tests.routing.device import AGENTS, MANIFESTS, until, workers


@pytest.fixture(scope="session")
def sentence_model():
    if model.missing():
        model.fetch()
    return DEFAULT_MODEL


@pytest.fixture
async def start(tmp_path):
    """Starts a router with a real worker, by default with no model."""
    routers = []

    async def start(manifests=MANIFESTS, ready=True, **routing):
        routers.append(router := Router(tmp_path / "cache"))
        router.configure(Routing.model_validate({"model": "none", "deadline": 60} | routing), {}, AGENTS, tmp_path)
        for manifest in manifests:
            router.declare(manifest.id, manifest)
        if ready:
            await router.ready()
        return router

    yield start
    for router in routers:
        router.close()
    await until(lambda: not workers())

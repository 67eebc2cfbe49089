"""A remote agent's manifest as maxd's, cut to maxd's limits: a draft for the integrator to put into the policy."""

import asyncio
import re
from collections.abc import Iterable
from typing import Any

from maxd.sdk import MaxdError
from maxd_agents.openfloor.reading import Capability, Manifest
from maxd_agents.openfloor.remote import Remote
from maxd_agents.relay.web import Endpoint, RemoteError

LABEL, PHRASE = 64, 300  # characters
MAX_TOPICS, MAX_LANGUAGES, MAX_INTENTS, MAX_EXAMPLES = 32, 64, 16, 12
LANGUAGE = r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{1,8}){0,3}"


async def fetch_manifest(endpoint: Endpoint, timeout: float) -> dict[str, Any]:
    server = endpoint.url.origin()
    try:
        async with asyncio.timeout(timeout):
            published = await Remote(endpoint).discover()
    except (RemoteError, TimeoutError) as error:
        raise MaxdError(f"no manifest from {server}: {str(error) or 'it is too slow'}") from None
    if not published:
        raise MaxdError(f"{server} publishes no manifest: write one yourself")
    return local_manifest(published)


def local_manifest(manifest: Manifest) -> dict[str, Any]:
    given = manifest.capabilities
    capabilities = [given] if isinstance(given, Capability) else given
    intents: dict[str, list[str]] = {}
    for capability in capabilities[:MAX_INTENTS]:
        # The router counts an intent's name as an example, so it is named in the agent's own words.
        if names := _labels([*capability.keyphrases, *capability.descriptions]):
            examples = _phrases([*capability.descriptions, *capability.keyphrases])
            intents.setdefault(names[0], []).extend(examples[:MAX_EXAMPLES])
    tags = _labels(tag for capability in capabilities for tag in capability.languages)
    return {
        "names": _labels([manifest.identification.conversational_name]),
        "synopsis": "".join(_phrases([manifest.identification.synopsis])),
        "languages": [tag for tag in tags if re.fullmatch(LANGUAGE, tag)][:MAX_LANGUAGES],
        "topics": _labels(word for capability in capabilities for word in capability.keyphrases)[:MAX_TOPICS],
        "intents": intents,
    }


def _phrases(texts: Iterable[str], longest: int = PHRASE) -> list[str]:
    shown = ("".join(c if c.isprintable() else " " for c in text.strip()[:longest]) for text in texts)
    return list(dict.fromkeys(" ".join(text.split()) for text in shown if any(c.isalnum() for c in text)))


def _labels(texts: Iterable[str]) -> list[str]:
    return _phrases((text.replace(",", " ") for text in texts), LABEL)

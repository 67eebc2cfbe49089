"""`org.maxd.Router1`: manifests and selection. `docs/dbus-floor.md` is its manual."""

from collections.abc import Coroutine
from typing import Any

from maxd.core.selection import reply_known_to, select
from maxd.service import arguments
from maxd.service.arguments import Options
from maxd.service.client import Client
from maxd.service.handler import Handler

Records = list[dict[str, Any]]


class Router1(Handler):
    def set_manifest(self, client: Client, manifest: str) -> None:
        self._core.router.declare_json(client.actor, manifest)

    def list_agents(self, client: Client) -> Records:
        reachable = self._core.board.reachable() if client.actor else set()
        public = {"id", "names", "synopsis", "languages", "topics", "scope"}
        manifests = (manifest for manifest in self._core.router.manifests().values() if manifest.id in reachable)
        return [
            manifest.model_dump(mode="json", include=public) | {"intents": list(manifest.intents)}
            for manifest in manifests
        ]

    def select(self, client: Client, text: str, options: Options) -> Coroutine[Any, Any, Records]:
        given = arguments.options(options, language="s", exclude="as", bids="b")
        arguments.name_or_nothing(given.get("language", ""))
        return self._select(client.actor, arguments.text(text), given | {"exclude": set(given.get("exclude", []))})

    async def _select(self, asker: str, text: str, options: dict[str, Any]) -> Records:
        return [
            {
                "id": choice.id,
                "score": float(choice.score),
                "reason": choice.reason,
                "rule": choice.rule,
                "intent": choice.intent or None,
            }
            for choice in await select(self._core, asker, text, reply_known_to(self._core, asker), **options)
        ]

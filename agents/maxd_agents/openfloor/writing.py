"""Every envelope that the gateway sends, strictly by Open Floor 1.1.0 and its dialog events 1.0.2."""

import uuid
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from maxd_agents.openfloor.reading import Address

VERSION = "1.1.0"

Json = dict[str, Any]


class Writer:
    """One conversation. Its ids are new and random, so they tell nothing of the device and link to no other."""

    def __init__(self, remote: Address) -> None:
        self.id, self.user, self.host = f"conv:{uuid.uuid4()}", uuid.uuid4().urn, uuid.uuid4().urn
        self._to = remote.model_dump(by_alias=True, exclude_defaults=True, include=set(Address.model_fields))

    def get_manifests(self) -> Json:
        return self._envelope(self._event("getManifests", parameters={"recommendScope": "internal"}))

    def invite(self, history: Iterable[Mapping[str, str]] = ()) -> Json:
        lines = [_dialog_event(self.user if line["role"] == "user" else self.host, line["text"]) for line in history]
        return self._envelope(self._event("invite", parameters=lines and {"dialogHistory": lines}))

    def utterance(self, text: str) -> Json:
        return self._envelope(self._event("utterance", parameters={"dialogEvent": _dialog_event(self.user, text)}))

    def parting(self, revoked_for: str = "") -> Json:
        """Simple agents ignore `bye`, and take no new conversation until they are uninvited from the last."""
        revoke = [self._event("revokeFloor", reason=revoked_for)] if revoked_for else []
        return self._envelope(*revoke, self._event("uninvite", reason=revoked_for), {"eventType": "bye"})

    def _event(self, kind: str, **more: object) -> Json:
        return {key: value for key, value in {"eventType": kind, "to": self._to, **more}.items() if value}

    def _envelope(self, *events: Json) -> Json:
        head = {"schema": {"version": VERSION}, "conversation": {"id": self.id}, "sender": {"speakerUri": self.user}}
        return {"openFloor": {**head, "events": list(events)}}


def _dialog_event(speaker: str, text: str) -> Json:
    return {
        "id": f"de:{uuid.uuid4()}",
        "speakerUri": speaker,
        "span": {"startTime": datetime.now(UTC).isoformat(timespec="milliseconds")},
        "features": {"text": {"mimeType": "text/plain", "tokens": [{"value": text}]}},
    }

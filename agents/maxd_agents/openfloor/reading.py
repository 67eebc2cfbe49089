"""What the gateway takes from Open Floor's messages.

It reads leniently, since agents and the standard's own samples depart from the schemas: whatever is not named here is
ignored, and nearly everything may be missing or null.
"""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from maxd_agents.relay.web import parse

TEXT_TYPES = ("text/plain", "text/markdown", "application/ssml+xml")


class Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class Token(Part):
    value: object = None
    confidence: float = 0
    span: object = None


class Feature(Part):
    mime_type: str = "text/plain"
    tokens: list[Token] = Field(default_factory=list)

    @property
    def text(self) -> str:
        """Tokens follow one another, but those with the same span are rival readings, of which the best counts."""
        best: dict[object, Token] = {}
        for place, token in enumerate(self.tokens):
            key = repr(token.span) if token.span and token.confidence else place
            if key not in best or token.confidence > best[key].confidence:
                best[key] = token
        return " ".join(str(token.value) for token in best.values() if isinstance(token.value, str | int | float))


class DialogEvent(Part):
    features: dict[str, Feature] = Field(default_factory=dict)

    @property
    def text(self) -> str:
        """The feature called `text`, or else the first that is text. A token's `valueUrl` is never fetched."""
        features = sorted(self.features.items(), key=lambda item: item[0] != "text")
        texts = (it.text for _, it in features if it.mime_type.partition(";")[0].strip().lower() in TEXT_TYPES)
        return next(filter(None, texts), "")


class Address(Part):
    speaker_uri: str = ""
    service_url: str = ""


class Identification(Address):
    conversational_name: str = ""
    synopsis: str = ""


class Capability(Part):
    keyphrases: list[str] = Field(default_factory=list)
    descriptions: list[str] = Field(default_factory=list)
    languages: list[str] = Field(default_factory=list)


class Manifest(Part):
    identification: Identification
    capabilities: list[Capability] | Capability = Field(default_factory=list)


class Parameters(Part):
    dialog_event: DialogEvent = Field(default_factory=DialogEvent)
    servicing_manifests: list[Manifest] = Field(default_factory=list)


class Event(Part):
    event_type: str
    to: Address = Field(default_factory=Address)
    reason: str = ""
    parameters: Parameters = Field(default_factory=Parameters)


class Conversation(Part):
    id: str = ""


class Envelope(Part):
    conversation: Conversation = Field(default_factory=Conversation)
    sender: Address = Field(default_factory=Address)
    events: list[Event]


class Payload(Part):
    open_floor: Envelope

    @model_validator(mode="before")
    @classmethod
    def _wrapped(cls, data: Any) -> Any:
        """The `openfloor` package leaves the wrapper out unless it is asked for."""
        return {"openFloor": data} if isinstance(data, dict) and "events" in data else data


def read_envelope(data: bytes) -> Envelope:
    return parse(Payload, data, "an Open Floor envelope").open_floor

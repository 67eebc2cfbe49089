"""Prints the policy's JSON Schema, for editors: python -m maxd.policy.json_schema > config/policy.schema.json"""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from maxd.policy.fields import Section
from maxd.policy.schema import Policy

EMPTY = {"type": "null"}


class WithShorthands(GenerateJsonSchema):
    """Also admits the short forms that loading accepts, so that an editor does not mark them as faults."""

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        listed = super().tuple_schema(schema)
        return {"anyOf": [listed, listed["items"], EMPTY]}

    def dict_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [super().dict_schema(schema), EMPTY, {"type": "string"}]}

    def float_schema(self, schema: Any) -> JsonSchemaValue:
        return {"anyOf": [super().float_schema(schema), {"const": "none"}]}

    def bool_schema(self, schema: Any) -> JsonSchemaValue:
        return {"enum": [True, False, "yes", "no", "on", "off"]}

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        has_shorthand = schema["cls"].from_shorthand.__func__ is not vars(Section)["from_shorthand"].__func__
        return super().model_schema(schema) | {
            "type": ["object", "null", *(["string", "array"] if has_shorthand else [])]
        }

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    return {"$schema": WithShorthands.schema_dialect, **Policy.model_json_schema(schema_generator=WithShorthands)}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))

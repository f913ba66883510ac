"""The JSON Schema of `.para.yml`: generated from the config's classes, with the short forms added."""

from collections.abc import Iterable
from typing import Any

import msgspec

from para_bot.config.loading import SHORT_FORMS
from para_bot.config.schema import Config


def json_schema(rule_ids: Iterable[str]) -> dict[str, Any]:
    schema: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(msgspec.json.schema(Config)))
    definitions = schema["$defs"]
    for definition in definitions.values():
        for name, key in definition["properties"].items():
            if key.get("type") == "array":
                definition["properties"][name] = _either(key, key["items"])
    for struct, name in SHORT_FORMS.items():
        long = definitions[struct.__name__]
        definitions[struct.__name__] = _either(long, long["properties"][name], {"type": "null"})
    keys = definitions["Config"]["properties"]
    keys["languages"] = _either(
        keys["languages"], {"type": "array", "items": {"type": "string"}, "minItems": 1}, {"type": "string"}
    )
    names = dict.fromkeys(name for rule in rule_ids for name in (rule, rule.replace("-", "_")))
    keys["checks"] |= {
        "properties": {name: {"type": "boolean"} for name in names},
        "additionalProperties": False,
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **definitions.pop("Config"),
        "$defs": definitions,
    }


def _either(first: dict[str, Any], *others: dict[str, Any]) -> dict[str, Any]:
    described = {"description": first["description"]} if "description" in first else {}
    return described | {"anyOf": [first, *others]}

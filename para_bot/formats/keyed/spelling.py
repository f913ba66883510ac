"""Spells a string for a keyed file."""

import json
import re

import yaml

from para_bot.formats.keyed.yaml_events import FAST_LOADER

_WORDS = re.compile(r"[^\W\d_]++(?: [^\W\d_]++)+")  # two or more are a string to any reader


def data_string(value: str, quote: str) -> str:
    """Return a YAML or TOML string, in the source's style where that can hold it."""
    if quote == "'":
        return "'" + value.replace("'", "''") + "'"
    if not quote and _WORDS.fullmatch(value):
        return value
    if not quote and not re.search(r"[\[\]{},]", value[:1]):
        try:
            if yaml.load(f"key: {value}", FAST_LOADER) == {"key": value}:
                return value
        except (yaml.YAMLError, ValueError):
            pass
    return json.dumps(value, ensure_ascii=False)


def scalar(text: str) -> str:
    """Return a string as YAML must spell it, in or out of brackets."""
    return data_string(text, "" if re.fullmatch(r"[^\W\d][\w./-]*|\.", text) else '"')

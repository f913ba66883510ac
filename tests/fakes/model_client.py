"""Shorthand for the tests of the model clients."""

from collections.abc import Mapping
from typing import Any

from para_bot.config.schema import ModelConfig
from para_bot.models import connect
from para_bot.translate.model import Message, Model, Request

LOOKUP = {
    "name": "lookup_glossary",
    "description": "Find how a term must be translated.",
    "parameters": {"type": "object", "properties": {"term": {"type": "string"}}, "required": ["term"]},
}
SCHEMA = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}


def client(
    *urls: str, pauses: list[float] | None = None, env: Mapping[str, str] | None = None, **keys: Any
) -> Model:
    """A model whose pauses take no time, and are noted in `pauses`."""
    config = ModelConfig(url=urls, **{"name": "fake"} | keys)
    return connect(config, env or {}, pause=([] if pauses is None else pauses).append)


def ask(text: str = "Open the file.", **fields: Any) -> Request:
    return Request(**{"messages": (Message("user", text),), "max_tokens": 200, "context": 2048} | fields)

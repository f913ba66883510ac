"""Models that can only translate, and the form of message that each takes, from `families.toml`."""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct, toml

from para_bot.config.schema import ModelConfig


class Family(Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of `families.toml`, which explains each field. The defaults serve any other model."""

    pattern: str = ""
    prompt: str = "single"
    context: int = 2048
    terms: str = "Use these terms:"
    term: str = "$source = $target"
    style: str = "$style"
    background: tuple[str, str] | None = None
    closing: str = ""


GENERAL = Family()


@cache
def families() -> tuple[Family, ...]:
    table = toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, Family])
    return tuple(table.values())


def family_of(model: ModelConfig) -> Family | None:
    """The family of a model that takes one plain message and can only translate; None for a chat model."""
    if model.prompt_style == "chat":
        return None
    named = (family for family in families() if re.search(family.pattern, model.name, re.IGNORECASE))
    return next(named, GENERAL if model.prompt_style == "single" else None)

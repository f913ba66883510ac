"""A generator's settings in JSON, YAML or TOML, as plain values."""

import json
import tomllib
from typing import Any

import yaml

from para_bot.document.encoding import MAX_PAGE_BYTES, decode
from para_bot.errors import PageError
from para_bot.site.tree import SourceTree


class _Loader(yaml.SafeLoader):
    """YAML in which a value with a tag of the generator's own, such as `!ENV`, is None."""


_Loader.add_multi_constructor("", lambda _loader, _tag, _node: None)


def read_settings(tree: SourceTree, path: str) -> dict[str, Any]:
    """Return the keys of a file, or raise `PageError` with the cause."""
    text, _ = decode(tree.read(path, MAX_PAGE_BYTES + 1) or b"", MAX_PAGE_BYTES)
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text)
        settings = json.loads(text or "{}") if path.endswith(".json") else yaml.load(text, _Loader)
    except (ValueError, yaml.YAMLError) as error:
        raise PageError(f"{path} cannot be read: {' '.join(str(error).split())}") from None
    return table(settings)


def table(value: object) -> dict[str, Any]:
    """Return `value` if it is a map of keys, and else an empty one."""
    return value if isinstance(value, dict) else {}

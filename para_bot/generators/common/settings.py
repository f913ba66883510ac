"""A generator's settings in JSON, YAML or TOML, as plain values."""

import json
import re
import tomllib
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

import yaml

from para_bot.document.encoding import MAX_PAGE_BYTES, decode
from para_bot.errors import PageError
from para_bot.formats import file_type
from para_bot.paths import FileTree

_OWN_IMPORT = re.compile(r"""(?:\bfrom\s*|\brequire\(|\bimport\()["']\.""")


class _Loader(yaml.SafeLoader):
    """YAML in which a value with a tag of the generator's own, such as `!ENV`, is None."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """Read the key `no` as Norwegian, and not as false."""
        for key, _ in node.value:
            if key.tag.endswith(":bool"):
                key.tag = self.DEFAULT_SCALAR_TAG
        return super().construct_mapping(node, deep)


def _python_value(loader: _Loader, name: str, node: yaml.Node) -> str:
    """Return a value such as `!!python/name:own.slug` as text, with its arguments. Nothing is imported."""
    arguments = loader.construct_mapping(node, deep=True) if isinstance(node, yaml.MappingNode) else ""
    return f"{name} {arguments}"


_Loader.add_multi_constructor("tag:yaml.org,2002:python/", _python_value)
_Loader.add_multi_constructor("", lambda _loader, _tag, _node: None)


def read_settings(tree: FileTree, path: str) -> dict[str, Any]:
    """Return the keys of a file, which all callers share. Raises `PageError` with the cause."""
    text, _ = decode(tree.read(path, MAX_PAGE_BYTES + 1) or b"", MAX_PAGE_BYTES)
    return _parsed(path, text)


@lru_cache(maxsize=64)
def _parsed(path: str, text: str) -> dict[str, Any]:
    try:
        return parse_settings(text, file_type(path).notation)
    except PageError as error:
        raise PageError(f"{path} cannot be read: {error}") from None


def parse_settings(text: str, notation: str) -> dict[str, Any]:
    """Return the keys of a text in `json`, `toml` or else YAML. Raises `PageError` with the cause."""
    try:
        if notation == "toml":
            return tomllib.loads(text)
        return table(json.loads(text or "{}") if notation == "json" else yaml.load(text, _Loader))
    except (ValueError, yaml.YAMLError) as error:
        raise PageError(" ".join(str(error).split())) from None


def table(value: object) -> dict[str, Any]:
    """Return `value` if it is a map of keys, and else an empty one."""
    return value if isinstance(value, dict) else {}


def code_in(value: object) -> str:
    """Return a setting that holds a language's code. YAML reads Norwegian's as false."""
    return "no" if value is False else value if isinstance(value, str) else ""


def strings(value: object) -> list[str]:
    """Return the strings of a setting that holds one, or a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def strings_in(value: object) -> Iterator[str]:
    """Yield the strings of a setting at any depth, in order. A computed value's parts count too."""
    yield from [value] if isinstance(value, str) else ()
    for inner in value if isinstance(value, list) else getattr(value, "parts", table(value).values()):
        yield from strings_in(inner)


def text_at(tree: FileTree, path: str) -> str:
    """Return a file's text; empty if there is no such file."""
    content = tree.read(path, MAX_PAGE_BYTES) if tree.is_file(path) else None
    return (content or b"").decode("utf-8-sig", "replace")


def script_may_set(config: str, *settings: str) -> bool:
    """Return whether a script names one of the settings, or imports a file that may. It needs no parser."""
    return any(name in config for name in settings) or bool(_OWN_IMPORT.search(config))


def merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    """Return `base` with the keys of `top`, at every depth. A list is replaced whole."""
    nested = (key for key in top if isinstance(top[key], dict) and isinstance(base.get(key), dict))
    return base | top | {key: merged(base[key], top[key]) for key in nested}

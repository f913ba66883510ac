"""The values of a keyed text as the standard libraries read them."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from para_bot.formats.keyed.nodes import plain_json
from para_bot.formats.keyed.yaml_events import Events, read_yaml

Path = tuple[str | int, ...]  # names of keys and indices of lists, from the top

_STRING_OR_COMMENT = re.compile(
    r"""(#.*|//.*|/\*(?s:.*?)\*/)|(?s:"{3}(?:\\.|.)*?"{3,5}|'{3}.*?'{3,5})|"(?>\\.|[^"\\])*+"|'[^']*+'"""
)
_WORD_OR_FLAG = re.compile("Yes|No|On|Off|YES|NO|ON|OFF|=")  # text to some readers of YAML, and not to others


class Value(NamedTuple):
    kind: str  # `str` for a string
    text: str


class Contents(NamedTuple):
    values: dict[Path, Value]
    rest: list[str]  # the words around the strings, such as comments, anchors and brackets


def read_contents(text: str, notation: str) -> Contents | None:
    """Return what a text holds; None if it is not valid."""
    if not text.strip():
        return Contents({}, [])
    try:
        if notation == "yaml":
            return _yaml_contents(text)
        data = tomllib.loads(text) if notation == "toml" else json.loads(plain_json(text))
        return Contents(dict(_values(data, ())), _STRING_OR_COMMENT.sub(r" \1 ", text).split())
    except (ValueError, yaml.YAMLError, RecursionError):
        return None


def with_top_key(contents: Contents, name: str) -> Contents:
    """Return the contents with another name for the key that holds them all, if one does, and no `rest`."""
    if len({path[:1] for path in contents.values}) != 1:
        return contents
    values = {
        (name, *path[1:]): Value("alias", re.sub("^[^.]*", name, x.text)) if x.kind == "alias" else x
        for path, x in contents.values.items()
    }
    return Contents(values, [])


def names_of(path: Path) -> Path:
    """Return a path without its indices, which change when a list gains an item."""
    return tuple(step for step in path if isinstance(step, str))


def spelt(path: Path) -> str:
    return ".".join(map(str, path))


def _values(data: object, path: Path) -> Iterator[tuple[Path, Value]]:
    if isinstance(data, dict | list) and (data or not path):
        for step, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _values(item, (*path, step))
    else:
        yield path, Value(type(data).__name__, str(data))


def _yaml_contents(text: str) -> Contents:
    values: dict[Path, Value] = {}
    spans: list[tuple[int, int]] = []
    seen: dict[yaml.Node, Path] = {}
    root = read_yaml(text, Events.get_single_node)
    waiting: list[tuple[yaml.Node, Path]] = [(root, ())] if root else []
    while waiting:
        node, path = waiting.pop()
        if seen.setdefault(node, path) != path:
            values[path] = Value("alias", spelt(names_of(seen[node])))
        elif isinstance(node, yaml.ScalarNode):
            kind = "str" if _WORD_OR_FLAG.fullmatch(node.value) else node.tag.rpartition(":")[2]
            values[path] = Value(kind, node.value)
            spans.append((node.start_mark.index, node.end_mark.index))
        elif not node.value and path:
            values[path] = Value("list" if isinstance(node, yaml.SequenceNode) else "dict", "")
        elif isinstance(node, yaml.SequenceNode):
            waiting += reversed([(item, (*path, index)) for index, item in enumerate(node.value)])
        else:
            for key, item in reversed(node.value):
                waiting.append((item, (*path, key.value if isinstance(key, yaml.ScalarNode) else "?")))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return Contents(values, rest.split())

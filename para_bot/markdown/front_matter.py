"""Front matter as blocks, one per top-level key, with a unit for each listed string."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from para_bot.markdown.inline import Context
from para_bot.markdown.masking import mask
from para_bot.markdown.page import Block
from para_bot.markdown.unit import Setting, Unit

_YAML = re.compile(r"---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*\n")
_TOML = re.compile(r"\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+[ \t]*\n")
_JSON = re.compile(r'(\{[ \t]*\n\s*"(?:.*\n)*?\})[ \t]*\n')
_TOML_LINE = re.compile(
    r"""(?s:\"\"\".*?\"\"\"|'''.*?''')|^[ \t]*\[+([\w.-]+)\]+"""
    r"""|^[ \t]*([\w.-]+)[ \t]*=[ \t]*("(?!"")(?:\\.|[^"\\\n])*"|'(?!'')[^'\n]*')?""",
    re.M,
)


@dataclass(frozen=True, slots=True)
class _String:
    start: int
    end: int
    value: str
    setting: Setting = "data"
    quote: str = ""


def front_matter(text: str, context: Context) -> list[Block]:
    """The blocks of the front matter that `text` starts with, if any."""
    wanted = context.syntax.front_matter
    if found := _TOML.match(text):
        keys, strings = _toml(text, *found.span(1), wanted)
    elif found := _YAML.match(text) or _JSON.match(text):
        try:
            root = yaml.compose(found[1], yaml.SafeLoader)
        except (yaml.YAMLError, RecursionError):
            root = None  # the generator's own business; it is copied as it is
        if isinstance(root, yaml.ScalarNode):
            return []  # a rule, a line of text and another rule
        offset = found.start(1)
        block_style = isinstance(root, yaml.MappingNode) and not root.flow_style
        keys = (
            {offset + k.start_mark.index - k.start_mark.column: str(k.value) for k, _ in root.value}
            if root and block_style
            else {}
        )
        strings = sorted(_yaml(text, offset, root, wanted), key=lambda string: string.start)
    else:
        return []
    if text[0] != "{":
        keys |= {0: "---", found.end(1): "..."}
    cuts = sorted(({0: "{"} | keys).items())
    ends = [start for start, _ in cuts[1:]] + [found.end()]
    return [
        _block(text, start, end, name, strings, context)
        for (start, name), end in zip(cuts, ends, strict=True)
    ]


def _block(text: str, start: int, end: int, name: str, strings: list[_String], context: Context) -> Block:
    frame, units, at = [], [], start
    line = text.count("\n", 0, start) + 1
    for string in strings:
        if start <= string.start < end and (phrase := mask(string.value, context)).has_prose:
            frame.append(text[at : string.start])
            indent = " " * (string.start - text.rfind("\n", 0, string.start) - 1)
            where = line + text.count("\n", start, string.start)
            raw = text[string.start : string.end]
            units.append(Unit(phrase, raw, where, string.setting, context, indent, string.quote))
            at = string.end
    return Block("front", 0, "", text[start:end], line, (*frame, text[at:end]), tuple(units), name=name)


def _yaml(text: str, offset: int, root: yaml.Node | None, wanted: tuple[str, ...]) -> Iterator[_String]:
    seen: set[int] = set()  # an alias is the same node again
    stack = [("", root, False)]
    while stack:
        path, node, in_flow = stack.pop()
        if node is None or id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            stack += [
                (f"{path}.{key.value}".lstrip("."), item, bool(node.flow_style)) for key, item in node.value
            ]
        elif isinstance(node, yaml.SequenceNode):
            stack += [(path, item, bool(node.flow_style)) for item in node.value]
        elif isinstance(node, yaml.ScalarNode) and path in wanted and node.tag.endswith(":str"):
            yield from _scalar(
                text, offset + node.start_mark.index, offset + node.end_mark.index, node, in_flow
            )


def _scalar(text: str, start: int, end: int, node: yaml.ScalarNode, in_flow: bool) -> Iterator[_String]:
    if text[start] in "&!":
        return
    if node.style in ("|", ">"):
        pieces = r"\S(?:.*\S)?" if node.style == "|" else r"\S(?:.*\S)?(?:[ \t]*\n[ \t]*\S(?:.*\S)?)*"
        for piece in re.compile(pieces).finditer(text, text.index("\n", start), end):
            yield _String(*piece.span(), piece[0], "folded")
    elif "\n" not in node.value and node.value == node.value.strip():
        yield _String(start, end, node.value, quote=node.style or '"' * in_flow)


def _toml(text: str, start: int, end: int, wanted: tuple[str, ...]) -> tuple[dict[int, str], list[_String]]:
    keys, strings, table = {}, [], ""
    for found in _TOML_LINE.finditer(text, start, end):
        table = f"{found[1]}." if found[1] else table
        if found[1] or (found[2] and not table):
            keys[found.start()] = found[1] or found[2]
        if found[3] and table + found[2] in wanted:
            try:
                value = json.loads(found[3]) if found[3][0] == '"' else found[3][1:-1]
            except ValueError:
                continue
            if value.isprintable():
                strings.append(_String(*found.span(3), value, quote='"'))
    return keys, strings

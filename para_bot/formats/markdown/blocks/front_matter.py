"""Front matter as blocks, one per top-level key, with a unit for each listed string."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import yaml

from para_bot.document.page import BY_TITLE, OWN_ADDRESS, Block, PathSpan, Setting, Unit
from para_bot.errors import PageError
from para_bot.formats.markdown.inline.marks import Context, TooDeepError
from para_bot.formats.markdown.inline.masking import mask

MAX_FRONT_MATTER = 100_000
_YAML = re.compile(r"---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*\n")
_TOML = re.compile(r"\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+[ \t]*\n")
_JSON = re.compile(r'(\{\s*+"[^"\n]*+" *:(?:.*\}(?=[ \t]*\n\n)|(?:.*\n)*?\}))[ \t]*\n')
_TOML_LINE = re.compile(
    r"""^[ \t]*+\[++(?P<table>[\w.-]++)\]|^[ \t]*+(?P<key>[\w.-]++)[ \t]*+=[ \t]*+"""
    r"""(?P<string>(?s:\"\"\".*?\"\"\"|'''.*?''')|"(?>\\.|[^"\\\n])*+"|'[^'\n]*+')?""",
    re.M,
)
_LINE = re.compile(r"\S(?:.*\S)?")
_LINES = re.compile(r"\S(?:.*\S)?(?:[ \t]*+\n[ \t]*+\S(?:.*\S)?)*")
# The last part of a key whose value names a file or a page, and whether the page embeds it.
_PATH_KEYS = {"link": False} | dict.fromkeys("image images src cover thumbnail file light dark".split(), True)


@dataclass(frozen=True, slots=True)
class _String:
    key: str  # dotted, from the top
    start: int
    end: int
    value: str
    setting: Setting = "data"
    quote: str = ""


_Found = tuple[dict[int, str], list[_String]]  # the top-level keys by offset, and every string


def front_matter(text: str, context: Context) -> list[Block]:
    """Return the blocks of the front matter that `text` starts with, if any."""
    first = len(text) - len(text.lstrip("\n"))
    found = _TOML.match(text, first) or _YAML.match(text, first) or _JSON.match(text, first)
    if not found:
        return []
    if len(found[1]) > MAX_FRONT_MATTER:
        raise PageError(f"its front matter is longer than {MAX_FRONT_MATTER:,} characters. Exclude the page")
    read = (_toml if found.re is _TOML else _yaml)(text, *found.span(1))
    if not read:
        return []
    keys, strings = read
    # JSON is one block. Otherwise each key is one, and so are the opening and the closing line.
    names = {first: "{"} if found.re is _JSON else keys | {first: "---", found.end(1): "..."}
    cuts = sorted(names.items())
    ends = [start for start, _ in cuts[1:]] + [found.end()]
    offsets = [string.start for string in strings]
    blocks, line = [], first + 1
    for (start, name), end in zip(cuts, ends, strict=True):
        own = strings[bisect_left(offsets, start) : bisect_left(offsets, end)]
        blocks.append(replace(_block(text[start:end], start, line, own, context), name=name))
        line = blocks[-1].last_line + 1
    return [replace(blocks[0], gap=text[:first]), *blocks[1:]]


def _block(body: str, offset: int, line: int, strings: list[_String], context: Context) -> Block:
    """Return one key's block, with a unit for each listed string and a path for each that names a file."""
    wanted = {key.lower() for key in context.syntax.front_matter}
    spec, with_navigation = context.syntax.spec, context.syntax.with_navigation
    frame, units, paths, at, where = [], [], [], 0, line
    for string in strings:
        start, end, key = string.start - offset, string.end - offset, string.key.lower()
        raw, embedded = body[start:end], _PATH_KEYS.get(key.rpartition(".")[2])
        if key in spec.title_keys and string.setting == "data":
            paths.append(PathSpan(start, end, embedded=False, lead=BY_TITLE))
            continue
        if key not in wanted and not (with_navigation and re.fullmatch(spec.menu_keys, key)):
            lead = OWN_ADDRESS if with_navigation and key == spec.address_key else ""
            if (lead or embedded is not None) and string.value and raw.strip("\"'") == string.value:
                quoted = raw != string.value
                paths.append(PathSpan(start + quoted, end - quoted, bool(embedded), lead))
            continue
        with suppress(TooDeepError):
            if (phrase := mask(string.value, context)).has_prose:
                indent = " " * (start - body.rfind("\n", 0, start) - 1) if string.setting == "folded" else ""
                where += body.count("\n", at, start)
                frame.append(body[at:start])
                units.append(Unit(phrase, raw, where, string.setting, context, indent, string.quote))
                at, where = end, where + raw.count("\n")
    return Block("front", 0, "", body, line, (*frame, body[at:]), tuple(units), tuple(paths))


def _yaml(text: str, start: int, end: int) -> _Found | None:
    """Return the keys and strings of YAML or JSON; None if the text is no front matter after all."""
    # JSON may be indented with tabs, and YAML may not.
    source = text[start:end].replace("\t", " ") if text[start] == "{" else text[start:end]
    try:
        root = yaml.compose(source, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        return {}, []  # the generator's own business; it is copied as it is
    if isinstance(root, yaml.ScalarNode | yaml.SequenceNode):
        return None  # a rule, some text and another rule
    pairs = root.value if isinstance(root, yaml.MappingNode) and not root.flow_style else ()
    keys = {start + key.start_mark.index - key.start_mark.column: str(key.value) for key, _ in pairs}
    return keys, sorted(_strings(text, start, root), key=lambda string: string.start)


def _strings(text: str, offset: int, root: yaml.Node | None) -> Iterator[_String]:
    """Yield each string below `root` that can be rewritten in its place."""
    seen: set[int] = set()  # an alias is the same node again
    stack = [("", root, False)]
    while stack:
        key, node, in_flow = stack.pop()
        if node is None or id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            named = ((name.value, item) for name, item in node.value if isinstance(name, yaml.ScalarNode))
            stack += [(f"{key}.{name}".lstrip("."), item, bool(node.flow_style)) for name, item in named]
        elif isinstance(node, yaml.SequenceNode):
            stack += [(key, item, bool(node.flow_style)) for item in node.value]
        elif isinstance(node, yaml.ScalarNode) and node.tag.endswith(":str"):
            start, end = offset + node.start_mark.index, offset + node.end_mark.index
            # JSON spells an emoji as two escapes, which YAML leaves apart.
            value = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if text[start] in "&!":
                continue
            if node.style in ("|", ">"):
                pieces = (_LINE if node.style == "|" else _LINES).finditer(text, text.index("\n", start), end)
                yield from (_String(key, *piece.span(), piece[0], "folded") for piece in pieces)
            elif _is_one_line(value):
                yield _String(key, start, end, value, quote=node.style or '"' * in_flow)


def _toml(text: str, start: int, end: int) -> _Found:
    keys, strings, table = {}, [], ""
    for found in _TOML_LINE.finditer(text, start, end):
        table = f"{found['table']}." if found["table"] else table
        if found["table"] or not table:
            keys[found.start()] = found["table"] or found["key"]
        if raw := found["string"]:
            with suppress(ValueError):
                value = " ".join(_toml_string(raw).strip().split("\n"))
                if _is_one_line(value):
                    strings.append(_String(table + found["key"], *found.span("string"), value, quote='"'))
    return keys, strings


def _toml_string(raw: str) -> str:
    import tomllib

    return str(tomllib.loads(f"value = {raw}")["value"])


def _is_one_line(value: str) -> bool:
    return value == value.strip() and not re.search("[\0-\x1f]", value)

"""Front matter as blocks, one per top-level key, with a unit for each listed string."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace
from yaml.resolver import Resolver

from para_bot.document.page import BY_TITLE, FORMER_ADDRESS, OWN_ADDRESS, Block, PathSpan, Setting, Unit
from para_bot.errors import PageError
from para_bot.formats.keyed.front import Front, find_front
from para_bot.formats.keyed.nodes import Key, Node, dotted, read_nodes
from para_bot.formats.markdown.blocks.key_effects import effect_of
from para_bot.formats.markdown.blocks.roles import with_role
from para_bot.formats.markdown.inline.marks import Context, TooDeepError
from para_bot.formats.markdown.inline.masking import mask

MAX_FRONT_MATTER = 100_000
_LINE = re.compile(r"\S(?:.*\S)?")
_LINES = re.compile(r"\S(?:.*\S)?(?:[ \t]*+\n[ \t]*+\S(?:.*\S)?)*")
# The last part of a key whose value names a file or a page, and whether the page embeds it.
_PATH_KEYS = {"link": False} | dict.fromkeys("image images src cover thumbnail file light dark".split(), True)


class _String(Struct, frozen=True):
    key: str  # dotted, from the top
    start: int
    end: int
    value: str
    setting: Setting = "data"
    quote: str = ""


def front_matter(text: str, context: Context) -> Sequence[Block]:
    """Return the blocks of the front matter that `text` starts with, if any."""
    if not (front := find_front(text)):
        return []
    if len(front.text) > MAX_FRONT_MATTER:
        raise PageError(f"its front matter is longer than {MAX_FRONT_MATTER:,} characters. Exclude the page")
    return _blocks(text[: front.end], front, context)


@lru_cache(maxsize=16)  # a page's versions seldom differ in it
def _blocks(text: str, front: Front, context: Context) -> Sequence[Block]:
    try:
        root = read_nodes(front.text, front.notation)
    except PageError:
        root = Node(0, 0)  # the generator's own business; it is copied as it is
    if root.is_list or (root.end > root.start and not root.children and not root.in_brackets):
        return []  # a rule, some text and another rule
    first, strings = front.start, list(_strings(front, root))
    keys = _keys_by_offset(front, root)
    fences = (
        {first: "{"} if front.notation == "json" else {first: "---", front.offset + len(front.text): "..."}
    )
    cuts = sorted(({start: dotted(key.steps) for start, key in keys.items()} | fences).items())
    ends = [start for start, _ in cuts[1:]] + [front.end]
    offsets = [string.start for string in strings]
    blocks, line = [], first + 1
    for (start, name), end in zip(cuts, ends, strict=True):
        own = strings[bisect_left(offsets, start) : bisect_left(offsets, end)]
        block = _block(text[start:end], start, line, own, context)
        effect = effect_of(front.text, keys[start], has_prose=bool(block.units)) if start in keys else None
        blocks.append(with_role(replace(block, name=name, effect=effect)))
        line = blocks[-1].last_line + 1
    return [replace(blocks[0], gap=text[:first]), *blocks[1:]]


def _block(body: str, offset: int, line: int, strings: list[_String], context: Context) -> Block:
    """Return one key's block, with a unit for each listed string and a path for each that names a file."""
    spec = context.syntax.spec
    leads = dict.fromkeys(spec.address_keys, OWN_ADDRESS) | dict.fromkeys(spec.redirect_keys, FORMER_ADDRESS)
    frame, units, paths, at, where = [], [], [], 0, line
    for string in strings:
        start, end, key = string.start - offset, string.end - offset, string.key.lower()
        raw, embedded = body[start:end], _PATH_KEYS.get(key.rpartition(".")[2])
        if key in spec.title_keys and string.setting == "data":
            paths.append(PathSpan(start, end, embedded=False, lead=BY_TITLE))
            continue
        if not context.syntax.translates_key(key):
            lead = leads.get(key, "")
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


def _keys_by_offset(front: Front, root: Node) -> dict[int, Node]:
    """Return the top-level keys by where their lines start. Keys in brackets, as in JSON, share one block."""
    keys = () if root.in_brackets else root.children
    return {front.offset + front.text.rfind("\n", 0, key.key_start) + 1: key for key in keys}


def _strings(front: Front, parent: Node, above: Key = ()) -> Iterator[_String]:
    """Yield each string below `parent` that can be rewritten in its place, in the page's order."""
    for node in parent.children:
        yield from _strings(front, node, above + node.steps)
        if (value := _string_of(node)) is None:
            continue
        key, style = dotted(above + node.steps), front.text[node.start]
        if style in "|>":
            below = front.text.index("\n", node.start)
            for piece in (_LINE if style == "|" else _LINES).finditer(front.text, below, node.end):
                yield _String(
                    key, front.offset + piece.start(), front.offset + piece.end(), piece[0], "folded"
                )
            continue
        if front.notation == "toml":
            value, quote = " ".join(value.strip().split("\n")), '"'
        else:
            quote = '"' * parent.in_brackets if node.bare else style
        if _is_one_line(value):
            yield _String(key, front.offset + node.start, front.offset + node.end, value, quote=quote)


def _string_of(node: Node) -> str | None:
    """Return a node's string as Jekyll and MkDocs read it, to which `3D` is one and `No` is none."""
    if node.is_anchored:
        return None
    if node.bare:
        other_types = Resolver.yaml_implicit_resolvers.get(node.bare[0], ())
        return None if any(pattern.match(node.bare) for _, pattern in other_types) else node.bare
    # JSON spells an emoji as two escapes, which YAML leaves apart.
    return node.string and node.string.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _is_one_line(value: str) -> bool:
    return value == value.strip() and not re.search("[\0-\x1f]", value)

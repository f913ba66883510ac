"""Makes one of `init`'s changes to a file, if that then still loads, with all that it had."""

from collections.abc import Iterator
from difflib import unified_diff

from tree_sitter import Node

from para_bot.config import CONFIG_NAME
from para_bot.document.encoding import MAX_PAGE_BYTES, decode
from para_bot.errors import PageError
from para_bot.formats import file_type
from para_bot.formats.guard.values import names_of, read_contents, spelt
from para_bot.generators.answers import Change
from para_bot.generators.common.script import parse_script, text_of
from para_bot.site.tree import Tree

_SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")


def apply(tree: Tree, change: Change) -> list[str]:
    """Make a change, and return the lines that tell of it. Raises `PageError` if it would break the file."""
    assert change.edit
    saved = tree.read(change.path, MAX_PAGE_BYTES + 1)
    old, encoding = decode(saved or b"", MAX_PAGE_BYTES)
    new = change.edit(old)
    if fault := _fault_in_edit(change, old, new):
        raise PageError(f"It was not edited, since {fault}")
    tree.put(change.path, encoding.encode(new))
    if saved is None:
        return [f"Wrote {change.path}."]
    if change.new_level:  # every line of it has moved
        return [f"Changed {change.path}: it has the new level `{change.new_level}`."]
    lines = list(unified_diff(old.split("\n"), new.split("\n"), n=0, lineterm=""))[2:]
    return [f"Changed {change.path}:", *(f"  {line}" for line in lines if not line.startswith("@@"))]


def _fault_in_edit(change: Change, old: str, new: str) -> str:
    """Return what an edit, which may only add, would break; empty if nothing."""
    if notation := file_type(change.path).notation:
        return _fault_in_keys(change, old, new, notation)
    return _fault_in_script(old, new) if change.path.endswith(_SCRIPTS) else ""


def _fault_in_keys(change: Change, old: str, new: str, notation: str) -> str:
    before, after = read_contents(old, notation), read_contents(new, notation)
    if not (before and after):
        return "it would not load"
    kept = {(names_of(key), value) for key, value in after.values.items()}  # one value may become a list
    kept |= {(tuple(name for name in names if name != change.new_level), value) for names, value in kept}
    for key, value in before.values.items():
        is_respelt = (
            change.path == CONFIG_NAME and spelt(key).lower() == "languages"
        )  # `fr, de` becomes a list
        is_empty = value.kind in ("null", "list", "dict")
        if (names_of(key), value) not in kept and not (is_respelt or is_empty):
            return f"`{spelt(key)}` would change"
    return ""


def _fault_in_script(old: str, new: str) -> str:
    before, after = parse_script(old), parse_script(new)
    if after.has_error and not before.has_error:
        return "it would not load"
    remaining = _tokens(after)
    return next((f"`{token}` would be lost" for token in _tokens(before) if token not in remaining), "")


def _tokens(node: Node) -> Iterator[str]:
    for child in node.children:
        yield from _tokens(child) if child.children else filter(None, [text_of(child)])

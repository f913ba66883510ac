"""The last check before `init` writes a config: it must still load, with all that it had."""

from collections.abc import Iterator

from tree_sitter import Node

from para_bot.config import CONFIG_NAME
from para_bot.formats import file_type
from para_bot.formats.guard.values import names_of, read_contents, spelt
from para_bot.site.navigation.script import parse_script, text_of

_SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")


def fault_in_edit(path: str, old: str, new: str) -> str:
    """Return what an edit, which may only add, would break; empty if nothing."""
    if notation := file_type(path).notation:
        return _fault_in_keys(path, old, new, notation)
    return _fault_in_script(old, new) if path.endswith(_SCRIPTS) else ""


def _fault_in_keys(path: str, old: str, new: str, notation: str) -> str:
    before, after = read_contents(old, notation), read_contents(new, notation)
    if not (before and after):
        return "it would not load"
    kept = {(names_of(key), value) for key, value in after.values.items()}  # one value may become a list
    for key, value in before.values.items():
        is_respelt = path == CONFIG_NAME and spelt(key).lower() == "languages"  # `fr, de` becomes a list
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

"""Adds to a YAML or JavaScript config, and leaves every byte that it had."""

import re
import textwrap

from tree_sitter import Node as ScriptNode

from para_bot.formats.keyed.nodes import Node
from para_bot.generators.common.script import parse_script, parts_of

_REST_OF_LINE = re.compile(rb"[ \t]*(?://.*)?\n")
_SHEBANG = re.compile(rb"#!.*\n")


def yaml_with(text: str, parent: Node, flow: str, block: str) -> str:
    """Return `text` with one more entry in a list or map, spelt in the style that `parent` has."""
    if parent.in_brackets:
        at = parent.children[-1].end if parent.children else parent.start + 1
        return f"{text[:at]}{', ' * bool(parent.children)}{flow}{text[at:]}"
    if not parent.children:
        return f"{text}{block}\n"
    first = parent.children[0].key_start
    indent = " " * (first - text.rfind("\n", 0, first) - 1)
    below = re.compile(rf".*\n(?:{indent} +#.*\n)*").match(text, parent.end)  # with the last entry's comments
    assert below
    return f"{text[: below.end()]}{textwrap.indent(block, indent)}\n{text[below.end() :]}"


def script_with(text: str, parent: ScriptNode, entry: str) -> str:
    """Return `text` with one more entry in an array or object, on its own line if the last one is."""
    source, parts = text.encode(), parts_of(parent)
    at = parts[-1].end_byte if parts else parent.start_byte + 1
    before, after = source[:at].decode(), source[at:].decode()
    entry = in_quotes_of(text, entry)
    if not parts:
        return before + entry + after
    indent = source[: parts[-1].start_byte].decode().rpartition("\n")[2]
    rest = re.match(r"(,?)([ \t]*(?://.*)?)\n", after)
    if indent.strip() or not rest:
        return f"{before}, {entry}{after}"
    return f"{before},{rest[2]}\n{indent}{entry}{rest[1]}\n{after[rest.end() :]}"


def wrapped(text: str, node: ScriptNode, function: str, module: str) -> str:
    """Return `text` with `node` as the argument of a function, which it imports from `module`."""
    source = text.encode()
    imports = [each for each in parts_of(parse_script(text)) if each.type == "import_statement"]
    earlier = [each.end_byte for each in imports if each.end_byte < node.start_byte]
    end = ";" if not earlier or source[: earlier[-1]].endswith(b";") else ""
    line = in_quotes_of(text, f"import {{ {function} }} from '{module}'{end}")
    at = earlier[-1] if earlier else 0
    # The import goes below the rest of that line, unless more code stands there.
    if rest := (_REST_OF_LINE if earlier else _SHEBANG).match(source, at):
        at = rest.end()
    elif earlier:
        line = f"\n{line}"
    head, middle, inner, tail = (
        source[start:stop].decode()
        for start, stop in ((0, at), (at, node.start_byte), node.byte_range, (node.end_byte, len(source)))
    )
    space = " " * middle[-1:].isalnum()  # after `export default`
    return f"{head}{line}\n{middle}{space}{function}({inner}){tail}"


def in_quotes_of(text: str, code: str) -> str:
    """Return `code` with the kind of quotes that `text` mostly has."""
    return code.replace("'", '"') if text.count('"') > text.count("'") else code

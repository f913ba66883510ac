"""The text of a file of strings, which has one line for each value.

    ["nav", "home"]	"Back to the start"
    ["nav", "weight"]	="3"

A value after `=` is no string, and is given as the file spells it.
"""

import json
import re

from para_bot.formats.keyed.nodes import Key, is_item

UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_LINE = re.compile(r'^\["(?:[^"\\\t]|\\.|", ")*"\]\t.*', re.M)
_UNPAIRED = re.compile(r"^\[\+(\d+) \w+\]$")  # see `items.pair_items`
NO_VALUE = ('""', '=""', '="null"', '="~"')


def line_of(key: Key, value: str) -> str:
    return f"{json.dumps(key, ensure_ascii=any(map(UNWRITABLE.search, key)))}\t{value}\n"


def split_line(line: str) -> tuple[Key, str]:
    """Return the key of a line, and its value as that line spells it."""
    key, _, value = line.rstrip("\n").partition("\t")
    return tuple(json.loads(key)), value


def string_in(value: str) -> str:
    """Return the string that a line's value spells; empty if it is none."""
    return str(json.loads(value)) if value.startswith('"') else ""


def readable(text: str) -> str:
    """Return a text with each whole line as a person would write it: `nav.links[0].label: "Home"`."""

    def spelt(line: re.Match[str]) -> str:
        key, value = split_line(line[0])
        steps = (_UNPAIRED.sub(r"[\1]", step) if is_item(step) else f".{step}" for step in key)
        name = UNWRITABLE.sub("\ufffd", "".join(steps).removeprefix("."))
        return f"{name}: {json.loads(value[1:]) if value.startswith('=') else value}"

    return _LINE.sub(spelt, text)

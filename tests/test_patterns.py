"""No pattern of the package uses what some Python that we accept matches wrongly.

Before 3.11.5, as on Debian 12 and Ubuntu 22.04, a possessive repeat of a group keeps what its last, failed
turn has read (python/cpython#100061). An atomic group gives that back, so write `(?>ab)*+` for `(?:ab)*+`: it
means the same, in the same time and memory. Before 3.12.8, a capture in such a repeat can raise (#101955).
"""

import ast
import itertools
import re
from pathlib import Path

import pytest

import para_bot

FILLED_IN = "\0"
TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P<|.))?)|(?P<close>[)\0])(?P<possessive>(?:[*+?]|\{[\d,\0]+\})\+)?"
    r"|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]",
    re.S,
)


def strings(tree):
    """Each string of a module with its line. A NUL stands for what an f-string fills in."""
    parts = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield (
                node.lineno,
                "".join(p.value if isinstance(p, ast.Constant) else FILLED_IN for p in node.values),
            )
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in parts:
            yield node.lineno, node.value


def unsafe_repeats(pattern):
    """The possessive repeats of anything but one character, or an atomic group that captures nothing."""
    opened, last_capture = [], -1
    for token in TOKEN.finditer(pattern):
        if token["open"]:
            opened.append(token.start())
            if token["open"] in ("(", "(?P<"):
                last_capture = token.start()
        elif token["close"]:
            start = opened.pop() if opened and token["close"] == ")" else token.start()
            if token["possessive"] and (not pattern.startswith("(?>", start) or last_capture >= start):
                yield pattern[start : token.end()]


def test_no_pattern_has_a_repeat_that_an_accepted_python_gets_wrong():
    found = [
        f"{path}:{line}: {repeat}"
        for path in Path(para_bot.__file__).parent.rglob("*.py")
        for line, text in strings(ast.parse(path.read_text()))
        for repeat in unsafe_repeats(text)
    ]
    assert found == []


@pytest.mark.parametrize(
    "pattern",
    ["(?:ab)*+", "x(a|b)++", "(?:a(?>b)){0,9}+", "(?>(a)|b)*+", r"(?:[(]\))?+", f"{FILLED_IN}++", "a)*+"],
)
def test_an_unsafe_repeat_is_found(pattern):
    assert list(unsafe_repeats(pattern))


@pytest.mark.parametrize("pattern", ["(a)(?>bc)*+", r"\)++", "[)*+]", "(?:a*+)*", "(?>a(?:b|c)){0,9}+"])
def test_a_safe_repeat_passes(pattern):
    assert not list(unsafe_repeats(pattern))


@pytest.mark.parametrize("body", ["ab?c", "(?!c).", "a(?=b)|c", "a++b|(?>bc)++a", "(?:ab|a)(?<!b)c"])
@pytest.mark.parametrize("repeat", ["*", "+", "?", "{0,2}"])
def test_this_python_repeats_an_atomic_group_rightly(body, repeat):
    possessive, plain = re.compile(f"(?>{body}){repeat}+"), re.compile(f"(?>{body}){repeat}")
    for text in map("".join, itertools.product("abc", repeat=5)):
        assert possessive.findall(text) == plain.findall(text)

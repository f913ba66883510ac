"""The tags that stand for markup in a unit's text.

`<x1/>` hides something whole: code, a URL, an icon, a template tag. A pair wraps prose:
`<a2>..</a2>` a link or image, `<b3>` bold, `<i4>` emphasis, `<g5>` anything else. Each tag occurs once
in a unit. A translation may move tags, but must keep every one and keep the pairs nested.
"""

import re
from functools import lru_cache

TAG = re.compile(r"<x\d+/>|</?[abig]\d+>")
PAIR_TAG = re.compile(r"</?[abig]\d+>")
# Han, kana and their punctuation: written without spaces between words.
DENSE = re.compile("[\u3000-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uff00-\uffef]")


@lru_cache(maxsize=4096)  # most rules and comparisons start with it
def strip_tags(text: str) -> str:
    """The prose alone, with a space where something hidden stood."""
    if "<" in text:
        text = TAG.sub(lambda tag: " " if tag[0][1] == "x" else "", text)
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def is_balanced(text: str) -> bool:
    """Whether every pair opens before it closes, and none overlaps another."""
    opened: list[str] = []
    for tag in TAG.findall(text):
        if tag[1] == "/":
            if not opened or opened.pop()[1:] != tag[2:]:
                return False
        elif tag[1] != "x":
            opened.append(tag)
    return not opened


def count_words(text: str) -> int:
    """Words of prose, where two characters of a script without spaces count as one."""
    prose = strip_tags(text)
    dense = 0 if prose.isascii() else len(DENSE.findall(prose))
    return max(1, len(prose.split()) + dense // 2)

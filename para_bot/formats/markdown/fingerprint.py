"""A hash of a block that ignores formatting. States store it, so a change here makes every page edited."""

import html
import re
import textwrap
from functools import lru_cache

from para_bot.document.digest import digest
from para_bot.document.page import Block, Kind
from para_bot.formats.markdown.inline.grammar import CODE_SPAN
from para_bot.formats.markdown.layout.frames import PREFIX
from para_bot.tags import DENSE

_LINE_PREFIX = re.compile(f"\n{PREFIX.pattern}")
_HARD_BREAK = re.compile(r"(?:(?<! ) {2,}+|\\)\n")
_TIGHT = rf"(?:\||{DENSE.pattern})"  # needs no space beside it
_LOOSE_SPACE = re.compile(rf" (?:(?={_TIGHT})|(?<={_TIGHT} ))")
_TITLE = r"""(?:"(?>\\.|[^"\\])*+"|'(?>\\.|[^'\\])*+'|\([^()]*+\))"""
_MARKUP = re.compile(
    r"(?=[`\[\]<{&])(?:"  # the look-ahead only saves time
    rf"(?P<code>{CODE_SPAN})|`++"
    r"|(?P<link>\]\(|\]: ?)\s*+(?:<(?P<angled>[^<>]*+)>|(?P<bare>(?>[^\s()\]]|\([^\s()]*+\))++))"
    rf"(?:\s++(?P<title>{_TITLE}))?(?:\s*+(?=\))|$)"
    r"|<(?P<address>(?:https?://|[\w.+-]++@)[^\s<>]++)>"
    r"""|(?P<tag></?[A-Za-z](?>=>|[^<>])*+>)"""
    r"|(?P<label>(?<=\])\[[^\[\]]++\]|^\[[^\[\]]++(?=\]:)|^\[X\] )"
    r"|(?P<template>\{\{[^{}]*+\}\}|\{%[^{}]*+\}|\{ ?[#.][^{}]*+\})"
    r"|(?P<entity>&#?\w{2,32};))"
)
_MAY_BE_MARKUP = re.compile(r"[`\]<{&]")
_SPACE_IN_TAG = re.compile(r"(?<=[{\[=]) | (?=[}\]=>])|, ?(?=[}\]])")


def fingerprint(block: Block, *, former: bool = False) -> str:
    """Return a hash that is the same before and after a formatter rewrapped or restyled the block.

    The `former` one, which states of parser 2 and earlier hold, changed with the spelling of links and tags.
    """
    level = block.heading.level if block.heading else 0
    return _fingerprint(block.body, block.kind, block.name, level, former)


@lru_cache(maxsize=1024)  # a block is hashed to check its state, to align it, and to record it
def _fingerprint(text: str, kind: Kind, name: str, heading_level: int, former: bool) -> str:
    if kind == "code":
        first, _, rest = text.replace("~~~", "```").partition("\n")
        lines = [_without_prefixes(first), *textwrap.dedent(rest).split("\n")]
        return digest("\n".join(line.rstrip() for line in lines))
    if heading_level:
        text = "#" * heading_level + _without_prefixes(text).lstrip("# ").rstrip("=-# \n")
    elif kind == "divider" or not text.strip("-*_ \n"):
        text = kind + name
    elif kind == "front":
        text = re.sub("[\"']", "", re.sub(": [>|]-?\n", ": ", text))
    elif kind == "paragraph" and "\n" in (text := text.rstrip()):
        text = _HARD_BREAK.sub("<br>\n", text)
    text = " ".join(_without_prefixes(text).split())
    if not (former or kind == "front"):
        text = respelt(text)
    text = text.replace("_", "*").replace("\\", "")
    if "|" in text or DENSE.search(text):
        text = _LOOSE_SPACE.sub("", text).strip("|")
    return digest(text)


def _without_prefixes(text: str) -> str:
    return _LINE_PREFIX.sub("\n", f"\n{text}")[1:]  # a newline is far quicker to look for than `^`


def respelt(text: str) -> str:
    """Return one line of Markdown with `[a](<b> 'c')` as `[a](b "c")`, `<br />` as `<br>`, and so on.

    Quotes and spaces in prose and in code stay, since a person who changes those means it.
    """
    return _MARKUP.sub(_one_spelling, text) if _MAY_BE_MARKUP.search(text) else text


def _one_spelling(found: re.Match[str]) -> str:
    if found["code"]:
        return f"`{found['code'][len(found['run']) : -len(found['run'])].strip()}`"
    if found["link"]:
        title = found["title"] and f' "{html.unescape(found["title"][1:-1])}"'
        return f"{found['link']}{found['angled'] or found['bare'] or ''}{title or ''}"
    if found["tag"] or found["template"]:
        return _SPACE_IN_TAG.sub("", found[0].replace("'", '"').replace("/>", ">"))
    if found["label"]:
        return found[0].casefold()
    if found["entity"] and (character := html.unescape(found[0])).strip():
        return character
    return found["address"] or found[0]

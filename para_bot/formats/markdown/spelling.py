"""One spelling for the markup that formatters such as Prettier, mdformat and markdownlint respell."""

import html
import re

from para_bot.formats.markdown.inline.grammar import CODE_SPAN

_TITLE = r"""(?:"(?>\\.|[^"\\])*+"|'(?>\\.|[^'\\])*+'|\([^()]*+\))"""
_MARKUP = re.compile(
    rf"(?P<code>{CODE_SPAN})|`++"
    r"|(?P<link>\]\(|\]: ?)\s*+(?:<(?P<angled>[^<>]*+)>|(?P<bare>(?>[^\s()\]]|\([^\s()]*+\))++))"
    rf"(?:\s++(?P<title>{_TITLE}))?(?:\s*+(?=\))|$)"
    r"|<(?P<address>(?:https?://|[\w.+-]++@)[^\s<>]++)>"
    r"""|(?P<tag></?[A-Za-z](?>=>|[^<>])*+>)"""
    r"|(?P<label>(?<=\])\[[^\[\]]++\]|^\[[^\[\]]++(?=\]:)|^\[X\] )"
    r"|(?P<template>\{\{[^{}]*+\}\}|\{%[^{}]*+\}|\{ ?[#.][^{}]*+\})"
    r"|(?P<entity>&#?\w{2,32};)"
)
_LOOSE_SPACE = re.compile(r"(?<=[{\[=]) | (?=[}\]=>])|, ?(?=[}\]])")


def respelt(text: str) -> str:
    """Return one line of Markdown with `[a](<b> 'c')` as `[a](b "c")`, `<br />` as `<br>`, and so on.

    Quotes and spaces in prose and in code stay, since a person who changes those means it.
    """
    return _MARKUP.sub(_one_spelling, text)


def _one_spelling(found: re.Match[str]) -> str:
    if found["code"]:
        return f"`{found['code'][len(found['run']) : -len(found['run'])].strip()}`"
    if found["link"]:
        title = found["title"] and f' "{html.unescape(found["title"][1:-1])}"'
        return f"{found['link']}{found['angled'] or found['bare'] or ''}{title or ''}"
    if found["tag"] or found["template"]:
        return _LOOSE_SPACE.sub("", found[0].replace("'", '"').replace("/>", ">"))
    if found["label"]:
        return found[0].casefold()
    if found["entity"] and (character := html.unescape(found[0])).strip():
        return character
    return found["address"] or found[0]

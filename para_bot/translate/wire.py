"""Tags as the model sees them: as Markdown, which models copy better than XML and in fewer tokens.

`<x1/>` is shown as `` `x1` ``, a link as `[text](2)`, bold and emphasis with stars. A kind keeps its
tags where the text has such characters of its own, or where stars could be read in two ways.
"""

import re

from para_bot.tags import TAG, is_balanced

_HIDDEN = re.compile(r"<(x\d+)/>")
_LINK = re.compile(r"<a(\d+)>(.*?)</a\1>")
_PAIR = re.compile(r"<([abig]\d+)>(.*?)</\1>")
_CODE_SPAN = re.compile(r"`+ ?(x\d+)\b(?: ?`)?|(?<![\w<])(x\d+)`")
_BRACKETS = re.compile(r"\[([^\[\]]*)\] ?[(（](\d+)[)）]")
_STARS = {"b": ("**", re.compile(r"\*\*([^*].*?)\*\*")), "i": ("*", re.compile(r"\*([^*]+)\*"))}


def show(text: str) -> str:
    if "<" not in text:
        return text
    shown = _markdown(text)
    return shown if read(shown, text) == text else _markdown(text, pairs=False)


def _markdown(text: str, *, pairs: bool = True) -> str:
    shown = text if "`" in text else _HIDDEN.sub(r"`\1`", text)
    if pairs and "[" not in text and "]" not in text:
        shown = _LINK.sub(r"[\2](\1)", shown)
    if pairs and "*" not in text:
        for kind, (stars, _) in _STARS.items():
            shown = re.sub(rf"</?{kind}\d+>", stars, shown)
    return shown


def read(reply: str, source: str) -> str:
    """Back to the tags of `source`. Markdown that stands for none of them stays, for the rules."""
    if "<" not in source:
        return reply

    def hidden(found: re.Match[str]) -> str:
        tag = f"<{found[1] or found[2]}/>"
        return tag if tag in source else found[0]

    def link(found: re.Match[str]) -> str:
        return f"<a{found[2]}>{found[1]}</a{found[2]}>" if f"<a{found[2]}>" in source else found[0]

    if "`" not in source:
        reply = _CODE_SPAN.sub(hidden, reply)
    if "[" not in source and "]" not in source:
        reply = _BRACKETS.sub(link, reply)
    if "*" in reply and "*" not in source:
        for kind, (_, pattern) in _STARS.items():
            reply = _number(reply, pattern, re.findall(rf"<({kind}\d+)>", source))
    return reply


def _number(reply: str, pattern: re.Pattern[str], names: list[str]) -> str:
    """Stars carry no number, so they take the source's in order, provided that there are as many."""
    if len(pattern.findall(reply)) != len(names) or any(f"<{name}>" in reply for name in names):
        return pattern.sub(r"\1", reply) if names else reply
    left = iter(names)
    return pattern.sub(lambda found: f"<{(name := next(left))}>{found[1]}</{name}>", reply)


def rewrap(text: str, source: str) -> str:
    """Puts back a dropped pair where its place is certain: around everything, or around a kept name."""
    for name, inside in _PAIR.findall(source):
        if f"{name}>" in text or not text:
            continue
        if source == f"<{name}>{inside}</{name}>":
            return f"<{name}>{text}</{name}>"
        word = re.compile(rf"(?<![\w</-]){re.escape(inside)}(?![\w>-])")
        if TAG.sub("", inside) != inside.strip() or inside.islower() or len(inside) < 2:
            continue
        if len(word.findall(text)) == len(word.findall(source.replace(">", "> ").replace("<", " <"))) == 1:
            start, end = next(word.finditer(text)).span()
            wrapped = f"{text[:start]}<{name}>{inside}</{name}>{text[end:]}"
            text = wrapped if is_balanced(wrapped) else text
    return text


def markup_of(source: str) -> str:
    """The markup that a translation must hold, as the model was shown it."""
    shown = show(source)
    return ", ".join(re.findall(r"`x\d+`|\[[^\]]*\]\(\d+\)|\*+[^*]+\*+|<[abigx]\d+/?>", shown))

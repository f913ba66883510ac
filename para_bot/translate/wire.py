"""Tags as the model sees them: as Markdown, which models copy better than XML and in fewer tokens.

`<x1/>` is shown as `` `x1` ``, a link as `[text](2)`, bold and emphasis with stars. A kind keeps its
tags where the text has such characters of its own, or where stars could be read in two ways.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from para_bot.quality.glossary import Term
from para_bot.tags import strip_tags

_HIDDEN = re.compile(r"<(x\d+)/>")
_LINK = re.compile(r"<a(\d+)>(.*?)</a\1>")
_PAIR = re.compile(r"<([abig]\d+)>(.*?)</\1>")
_CODE_SPAN = re.compile(r"`+ ?(x\d+)\b(?: ?`)?|(?<![\w</])(x\d+)\b`?")
_BRACKETS = re.compile(r"\[([^\[\]]*)\] ?[(（](\d+)[)）]")
_STARS = {"b": ("**", re.compile(r"\*\*([^*].*?)\*\*")), "i": ("*", re.compile(r"\*([^*]+)\*"))}
_ANY_STARS = re.compile(r"\*{1,2}([^*]+)\*{1,2}")
_INNER_STAR = re.compile(r"(?<=[A-Za-zÀ-ɏ])\*(?=[A-Za-zÀ-ɏ])")  # as in Leser*innen


@lru_cache(maxsize=64)  # every request shows the same examples
def show(text: str) -> str:
    """Tagged text as a model sees it. Pairs keep their tags unless `read` would restore them exactly."""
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
    """The reply with its Markdown turned back into the tags of `source`.

    Markdown that stands for none of them stays, for the rules to find.
    """
    if "<" not in source:
        return reply

    def hidden(found: re.Match[str]) -> str:
        tag = f"<{found[1] or found[2]}/>"
        literal = found[2] and _places(found[2], source)  # the text itself may speak of an x1
        return tag if tag in source and not literal else found[0]

    def link(found: re.Match[str]) -> str:
        return f"<a{found[2]}>{found[1]}</a{found[2]}>" if f"<a{found[2]}>" in source else found[0]

    if "`" not in source:
        reply = _CODE_SPAN.sub(hidden, reply)
    if "[" not in source and "]" not in source:
        reply = _BRACKETS.sub(link, reply)
    if "*" in reply and "*" not in source:
        names = re.findall(r"<([bi]\d+)>", source)
        # A star inside a word is a letter of it, unless the other stars then do not pair up.
        spared = _read_stars(_INNER_STAR.sub("\ue000", reply), names)
        if "*" in spared or "\ue000" in reply:
            return _read_stars(reply, names)
        return spared.replace("\ue000", "*")
    return reply


def _read_stars(reply: str, names: list[str]) -> str:
    if len({name[0] for name in names}) == 1:  # then one star for two is only a slip
        text = _number(reply, _ANY_STARS, names)
    else:
        text = reply
        for kind, (_, pattern) in _STARS.items():
            text = _number(text, pattern, [name for name in names if name[0] == kind])
    return reply if "*" in text else text  # an odd star leaves every span in doubt


def _number(reply: str, pattern: re.Pattern[str], names: list[str]) -> str:
    """The reply with the tags `names` in place of its starred spans.

    Stars carry no number, so they take the source's in order, provided that there are as many.
    """
    if len(pattern.findall(reply)) != len(names) or any(f"<{name}>" in reply for name in names):
        return pattern.sub(r"\1", reply) if names else reply
    left = iter(names)
    return pattern.sub(lambda found: f"<{(name := next(left))}>{found[1]}</{name}>", reply)


def rewrap(text: str, source: str, terms: Iterable[Term] = ()) -> str:
    """The text with each dropped pair of tags put back, if its place is certain.

    That is around the whole text, a name or a glossary term.
    """
    for name, inside in _PAIR.findall(source):
        if f"{name}>" in text or not text:
            continue
        if source == f"<{name}>{inside}</{name}>":
            return f"<{name}>{text}</{name}>"
        kept = "" if inside.islower() or "<" in inside else inside
        wanted = next((term.target for term in terms if term.source.lower() == inside.lower()), kept)
        places = _places(wanted, text) if len(wanted) > 1 else []
        if len(places) == len(_places(inside, strip_tags(source))) == 1:
            start, end = places[0].span()
            text = f"{text[:start]}<{name}>{text[start:end]}</{name}>{text[end:]}"
    return text


def _places(phrase: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<![\w</-]){re.escape(phrase)}(?![\w>-])", text))


def markup_of(source: str) -> str:
    """The markup that a translation must hold, as the model was shown it."""
    shown = show(source)
    return ", ".join(re.findall(r"`x\d+`|\[[^\]]*\]\(\d+\)|\*+[^*]+\*+|<[abigx]\d+/?>", shown))

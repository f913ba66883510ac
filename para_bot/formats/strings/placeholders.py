"""A string as a phrase: its placeholders, plurals and markup hide behind tags."""

import re
from itertools import count, pairwise

from para_bot.document.phrase import SLOT, Phrase, Tag
from para_bot.formats.markdown.inline.names import NAME
from para_bot.formats.strings import icu

PRINTF = re.compile(
    r"%(?:\d+\$|\(\w+\)|<\w+>)?[-+0#]?\d*(?:\.\d+)?(?:l{0,2}|z)[sdifeguvxXq@](?![A-Za-z]{2})|%%"
)
# A field of `strftime`, and Go's date pattern inside a sentence.
_DATE = (
    r"(?<!\d)%[-_^]?[aAbBcCDFGhHIjklLmMnNpPrRSTUVwWyYzZ](?![A-Za-z])"
    r"|\b(?:Mon(?:day)?,? )?(?:Jan(?:uary)? [_0]?2,?|0?2\.? Jan(?:uary)?,?) 2006\b"
    r"(?:,? (?:at )?(?:15|0?3):04(?::05)?(?: ?[Pp][Mm])?)?"
)
_LINKED = (
    r"\$t\((?:[^()]|\([^()]*\))*\)|@(?:\.\w+)?:(?:\{[^{}]*\}|\([^()]*\)|[\w./-]*\w)"  # to another string
)
_BRACES = r"\{\{(?:(?!\{\{).)*?\}\}\}?|\{%[^{}]*%\}|[$%#]?\{[^{}]*\}"
_ACTION = re.compile(r"\{%|\{\{-?\s*(?:if|else|end|range|with|[#/^])")
_KINDS = {
    "choice": r"\{\s*[\w.]+\s*,\s*(?:plural|selectordinal|select)\s*,",
    "quoted": icu.QUOTED.pattern,
    "pair": r"(?P<open><(?P<element>\w+)\b[^<>]*+(?<!/)>)(?P<inner>(?:(?!</?(?P=element)\b).)+)"
    r"(?P<close></(?P=element)>)",
    "link": r"\[(?P<label>[^\[\]]+)(?P<address>\]\([^()\s]*\))",
    "strong": r"\*\*(?P<bold>[^*\s][^*]*)\*\*",
    "code": r"`[^`]+`",
    "html": r"</?\w[^<>]*>",
    "template": r"<%[^<>]*%>",
    "char": r"&#?\w+;",
    "url": r"\b\w+://[^\s<>\"]*[^\s<>\".,;:!?)]|\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "newline": r"[ ]*[\x01-\x1f]\s*",
    "placeholder": rf"{_BRACES}|%%?[A-Za-z_][\w.-]*\w%%?|__\w+__|\[\[[\w.]+\]\]|\[_\d+\]|%#@\w+@"
    rf"|{PRINTF.pattern}|{_DATE}|(?<![\w%])%[a-z_]{{3,}}\b|{_LINKED}|\$\w+\$|\$\d+|\$\(\w+\)"
    r"|(?<![\w:]):[a-z_]\w*|(?<![^\s(]):[A-Z]\w+|\|",
    "argument": r"(?<![\w%])%L?[1-9](?!\w)",  # Qt's; in Turkish, it is a percentage
}
_MARKUP = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.S)
_NUMBER = re.compile("#")
_PAIRS = {"pair": "g", "link": "a", "strong": "b"}


def mask(string: str, protect: tuple[str, ...], *, in_choice: bool = False) -> Phrase:
    """Return the phrase of a string. `protect` has the user's patterns, and `#` is a number `in_choice`."""
    patterns = (*map(re.compile, protect), _MARKUP, *[_NUMBER] * in_choice, NAME)
    tags: dict[str, Tag] = {}
    numbers = count(1)

    def masked(text: str) -> str:
        out, at = [], 0
        ahead = [pattern.search(text) for pattern in patterns]
        while found := min(filter(None, ahead), key=re.Match.start, default=None):
            kind = (
                found.lastgroup or ""
                if found.re is _MARKUP
                else "name"
                if found.re is NAME
                else "placeholder"
            )
            name, end = f"{_PAIRS.get(kind, 'x')}{next(numbers)}", max(found.end(), found.start() + 1)
            out.append(text[at : found.start()])
            if kind in _PAIRS:
                tags[name], inner = _pair(kind, found)
                out.append(f"<{name}>{masked(inner)}</{name}>")
            else:
                tags[name], end = _single(kind, text, found.start(), end, protect)
                out.append(f"<{name}/>")
            at = end
            ahead = [each.re.search(text, at) if each and each.start() < at else each for each in ahead]
        return "".join(out) + text[at:]

    return Phrase(masked(string), tags)


def _pair(kind: str, found: re.Match[str]) -> tuple[Tag, str]:
    """Return the tag of markup that wraps prose, and that prose."""
    if kind == "link":
        return Tag("[", found["address"], kind), found["label"]
    if kind == "strong":
        return Tag("**", "**", kind), found["bold"]
    return Tag(found["open"], found["close"], "element"), found["inner"]


def _single(kind: str, text: str, start: int, end: int, protect: tuple[str, ...]) -> tuple[Tag, int]:
    """Return the tag of markup that is hidden whole, and where that ends."""
    if kind == "choice" and (choice := icu.choice_at(text, start)):
        edges = [start, *(edge for span in choice.spans for edge in span), choice.end]
        pieces = [text[a:b] for a, b in pairwise(edges)]
        values = tuple(mask(form.strip(), protect, in_choice=True) for form in pieces[1::2])
        pieces[1::2] = map(slotted, pieces[1::2])
        return Tag("".join(pieces), kind=kind, values=values), choice.end
    markup = text[start:end]
    by_position = bool(PRINTF.fullmatch(markup)) and not re.search(r"[$(<]|%%", markup)
    is_structure = kind in ("html", "newline") or markup == "|" or bool(_ACTION.match(markup))
    kind = "positional" if by_position else kind
    return Tag(markup, kind=kind, ordered=is_structure), end


def slotted(form: str) -> str:
    """Return a slot with the spaces that stand around a form's text."""
    return form.replace(form.strip(), SLOT, 1)

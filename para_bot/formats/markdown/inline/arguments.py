"""Which attributes of a tag, properties of a component and arguments of a shortcode are prose."""

import re
from collections.abc import Iterator

from para_bot.formats.markdown.dialects import Syntax
from para_bot.formats.markdown.dialects.base import TEMPLATE
from para_bot.formats.markdown.inline.markup import Span

_PROSE = frozenset(
    "alt title aria-label label placeholder caption header summary subtitle description text".split()
)
# These also take keywords, as in `hint="warning"`, so the value must read like prose.
_MAYBE_PROSE = frozenset(
    "heading headline tooltip tip hint cta explanation linktext buttontext fig-alt fig-cap".split()
)
_SCRIPT_STRING = r"""(?:"(?P<{0}>[^"\\\n]*+)"|'(?P<{0}2>[^'\\\n]*+)')"""
# The last alternative steps over other strings, which may hold code that looks like an attribute.
_VALUE = re.compile(
    rf"""(?<=[\s{{])(?P<attribute>[\w-]++)\s*+=\s*+(?:"(?P<html>(?>{TEMPLATE}|[^"])*+)"|'(?P<html2>[^']*+)'"""
    rf"|\{{\s*+{_SCRIPT_STRING.format('script')}\s*+\}}|\{{\s*+\[(?P<list>[^\[\]{{}}]*+)\])"
    rf"""|(?<=[\s{{,])["']?(?P<key>[\w-]++)["']?\s*+:\s*+{_SCRIPT_STRING.format("value")}(?=\s*+[,}}%])"""
    r"""|`(?>\\.|[^`\\])*+`|"(?>\\.|[^"\\])*+"|(?<!\w)'(?>\\.|[^'\\\n])*+'""",
    re.S,
)
_LISTED = re.compile(_SCRIPT_STRING.format("item"))
_READS_LIKE_PROSE = re.compile(r"[^\W\da-z_]|\S++ \S")
# Components whose `header` is one of HTTP, or whose `text` is a command.
_TECHNICAL = re.compile(r"<(?:ParamField|\w*(?:Copy|Code|Command|Snippet|Terminal))")
_PACKAGE = re.compile(r"[a-z0-9]++(?>-[a-z0-9]++)++|(?:Make|Docker|Gem|Proc|Jenkins)file")
_CALL = re.compile(r"\{[{<%-]++\s*+(?P<name>[\w/.-]*+)")
_POSITIONAL = re.compile(r'[=:]\s*+"[^"]*+"|"(?P<text>[^"\n]*+)"')
_ADDRESS = re.compile(r"""[\s"](?:[./#]\S|\w++://|[\w/-]++\.\w{2,4}[\s"])""")
_WORDS = re.compile(r"[^\W\d_][\w'’-]*+[,:;]?(?> [\w'’()&-]++[,.:;!?]*+)*+")
# Shortcodes that look their argument up, and those whose argument is a label however short it is.
_LOOKS_UP = re.compile(
    r"glossary|term|include|import|render|ref\b|icon|param|file|cite|snippet|i18n|date|time|^t(?:abs)?$"
)
_LABELLED = re.compile(r"button|badge|link|alert|note|card|tooltip|collaps")


def prose_attributes(text: str, start: int, end: int, syntax: Syntax) -> Iterator[Span]:
    """Yield each named value that a reader sees, such as `alt="A cat"` or `{label: 'By hand'}`."""
    is_technical = bool(_TECHNICAL.match(text, start, end))
    for found in _VALUE.finditer(text, start, end):
        name, group = (found["attribute"] or found["key"] or "").lower(), found.lastgroup
        if is_technical and name in ("header", "text"):
            continue
        if not group or (group != "list" and _PACKAGE.fullmatch(found[group])):
            continue
        if group == "list":
            items = _LISTED.finditer(text, *found.span(group)) if name in syntax.spec.label_lists else ()
            yield from (
                item.span(str(item.lastgroup)) for item in items if _READS_LIKE_PROSE.match(item[0], 1)
            )
            continue
        is_certain = name in syntax.attributes or (name in _PROSE and not found["key"])
        if is_certain or (name in _PROSE | _MAYBE_PROSE and _READS_LIKE_PROSE.match(found[group])):
            yield found.span(group)


def prose_arguments(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the prose among a template tag's arguments that have no name.

    That is a phrase which starts like a sentence, or stands beside an address and so is a link's text,
    or the label of a button or the like.
    """
    call = _CALL.match(text, start, end)
    if not call or _LOOKS_UP.search(call["name"]):
        return
    has_address = bool(_ADDRESS.search(text, call.end(), end))
    for found in _POSITIONAL.finditer(text, call.end(), end):
        if not (value := found["text"]) or not _WORDS.fullmatch(value):
            continue
        is_phrase, is_capital = " " in value, not value[0].islower()
        is_label = is_capital and bool(_LABELLED.search(call["name"]))
        if is_label or is_phrase + is_capital + has_address >= 2:
            yield found.span("text")

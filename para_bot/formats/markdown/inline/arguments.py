"""Which attributes of a tag, properties of a component and arguments of a shortcode are prose."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from para_bot.formats.markdown.dialect import LOGIC, TEMPLATE
from para_bot.formats.markdown.inline.markup import Span
from para_bot.formats.markdown.inline.sentence import is_sentence
from para_bot.formats.markdown.syntax import Syntax

# How a value is written: `a="b"`, `{a: "b"}`, `a={["b"]}`, or in backticks or an element.
_Form = Literal["attribute", "key", "item", "markup"]
_PROSE = frozenset(
    "alt title aria-label label placeholder caption header summary subtitle description text".split()
)
# These also take keywords, as in `hint="warning"`, so the value must read like prose.
_MAYBE_PROSE = frozenset(
    "heading headline tooltip tip hint cta explanation linktext buttontext fig-alt fig-cap".split()
)
_SCRIPT_STRING = r"""(?:"(?P<{0}>(?>[^"\\\n]|\\")*+)"|'(?P<{0}2>(?>[^'\\\n]|\\')*+)')"""
_ESCAPED_QUOTE = r'\\"(?=[^"=>]*+")'  # in a shortcode, but not the end of HTML's `path="C:\"`
# The last alternative steps over other strings, which may hold code that looks like an attribute.
_VALUE = re.compile(
    r"(?<=[\s{(,])(?P<attribute>[\w-]++)\s*+=\s*+"
    rf"""(?:"(?P<html>(?>{TEMPLATE}|{_ESCAPED_QUOTE}|[^"])*+)"|'(?P<html2>[^']*+)'"""
    rf"|\{{\s*+{_SCRIPT_STRING.format('script')}\s*+\}}|\{{\s*+\[(?P<list>[^\[\]{{}}]*+)\]"
    r"|(?:\{\s*+)?`(?P<raw>[^`\\{}]*+)`|\{[\s(]*+<(?:p|span|div)?>(?P<jsx>[^{}]*)</\w*+>[\s)]*+\})"
    rf"""|(?<=[\s{{,])["']?(?P<key>[\w-]++)["']?\s*+:\s*+{_SCRIPT_STRING.format("value")}(?=\s*+-?[,}}%])"""
    r"""|`(?>\\.|[^`\\])*+`|"(?>\\.|[^"\\])*+"|(?<!\w)'(?>\\.|[^'\\\n])*+'""",
    re.S,
)
# The part of other syntax that may hold attributes: a template's first tag, or all of a directive or element.
_HEAD = re.compile(rf"(?!\{{%-?\s*+(?:{LOGIC})\b)(?:{TEMPLATE})|(?::|//|<\w).*", re.S)
_OPTION = re.compile(r"""\n[ \t>]*+:?(?P<name>[\w-]++):[ \t]++(["']?)(?P<value>\w.*?)\2[ \t]*+$""", re.M)
_LISTED = re.compile(_SCRIPT_STRING.format("item"))
_READS_LIKE_PROSE = re.compile(r"[^\W\da-z_]|\S++ \S")
# Components whose `header` is one of HTTP, or whose `text` is a command.
_TECHNICAL = re.compile(r"<(?:ParamField|\w*(?:Copy|Code|Command|Snippet|Terminal))")
_PACKAGE = re.compile(r"[a-z0-9]++(?>-[a-z0-9]++)++|(?:Make|Docker|Gem|Proc|Jenkins)file")
_CALL = re.compile(r"\{[{<%-]++\s*+(?P<name>[\w/.-]*+)")
_POSITIONAL = re.compile(
    r"""[=:]\s*+(?:"(?>\\.|[^"])*+"|'[^']*+'|`[^`]*+`)|""" + _SCRIPT_STRING.format("text")
)
_ADDRESS = re.compile(r"""[\s"](?:[./#]\S|\w++://|[\w/-]++\.\w{2,4}[\s"])""")
_WORDS = re.compile(r"[^\W\d_][\w'’-]*+[,:;]?(?> [\w'’()&-]++[,.:;!?]*+)*+")
# Shortcodes that look their argument up, and those whose argument is a label however short it is.
_LOOKS_UP = re.compile(
    r"glossary|term|include|import|render|ref\b|icon|param|file|cite|snippet|i18n|\bdate|time|^t(?:abs)?$"
)
_LABELLED = re.compile(r"button|badge|link|alert|note|card|tooltip|collaps")


def prose_attributes(text: str, start: int, end: int, syntax: Syntax) -> Iterator[Span]:
    """Yield each named value that a reader sees: `alt="A cat"`, `{label: 'By hand'}`, or any sentence."""
    for name, span, form in _named_values(text, start, end):
        value, known = text[slice(*span)], name.lower()
        reads_like_prose = bool(_READS_LIKE_PROSE.match(value))
        if form == "item":
            is_label = known in syntax.spec.label_lists and reads_like_prose
        elif known in syntax.attributes or (known in _PROSE and form == "attribute"):
            is_label = True
        else:
            is_label = form != "markup" and known in _PROSE | _MAYBE_PROSE and reads_like_prose
        if (is_label and not _PACKAGE.fullmatch(value)) or is_sentence(value, name):
            yield span


def sentences_in(text: str, start: int, end: int, taken: Sequence[Span] = ()) -> list[Span]:
    """Return the sentences in the attributes and options of a directive or the like, outside `taken`."""
    if not (head := _HEAD.match(text, start, end)):
        return []
    values = [(name, span) for name, span, _ in _named_values(text, *head.span())]
    if text[start] in ":/":
        values += option_values(text, *head.span())
    found = list(taken)
    for name, (first, last) in values:
        if is_sentence(text[first:last], name) and all(last <= a or b <= first for a, b in found):
            found.append((first, last))
    return found[len(taken) :]


def option_values(text: str, start: int, end: int) -> Iterator[tuple[str, Span]]:
    """Yield the name and the value of each `:name: value` or `name: value` below the line at `start`."""
    return ((found["name"], found.span("value")) for found in _OPTION.finditer(text, start, end))


def _named_values(text: str, start: int, end: int) -> Iterator[tuple[str, Span, _Form]]:
    """Yield the strings of a tag, each with its name and without the spaces around it."""
    is_technical = bool(_TECHNICAL.match(text, start, end))
    for found in _VALUE.finditer(text, start, end):
        name, group = found["attribute"] or found["key"], found.lastgroup
        if not group or (is_technical and name.lower() in ("header", "text", "default", "value")):
            continue
        if group == "list":
            for item in _LISTED.finditer(text, *found.span(group)):
                yield name, item.span(str(item.lastgroup)), "item"
            continue
        first = found.end(group) - len(found[group].lstrip())
        form: _Form = "key" if found["key"] else "markup" if group in ("raw", "jsx") else "attribute"
        yield name, (first, first + len(found[group].strip())), form


def prose_arguments(text: str, start: int, end: int) -> Iterator[Span]:
    """Yield the prose among a template tag's unnamed arguments, such as in `{% button "Try it now" %}`.

    That is a phrase which starts like a sentence, or stands beside an address and so is a link's text, or the
    label of a button or the like.
    """
    call = _CALL.match(text, start, end)
    if not call or _LOOKS_UP.search(call["name"]):
        return
    has_address = bool(_ADDRESS.search(text, call.end(), end))
    for found in _POSITIONAL.finditer(text, call.end(), end):
        if not (group := found.lastgroup):
            continue
        value = found[group]
        is_phrase, is_capital = " " in value, not value[:1].islower()
        is_label = is_capital and bool(_LABELLED.search(call["name"]))
        is_prose = group == "text" and (is_label or is_phrase + is_capital + has_address >= 2)
        if (is_prose and _WORDS.fullmatch(value)) or is_sentence(value):
            yield found.span(group)

"""Where HTML tags, components and JSX expressions end, and which of their parts are prose or paths."""

import re
from collections.abc import Iterator

from para_bot.formats.markdown.dialect import TEMPLATE, between

Span = tuple[int, int]

_BLOCKS = (
    "address article aside blockquote body button caption center col colgroup dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe legend li link "
    "main meta nav ol optgroup option p picture section select source summary table tbody td template "
    "tfoot th thead title tr track ul video "
)
BLOCK_ELEMENTS = frozenset(_BLOCKS.split())
VOID_ELEMENTS = frozenset({"br", "img", "input", "wbr"})
# Their content is never prose. The first kind also never shares a sentence.
CODE_BLOCKS = frozenset({"pre", "script", "style", "textarea", "CodeBlock", "Mermaid", "BlockMath"})
CODE_ELEMENTS = CODE_BLOCKS | set(
    "code kbd samp tt var svg math include Code Kbd Latex Math InlineMath".split()
)
UNTRANSLATED = re.compile(r"""\stranslate=["']?no\b|\sclass(?:Name)?=["'][^"']*\bnotranslate\b""")

TAG_START = re.compile(r"<(/?)([A-Za-z][\w:.-]*(?=[\s/>])|(?=>))")
_TAG_PART = re.compile(
    rf"""(?>\s+|[\w:@#.$\[\]-]+|/|=\s*(?:"(?>{TEMPLATE}|[^"])*+"|'(?>{TEMPLATE}|[^'])*+'|[^\s"'<>{{`]*))*+"""
)
_STRING_OR_COMMENT = (
    between(r"/\*", r"\*/") + r"""|`(?>\\.|[^`\\])*+`|"(?>\\.|[^"\\\n])*+"|(?<!\w)'(?>\\.|[^'\\\n])*+'"""
)
_IN_BRACES = re.compile(_STRING_OR_COMMENT + "|[{}]", re.S)
_IN_SCRIPT = re.compile(
    _STRING_OR_COMMENT + r"|\\.|(?<!\S)//[^\n]*+|(?P<open>[{(\[])|(?P<close>[})\]])"
    r"|(?P<blank>\n(?=[ \t]*+\n))|(?P<next>\n(?:import|export) )",
    re.S,
)
_PATH_ATTRIBUTE = re.compile(
    r"""(?<=\s)(?:(href|url|link)|src|srcset|poster)\s*=\s*+(?!\{)["']?((?<=["'])[^"'\n]+|[^\s"'>]+)"""
)
_IMPORT = re.compile(r"""\b(?:from|import|require)[\s(]*+["'](?:!+[\w-]+!)?([./@~][^"'\n]*+)["']""")
_MAX_DEPTH = 50


def starts_line(text: str, at: int) -> bool:
    while at and text[at - 1] in " \t":
        at -= 1
    return not at or text[at - 1] == "\n"


def imports(text: str, start: int, end: int) -> list[Span]:
    """Return the paths that a piece of JavaScript loads, without most packages."""
    return [found.span(1) for found in _IMPORT.finditer(text, start, end)]


def braces_end(text: str, start: int, limit: int) -> int:
    """Return the end of the expression that opens at `start`, or -1."""
    depth = 0
    for part in _IN_BRACES.finditer(text, start, limit):
        depth += {"{": 1, "}": -1}.get(part[0], 0)
        if depth == 0:
            return part.end()
        if depth > _MAX_DEPTH:
            break
    return -1


def script_end(text: str, start: int, limit: int) -> int:
    """Return where the JavaScript at `start` has a blank line outside brackets; -1 if they never close."""
    depth = 0
    for part in _IN_SCRIPT.finditer(text, start, limit):
        if part["open"] or part["close"]:
            depth += 1 if part["open"] else -1
        elif part["blank"] and depth <= 0:
            return part.start()
        elif part["next"] and depth > 0:
            return -1
    return limit if depth <= 0 else -1


def tag_end(text: str, start: int, limit: int) -> int:
    """Return the end of the tag that opens at `start`, or -1."""
    opening = TAG_START.match(text, start, limit)
    at = opening.end() if opening else -1
    while at >= 0:
        part = _TAG_PART.match(text, at, limit)
        assert part
        at = part.end()
        if at < limit and text[at] == ">":
            return at + 1
        at = braces_end(text, at, limit) if text.startswith("{", at, limit) else -1
    return -1


def element_end(text: str, name: str, start: int, limit: int) -> int:
    """Return the end of the closing tag for an element whose content begins at `start`, or -1."""
    depth = 1
    for tag in re.compile(rf"<(/?){re.escape(name)}(?![\w-])[^<>]*>", re.I).finditer(text, start, limit):
        depth += -1 if tag[1] else 1
        if depth == 0 or (tag[1] and name in CODE_BLOCKS):
            return tag.end()
        if depth > _MAX_DEPTH:
            break
    return -1


def path_attributes(text: str, start: int, end: int) -> Iterator[tuple[Span, bool]]:
    """Yield each path in a tag, and whether the page embeds it rather than links to it."""
    for found in _PATH_ATTRIBUTE.finditer(text, start, end):
        if "srcset" in found[0][:6]:
            for url in re.finditer(r"(?:^|,)\s*([^\s,]+)", found[2]):
                yield (found.start(2) + url.start(1), found.start(2) + url.end(1)), True
        else:
            yield found.span(2), not found[1]

"""Syntax that is protected in every dialect, so that a page of an unknown generator stays whole.

A dialect's own patterns are tried first.
"""

from msgspec import structs

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import TITLE, Dialect, Inline, Marker, between, until

_OPEN, _CLOSE = r"\{\{[<%]\s*+", r"[>%]\}\}"
_END = until(_OPEN, _CLOSE)
_CODE_SHORTCODES = (
    r"highlight|mermaid|comment|code|code-block|code-toggle|math|katex|goat|plantuml|chart|codeblock|terminal"
    r"|text(?=\s+\w)|tab(?=\s[^{}]*\b(?:code)?lang=)"
)
# One that closes itself has no body.
_SHORTCODE_WITH_CODE = rf"{_OPEN}(?P<code>{_CODE_SHORTCODES})(?![\w-])(?![^{{}}]*/\s*{_CLOSE})" + until(
    rf"{_OPEN}(?P=code)\s", rf"{_OPEN}/\s*(?P=code)\s*{_CLOSE}", nested=0
)
_STATEMENT_WITH_CODE = (
    r"\{%-?\s*(?P<body>highlight|comment|capture|codeblock|mermaid|plantuml|math)\b"
    + until(r"\{%-?\s*(?P=body)\b", r"\{%-?\s*end(?P=body)\s*-?%\}")
)


def _over_blank_lines(opener: str, closer: str) -> str:
    """Return a pattern for a tag that holds a blank line, which would otherwise cut it in two."""
    return rf"{opener}(?>(?!{opener}|{closer}|\n\n)(?s:.))*+\n\n" + until(opener, closer, nested=0)


_BOXES = (
    Marker(r':{2,}+[ \t]*+[\w-]*+\{(?=[^{}\n]*+\})[^{}\n]*?\btitle="(?P<title>[^"\n]++)"[^{}\n]*+\}'),
    Marker(rf":{{3,}}+\{{[\w:-]++\}}[ \t]*+(?:(?=[A-Z])(?P<title>{TITLE})|.*+)(?>\n:[\w-]++:.*+)*+"),
    Marker(r":{2,}+[\w-]++\n---\n(?>(?!---).++\n){1,50}+---"),  # Nuxt's, with its properties
    base.COLON_FENCE,
    Marker(r"::[\w-]++(?:\[(?P<title>[^\[\]\n]*+)\])?(?:\{[^{}\n]*+\})?|::"),
    Marker(
        r'(?:!!!|\?\?\?\+?|===[!+]*)[ \t]*+(?:[a-z-]++[ \t]*+(?=["\n])|(?="))(?:"(?P<title>.*)")?', "indented"
    ),
    # Any other fence, with the box's kind if that is a word in lower case.
    Marker(r"(?P<mark>[!?+;%^/@])(?>(?P=mark)){2,}+[ \t]*+(?:[a-z][\w-]*+)?[ \t|]*+" rf"(?P<title>{TITLE})?"),
)
_OTHER_LINES = (
    base.ABBREVIATION,
    base.DEFINITION,
    Marker(r"\([\w:.-]++\)=|\[TOC\]|-++8<-++[ \t].*+|<<<[ \t]*+[@./].*+"),
)
_TEMPLATE_LINES = (
    Marker(_SHORTCODE_WITH_CODE),
    Marker(_STATEMENT_WITH_CODE),
    Marker(_over_blank_lines(r"\{\{", r"\}\}") + "|" + _over_blank_lines(r"\{%", r"%\}")),
    Marker(r"\{\*.*\*\}|\{!.*!\}"),
    # Outside MDX, a line of prose may start with these words too.
    Marker(
        r"""(?<![^\n])(?:import (?:[\w$]++,? )?(?:\{[^{}]*+\} |\* as \w++ )?(?:from )?["'].*"""
        r"|export (?:const \w++ =|default [\w ]*+[({]|function \w++\().*)",
        interrupts=False,
    ),
)
_TEMPLATES = (
    Inline(_SHORTCODE_WITH_CODE, "ordered"),
    Inline(rf"{_OPEN}(?:_?param|ref|relref|var|meta|env|kbd)\s{_END}"),
    Inline(rf"""{_OPEN}(?:tab|details|expand)\s+(?:name=)?"(?P<title>[^"\n]+)"{_END}""", "ordered"),
    Inline(rf"{_OPEN}(?P<name>/?\s*+[\w/.-]++){_END}", "tag"),
    Inline(_STATEMENT_WITH_CODE, "ordered"),
    Inline(r"\{%-?\s*raw\s*-?%\}(?:`[^`]+`|\{[^`\n]{0,200}?\})\{%-?\s*endraw\s*-?%\}"),
    Inline(r"(?=\{\{-?\s*+(?:[#/>]|(?:if|else|end|range|with)\b))" + base.MOUSTACHE.pattern, "ordered"),
    Inline(r"\{\{\{[^{}]*+\}\}\}"),
    base.MOUSTACHE,
    Inline(rf"(?=\{{%-?\s*+(?:{base.LOGIC})\b){base.STATEMENT.pattern}", "ordered"),
    Inline(base.STATEMENT.pattern, "call"),
    Inline(between(r"\{#\s", r"#\}"), "ordered"),
    Inline(between("<%", "%>"), "ordered"),
    Inline(r"\{[\w:.+-]+\}(?P<ticks>`++)(?>[^`]++|(?!(?P=ticks)(?!`))`++)++(?P=ticks)"),  # a role
)  # fmt: skip
_INLINE = (
    Inline(r"(?<![^\n])[?!]>(?= )", "ordered"),  # Docsify's boxes
    Inline(r"(?<=\s)\^[a-z0-9][a-z0-9-]++\Z|%%[^%\n]++%%", "ordered"),  # Obsidian's ids and comments
    Inline(r"(?<![\w:]):[a-z][\w-]*+\[(?P<inner>[^\[\]`]++)\](?![(\[])(?:\{[^{}]*+\})?"),  # a directive
    Inline(r"(?<![\w:]):[a-z][\w-]*+\{[^{}]*+\}"),
    Inline(r"\[-?@[^\[\]]++\](?![(\[])"),  # a citation
    Inline(r"\^\[(?!\^)(?P<inner>(?>[^\[\]]|\[[^\[\]]*+\])++)\](?![(\[])"),  # a footnote in its place
)
_MDX_LINES = (Marker(r"(?<![^\n])(?:import|export)[ {*].*", interrupts=False),)


def completed(dialect: Dialect, *, mdx: bool) -> Dialect:
    """Return the dialect with the common syntax. In MDX, all in braces is an expression and no template."""
    jsx = dialect.jsx or mdx
    return structs.replace(
        dialect,
        jsx=jsx,
        markers=(*dialect.markers, *_BOXES, *_OTHER_LINES, *(_MDX_LINES if jsx else _TEMPLATE_LINES)),
        inline=(*dialect.inline, *_INLINE, *(() if jsx else _TEMPLATES)),
    )

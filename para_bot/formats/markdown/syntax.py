"""How a page is read: its dialect, the config's choices, and the syntax that is protected in every dialect.

That keeps a page of an unknown generator whole. A dialect's own patterns are tried first.
"""

import re
from functools import cached_property, lru_cache

from msgspec import Struct, structs

from para_bot.config.schema import FRONT_MATTER_KEYS, Config
from para_bot.formats.markdown.dialect import (
    ABBREVIATION,
    COLON_FENCE,
    DEFINITION,
    GITHUB,
    LOGIC,
    MOUSTACHE,
    STATEMENT,
    TITLE,
    Dialect,
    Inline,
    Marker,
    between,
    until,
)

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
    COLON_FENCE,
    Marker(r"::[\w-]++(?:\[(?P<title>[^\[\]\n]*+)\])?(?:\{[^{}\n]*+\})?|::"),
    Marker(
        r'(?:!!!|\?\?\?\+?|===[!+]*)[ \t]*+(?:[a-z-]++[ \t]*+(?=["\n])|(?="))(?:"(?P<title>.*)")?', "indented"
    ),
    # Any other fence, with the box's kind if that is a word in lower case.
    Marker(r"(?P<mark>[!?+;%^/@])(?>(?P=mark)){2,}+[ \t]*+(?:[a-z][\w-]*+)?[ \t|]*+" rf"(?P<title>{TITLE})?"),
)
_OTHER_LINES = (
    ABBREVIATION,
    DEFINITION,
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
    Inline(r"(?=\{\{-?\s*+(?:[#/>]|(?:if|else|end|range|with)\b))" + MOUSTACHE.pattern, "ordered"),
    Inline(r"\{\{\{[^{}]*+\}\}\}"),
    MOUSTACHE,
    Inline(rf"(?=\{{%-?\s*+(?:{LOGIC})\b){STATEMENT.pattern}", "ordered"),
    Inline(STATEMENT.pattern, "call"),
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


class Syntax(Struct, frozen=True, cache_hash=True, dict=True):
    """Everything that decides how a page is cut into units."""

    dialect: Dialect = GITHUB
    front_matter: tuple[str, ...] = FRONT_MATTER_KEYS
    keep_quoted: bool = False
    attributes: tuple[str, ...] = ()  # further ones that hold prose, in lower case
    protect: tuple[str, ...] = ()  # the user's patterns
    mdx: bool = False  # the page is MDX, whatever its dialect's other pages are
    keys: tuple[str, ...] = ()  # to translate, in a file of strings
    languages: tuple[str, str] = ("en", "en")  # of a file of strings, and of its translation
    folder: str = ""  # the name that paths have for that translation's language
    with_navigation: bool = False  # the site's menus and addresses are translated too

    @classmethod
    def of(cls, config: Config, dialect: Dialect) -> "Syntax":
        also = config.also_translate
        attributes = tuple(name.lower() for name in also.attributes)
        keys = config.front_matter + also.front_matter
        return cls(
            dialect,
            keys,
            config.keep_quoted,
            attributes,
            config.protect,
            languages=(config.source_language,) * 2,
        )

    def translates_key(self, key: str) -> bool:
        """Return whether a dotted key of front matter holds prose."""
        is_menu = self.with_navigation and re.fullmatch(self.spec.menu_keys, key.lower())
        return bool(is_menu) or key.lower() in map(str.lower, self.front_matter)

    @cached_property
    def spec(self) -> Dialect:
        """The dialect with the syntax that all share."""
        return _completed(self.dialect, mdx=self.mdx)


@lru_cache(maxsize=64)
def _completed(dialect: Dialect, *, mdx: bool) -> Dialect:
    """Return the dialect with the common syntax. In MDX, all in braces is an expression and no template."""
    jsx = dialect.jsx or mdx
    return structs.replace(
        dialect,
        jsx=jsx,
        markers=(*dialect.markers, *_BOXES, *_OTHER_LINES, *(_MDX_LINES if jsx else _TEMPLATE_LINES)),
        inline=(*dialect.inline, *_INLINE, *(() if jsx else _TEMPLATES)),
    )

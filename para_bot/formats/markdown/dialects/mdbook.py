"""mdBook, with the admonitions of mdbook-admonish."""

import re

from msgspec import structs

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect, Directive, Inline, Marker


def _directive(_fence: str, info: str) -> Directive | None:
    return Directive("attributes", prose=True) if info == "admonish" else None


def _configure(dialect: Dialect, config: str) -> Dialect:
    plain = re.search(r"(?m)^(?:smart-punctuation|curly-quotes) *= *false", config)
    return structs.replace(dialect, smart_dashes=not plain)


DIALECT = Dialect(
    "mdbook",
    configs=("book.toml",),
    sources=("src",),
    pages="src",
    pages_setting=r"""(?m)^src *= *["']([^"']+)""",
    target="{site}/{{lang}}/src/{{path}}",
    advice="mdBook builds one language at a time: set MDBOOK_BOOK__SRC={lang}/src, as the manual shows.",
    markers=(Marker(r"\{\{#title +(?P<title>[^\s{}](?:[^{}\n]*[^\s{}])?) *\}\}"),),
    inline=(
        Inline(r"\{\{\s*#[^{}]*\}\}", "ordered"),
        Inline(base.between(r"\\\\[(\[]", r"\\\\[)\]]")),
    ),
    includes=r"(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+(?P<path>[^\s:{}]+)",
    directive=_directive,
    navigation=True,
    local_menu="SUMMARY.md",
    heading_id="{text} {{#{id}}}",
    configure=_configure,
)

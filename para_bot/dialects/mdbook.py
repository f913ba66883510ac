"""mdBook."""

from para_bot.dialects import base
from para_bot.dialects.base import Dialect, Inline

DIALECT = Dialect(
    "mdbook",
    configs=("book.toml",),
    sources=("src",),
    target="{site}/{{lang}}/src/{{path}}",
    advice='mdBook builds one book per language: copy book.toml into {lang}/ and set `language = "{lang}"`.',
    markers=(base.DEFINITION,),
    inline=(
        Inline(r"\{\{\s*#(?:include|rustdoc_include|playground)\s+(?P<path>[^\s:}]+)[^}]*\}\}", "ordered"),
        Inline(r"\{\{\s*#[^}]*\}\}", "ordered"),
        Inline(r"\\\\[(\[].{1,500}?\\\\[)\]]"),
    ),
    slug=base.typographic_slug,
    heading_id="{text} {{#{id}}}",
)

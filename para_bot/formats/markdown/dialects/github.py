"""GitHub-flavoured Markdown. It has no id syntax, so a heading gets an HTML anchor."""

from para_bot.formats.markdown.dialects.base import Dialect

DIALECT = Dialect(
    "github",
    sources=("docs", "doc", "README.md"),
    advice="Link to the translation from the source, so that readers find it.",
    address_keys=("permalink",),  # GitHub Pages is Jekyll, even with no config
    redirect_keys=("redirect_from",),
    shows_templates=True,
    absolute_links="repository",
)

"""Quarto: Pandoc's Markdown, with shortcodes and code that runs."""

import re

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect, Marker


def _slug(text: str) -> str:
    return re.sub(r"^[\W\d_]+", "", "-".join(re.sub(r"[^\w\s.-]", "", text.lower()).split()))


DIALECT = Dialect(
    "quarto",
    configs=("_quarto.yml", "_quarto.yaml"),
    sources=(".",),
    redirect_keys=("aliases",),
    not_pages=("_site", "_book", "_freeze", "_extensions", "renv"),
    target=base.SUFFIXED,
    advice="Quarto has no languages of its own: render the site with babelquarto, and list {lang} there.",
    markers=(
        Marker(
            r"(?:(?:[a-z#]|[ivx]{2,4})[.)]|\((?:[a-z]|[ivx]{2,4}|@\w*)\))[ \t]+(?=\S)", "hanging"
        ),  # a list
        base.LATEX_BLOCK,
    ),
    includes=r"\{\{<\s*(?:include|embed)\s+(?P<path>[^\s#>]+)",
    lenient=True,
    slug=_slug,
    smart_dashes=True,
    heading_references=True,
    heading_id="{text} {{#{id}}}",
    valid_id=r"[^\W\d_][\w.-]*",
)

"""VitePress: Markdown with Vue."""

import re
import unicodedata

from para_bot.formats.markdown.dialects.base import Dialect, Marker


def _slug(text: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    dashed = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", plain).strip("-")
    return re.sub(r"^(?=\d)", "_", dashed).lower()


DIALECT = Dialect(
    "vitepress",
    configs=tuple(
        f".vitepress/config{x}.{ext}" for x in ("", "/index") for ext in ("ts", "js", "mts", "mjs")
    ),
    sources=(".",),
    advice="Add {lang} to `locales` in .vitepress/config, with its navigation and sidebar.",
    markers=(Marker(r"<<<[ \t]*+(?P<path>[^\s#{\[]++).*+|\[\[toc\]\]"),),
    includes=r"<!--\s*@include:\s*(?P<path>(?:(?!-->)[^\s#{<])+)",
    slug=_slug,
    slug_setting=r"\banchor\s*:\s*\{[^{}]*\bslugify\b",
    emoji=True,
    entities_in_slug=True,
    heading_id="{text} {{#{id}}}",
    absolute_links="site",
    aliases=(("@/", "."),),
)

"""Hugo: Goldmark with shortcodes."""

import re
import unicodedata

from msgspec import structs

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect


def _ascii_slug(text: str) -> str:
    return base.github_slug(unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode())


def _blackfriday_slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def _configure(dialect: Dialect, config: str) -> Dialect:
    kind = re.search(r"""(?im)^[^#\n]*?\bauto(?:Heading)?IDType["']?\s*[:=]\s*["']?([\w-]+)""", config)
    slugs = {"github-ascii": _ascii_slug, "blackfriday": _blackfriday_slug}
    return structs.replace(dialect, slug=slugs.get(kind[1] if kind else "", dialect.slug))


DIALECT = Dialect(
    "hugo",
    configs=tuple(
        f"{folder}{name}.{ext}"
        for folder in ("", "config/_default/")
        for name in ("hugo", "config")
        for ext in ("toml", "yaml", "yml", "json")
    ),
    config_holds=r"(?i)baseURL|languageCode|contentDir|defaultContentLanguage",
    sources=("content",),
    pages="content",
    pages_setting=r"""(?i)\b(?:contentDir|source)["']?\s*[:=]\s*["']?([^\s"',}]+)""",
    target=base.SUFFIXED,
    advice="Add {lang} under `languages` in Hugo's config, with a `contentDir` if it has its own folder.",
    markers=(base.LATEX_BLOCK,),
    inline=(base.LATEX,),
    menu_keys=r"menus?\.[^.]+\.(?:name|title)",
    address_keys=("url",),
    redirect_keys=("aliases",),
    page_reference=(
        r"""\{\{[<%]\s*(?:rel)?ref\s+(?P<argument>(?:path=)?["`]?(?P<path>[^\s"`=>%]+)["`]?)\s*[>%]\}\}"""
    ),
    configure=_configure,
    smart_dashes=True,
    alt_in_slug=True,
    heading_id="{text} {{#{id}}}",
)

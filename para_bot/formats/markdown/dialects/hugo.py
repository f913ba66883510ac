"""Hugo: Goldmark with shortcodes."""

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect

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
    smart_dashes=True,
    alt_in_slug=True,
    heading_id="{text} {{#{id}}}",
)

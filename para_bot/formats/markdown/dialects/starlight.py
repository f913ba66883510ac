"""Starlight, on Astro. It shows `{#id}` as text, so a heading gets an HTML anchor."""

from para_bot.formats.markdown.dialects import base
from para_bot.formats.markdown.dialects.base import Dialect

DIALECT = Dialect(
    "starlight",
    configs=base.script_files("astro.config"),
    config_holds="@astrojs/starlight",
    sources=("src/content/docs",),
    pages="src/content",
    advice="Add {lang} to Starlight's `locales` in astro.config.mjs, beside `root`.",
    address_keys=("slug",),
    first_anchor_level=2,
    absolute_links="site",
    link_root="src/content/docs",
    aliases=(("~/", "src"), ("@/", "src")),
)

"""Nextra, on Next.js."""

from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.base import Generator, script_files


class Nextra(Generator):
    configs = script_files("next.config")
    config_holds = "nextra"
    sources = ("content", "src/content", "pages", "src/pages", "app", "src/app")
    aliases = (("@/", "."), ("@/", "src"))
    language_setting = r"\bdefaultLocale: *(?=['\"])"
    advice = "Nextra needs a folder for each language, English too, and {lang} under `i18n` in its configs."
    dialect = Dialect(
        "nextra",
        label_lists=("items",),
        heading_id="{text} [#{id}]",
        first_anchor_level=2,
    )

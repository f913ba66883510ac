"""Nextra, on Next.js."""

import posixpath
import re

from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.base import Generator, Source, script_files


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

    def source_link(self, source: Source, text: str) -> str:
        """Each language has a folder, which is the start of its addresses."""
        from para_bot.generators.common.source_links import to_address

        if posixpath.basename(source.folder) != source.language:
            return ""
        name = source.name(posixpath.dirname(source.folder))
        return to_address(source, text, "/" + re.sub(r"/(?:index|page)$", "", name))

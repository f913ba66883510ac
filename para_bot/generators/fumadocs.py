"""Fumadocs. The `items` of its tabs are ids as well as labels, so they stay."""

from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.base import SUFFIXED, Generator, Source, script_files


class Fumadocs(Generator):
    configs = (*script_files("source.config"), "package.json")
    config_holds = r"fumadocs-(?:core|mdx)"
    sources = ("content/docs", "content")
    aliases = (("@/", "."), ("@/", "src"))
    layout = SUFFIXED
    advice = "Add {lang} to `defineI18n`, and move the routes under `[lang]`."
    dialect = Dialect(
        "fumadocs",
        includes=r"<include\b[^<>]*+>(?P<path>[^<>#\s]++)",
        heading_id="{text} [#{id}]",
    )

    def source_link(self, source: Source, text: str) -> str:
        """The site's own code sets its routes."""
        return ""

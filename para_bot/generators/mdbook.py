"""mdBook, with the admonitions of mdbook-admonish."""

import re
from collections.abc import Iterator

from msgspec import structs

from para_bot.formats.markdown.dialect import Dialect, Directive, Inline, Marker, between
from para_bot.generators.answers import Rule
from para_bot.generators.base import Generator, Source
from para_bot.generators.common.settings import read_settings, table
from para_bot.generators.common.unpublished import folders_above, summarised, unlisted

_SUMMARY = "SUMMARY.md"


def _directive(_fence: str, info: str) -> Directive | None:
    return Directive("attributes", prose=True) if info == "admonish" else None


class MdBook(Generator):
    configs = ("book.toml",)
    sources = ("src",)
    language_setting = r"^language *= *"
    local_menu = _SUMMARY
    layout = "{site}/{{lang}}/src/{{path}}"
    advice = "mdBook builds one language at a time: set MDBOOK_BOOK__SRC={lang}/src, as the manual shows."
    dialect = Dialect(
        "mdbook",
        markers=(Marker(r"\{\{#title +(?P<title>[^\s{}](?:[^{}\n]*[^\s{}])?) *\}\}"),),
        inline=(
            Inline(r"\{\{\s*#[^{}]*\}\}", "ordered"),
            Inline(between(r"\\\\[(\[]", r"\\\\[)\]]")),
        ),
        includes=r"(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground)\s+(?P<path>[^\s:{}]+)",
        directive=_directive,
        navigation=True,
        heading_id="{text} {{#{id}}}",
        smart_dashes=True,
    )

    def site_dialect(self) -> Dialect:
        plain = re.search(r"(?m)^(?:smart-punctuation|curly-quotes) *= *false", self.config)
        return structs.replace(self.dialect, smart_dashes=not plain)

    def page_folders(self) -> Iterator[str]:
        yield "src"
        yield self.named_source("") or "src"

    def named_source(self, language: str) -> str:
        return str(table(read_settings(self.tree, self.path).get("book")).get("src") or "")

    def is_built_apart(self, target: str) -> bool:
        return True

    def menu(self, folder: str) -> Iterator[str]:
        return (f"{folder}/{path}" for path in summarised(self.tree, folder, _SUMMARY))

    def unpublished(self, folder: str) -> Rule:
        """A page that the summary does not list."""
        folders = folders_above(f"{folder}/{_SUMMARY}", self.at()) if self.path else ()
        top = next((each for each in folders if self.tree.is_file(f"{each}/{_SUMMARY}")), "")
        return unlisted(self.tree, top, _SUMMARY, also=("404.md",)) if top else Rule()

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import to_html_file

        return to_html_file(source, text)

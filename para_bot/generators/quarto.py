"""Quarto: Pandoc's Markdown, with shortcodes and code that runs."""

import re
from collections.abc import Iterator
from functools import cache

from para_bot.formats.markdown.dialect import LATEX_BLOCK, Dialect, Marker, NoticeStyle
from para_bot.generators.answers import Rule
from para_bot.generators.base import SUFFIXED, Generator, Source
from para_bot.generators.common.settings import read_settings, strings, strings_in, table
from para_bot.generators.common.unpublished import below, folders_above, globs


def _slug(text: str) -> str:
    return re.sub(r"^[\W\d_]+", "", "-".join(re.sub(r"[^\w\s.-]", "", text.lower()).split()))


class Quarto(Generator):
    configs = ("_quarto.yml", "_quarto.yaml")
    sources = (".",)
    not_pages = ("_site", "_book", "_freeze", "_extensions", "renv")
    layout = SUFFIXED
    language_setting = r"^lang: *"
    advice = "Quarto has no languages of its own: render the site with babelquarto, and list {lang} there."
    own_suffixes = (".qmd",)
    addresses_from_language = True
    notice_style = NoticeStyle('::: {{.callout-note appearance="simple"}}\n{}\n:::')
    dialect = Dialect(
        "quarto",
        redirect_keys=("aliases",),
        markers=(
            Marker(
                r"(?:(?:[a-z#]|[ivx]{2,4})[.)]|\((?:[a-z]|[ivx]{2,4}|@\w*)\))[ \t]+(?=\S)", "hanging"
            ),  # a list
            LATEX_BLOCK,
        ),
        includes=r"\{\{<\s*(?:include|embed)\s+(?P<path>[^\s#>]+)",
        lenient=True,
        slug=_slug,
        smart_dashes=True,
        heading_references=True,
        heading_id="{text} {{#{id}}}",
        valid_id=r"[^\W\d_][\w.-]*",
    )

    def menu(self, folder: str) -> Iterator[str]:
        settings = read_settings(self.tree, self.path)
        book, website = table(settings.get("book")), table(settings.get("website"))
        lists = [*map(book.get, ("chapters", "appendices")), *map(website.get, ("navbar", "sidebar"))]
        return map(self.at, strings_in(lists))

    def unpublished(self, folder: str) -> Rule:
        """Drafts, names that start with an underscore, and what `render` or a book's chapters leave out."""
        if not self.path:
            return Rule()
        top, settings = self.at(), read_settings(self.tree, self.path)
        extras = (self.at(name) for name in strings(settings.get("metadata-files")))
        configs = [settings, *(read_settings(self.tree, path) for path in extras if self.tree.is_file(path))]

        def listed(group: str, key: str) -> list[str]:
            return [text for config in configs for text in strings_in(table(config.get(group)).get(key))]

        render = listed("project", "render")
        wanted = listed("book", "chapters") + listed("book", "appendices") + listed("book", "references")
        wanted += [each for each in render if not each.startswith("!")]
        unwanted = [each[1:] for each in render if each.startswith("!")] + listed("website", "drafts")
        is_in, is_out = globs(".", map(_anywhere, wanted or ["**"])), globs(".", map(_anywhere, unwanted))

        @cache
        def holds_drafts(folder: str) -> bool:
            path = self.at(folder, "_metadata.yml")
            return self.tree.is_file(path) and read_settings(self.tree, path).get("draft") is True

        def hides(path: str) -> bool:
            is_draft = any(map(holds_drafts, folders_above(path, ".")))
            return "/_" in f"/{path}" or is_draft or is_out(path) or not is_in(path)

        return Rule(below(top, hides))

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import to_html_file

        return to_html_file(source, text)


def _anywhere(pattern: str) -> str:
    """Return a pattern as Quarto reads it: `*.qmd` counts in every folder, and `/*.qmd` only at the top."""
    return f"**/{pattern}" if "*" in pattern and not pattern.startswith(("/", "./")) else pattern

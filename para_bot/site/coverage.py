"""Finds what a reader of a translated site will still see in the source language."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from para_bot.config import CONFIG_NAME, Files
from para_bot.errors import PageError, passing_over_page
from para_bot.formats import UNREAD_SUFFIXES, file_type, is_page, suffixes
from para_bot.generators.base import Generator
from para_bot.paths import within
from para_bot.results import Gap
from para_bot.site.pages import Site
from para_bot.site.section import Section

_COMPONENTS = (".js", ".jsx", ".tsx", ".astro")
_INCLUDE = re.compile(
    r"(?:8<-+|@include:|\{\{\s*#include|\{include\}|\{%-?\s*include[\w-]*|\{\{[<%]\s*(?:include|readfile)|\{!"
    r"""|^import \w+ from)\s*(?:file=)?["']?(?P<path>[^\s"'{}:#!]+"""
    rf"(?:{'|'.join(map(re.escape, suffixes('page')))}))\b",
    re.M,
)
# API reference by mkdocstrings or autodoc, and VitePress's data loaders.
_GENERATED = re.compile(r"^::: +\w+\.\w|^\.\. auto\w+::|^import .* from .*\.data\b", re.M)
_MOST_BYTES = 200_000  # of a page, in which includes are looked for


def site_gaps(site: Site, lang: str) -> Iterator[Gap]:
    """Yield the gaps of each generator's site in one language."""
    here = [section for section in site.sections if section.generator.path and not section.upstream]
    sections = {section.generator.path: section for section in reversed(here)}
    for section in reversed(sections.values()):
        yield from _around_the_pages(site, section.generator, lang)
        with passing_over_page():  # a config that cannot be read is reported as skipped
            yield from _uncovered(site, section.generator)


def page_gaps(site: Site) -> Iterator[Gap]:
    """Yield the gaps that all languages share. This reads every source page."""
    yield from _untitled(site)
    yield from _unread(site)
    yield from _brought_in(site)


def _around_the_pages(site: Site, generator: Generator, lang: str) -> Iterator[Gap]:
    advice = generator.advice.format(lang=site.config.folder(lang))
    labels = next((each for each in site.label_sections(lang) if each.generator.path == generator.path), None)
    if labels:
        if not labels.navigation.is_on:
            yield Gap("The language is not turned on in the site", f"Run `para-bot init --lang {lang}`.")
        yield from labels.navigation.obstacles + labels.navigation.gaps
    elif generator.has_labels:
        remedy = f"Run `para-bot init --lang {lang}`, unless the site has its own way to translate them."
        yield Gap("The site's menus and labels", remedy, (generator.path,))
    else:
        yield Gap(
            "The labels in the site's config and theme, and turning the language on",
            advice,
            (generator.path,),
        )


def _uncovered(site: Site, generator: Generator) -> Iterator[Gap]:
    """Yield the gaps in the site's own folders that no entry of `files` is about."""
    tree, config = site.tree, site.config
    entries = generator.content_roots(config.source_language)
    yield from _misplaced(site, entries)
    roots = [root.source for root in entries]
    paths = (path for root in roots for path in ([root] if tree.is_file(root) else tree.walk(root)))
    pages = [
        path
        for path in paths
        if (path in roots or is_page(path)) and not any(within(path, files.source) for files in config.files)
    ]
    if pages:
        yield Gap("Content that no entry of `files` covers", "Run `para-bot init` again.", tuple(pages))
    own = tree.walk(generator.at("src/pages"))
    if components := tuple(path for path in own if path.endswith(_COMPONENTS) and "/_" not in path):
        remedy = "Translate them the generator's own way, or write them in MDX."
        yield Gap("Pages that are components, not Markdown", remedy, components)


def _misplaced(site: Site, entries: list[Files]) -> Iterator[Gap]:
    """Yield a gap for each folder of pages whose translations go where the site does not look."""
    for entry, files in product(entries, site.config.files):
        top, _, rest = entry.target.partition("{lang}")
        is_same = files.source == entry.source and files.target.endswith("{lang}" + rest) and "/" in rest
        if is_same and not files.target.startswith(top):
            what = f"Pages of {files.source}, whose translations the site reads from {top}"
            yield Gap(what, f"Set their `target` in {CONFIG_NAME} to {entry.target}.")


def _untitled(site: Site) -> Iterator[Gap]:
    """Yield the gap for the pages and sections that a theme can only name after their path."""
    pages = ((source, section) for source, section in site.sources.items() if section.generator.path)
    untitled = {path for source, each in pages for path in each.generator.untitled(source, each.folder)}
    if untitled:
        remedy = "Give each a `title` in its front matter, or in an `_index.md`."
        yield Gap("Pages and sections that are named after their path", remedy, tuple(sorted(untitled)))


def _unread(site: Site) -> Iterator[Gap]:
    files = {
        path: section
        for section in site.sections
        if section.is_folder
        for path in section.source_tree.walk(section.folder)
        if path.lower().endswith(UNREAD_SUFFIXES + suffixes("notebook")) and not section.is_excluded(path)
    }
    notebooks = [path for path in files if file_type(path).kind == "notebook"]
    if others := tuple(path for path in files if not is_page(path)):
        yield Gap(
            "Pages in a format that is not read", "Convert them to Markdown, or `exclude` them.", others
        )
    if left := tuple(path for path in notebooks if not files[path].files.notebooks):
        yield Gap("Notebooks", "Set `notebooks: true` in their entry of `files`, or `exclude` them.", left)


def _brought_in(site: Site) -> Iterator[Gap]:
    """Yield the gaps for text that the build brings into pages, from other files or from code."""
    included: set[str] = set()
    generating = []
    for source, section in site.sources.items():
        with suppress(PageError):
            text = (section.read(source, _MOST_BYTES) or b"").decode(errors="replace")
            included.update(included_by(source, section, text))
            generating += [source] if _GENERATED.search(text) else []
    if untranslated := tuple(sorted(included - site.sources.keys())):
        remedy = f"Add each to `files` in {CONFIG_NAME}."
        yield Gap("Files that pages include", remedy, untranslated)
    if generating:
        remedy = "Move the text that matters into the pages."
        yield Gap("Text that the build takes from code or data", remedy, tuple(generating))


def included_by(source: str, section: Section, text: str) -> Iterator[str]:
    """Yield the Markdown files that a page includes."""
    roots = map(section.generator.at, (*section.generator.include_roots(), "_includes"))
    folders = (posixpath.dirname(source) or ".", *roots, section.folder)
    for found in _INCLUDE.finditer(text):
        name = re.sub(r"^(?:@site|[@~])?/", "", found["path"])
        paths = (posixpath.normpath(f"{folder}/{name}") for folder in folders)
        yield from [x for x in paths if not x.startswith("..") and section.source_tree.is_file(x)][:1]

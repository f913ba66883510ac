"""What kind of site a repository holds, where its pages are, and where translations are or should be."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from para_bot.config import Config, Files
from para_bot.config.validation import PAGE_SUFFIXES
from para_bot.dialects import DIALECTS
from para_bot.errors import UsageError
from para_bot.workspace.generators import Generator, generator_in
from para_bot.workspace.section import Section
from para_bot.workspace.tree import Tree

_SOURCE_SETTING = re.compile(r"""^\s*(?:docs_dir|contentDir|srcDir|src)\s*[:=]\s*["']?([\w./-]+)""", re.M)
_SUFFIXED = "{source}/{{dir}}/{{stem}}.{{lang}}{{ext}}"
_NESTED = "{source}/{{lang}}/{{path}}"


@dataclass(frozen=True, slots=True)
class Recognised:
    dialect: str
    files: Files
    pages: int
    translations: dict[str, int]  # pages that exist, by what stands for `{lang}`


def recognise(tree: Tree, source_language: str, source: str = "") -> Recognised:
    """`source` is a folder or a file, if the user names it."""
    everything = [path for path in tree.walk(".") if path.lower().endswith(PAGE_SUFFIXES)]
    generator = _generator(tree, everything, source_language, source)
    source = source or _source(tree, generator, everything, source_language)
    if not any(path == source or path.startswith(f"{source}/") or source == "." for path in everything):
        where = f"in {source}" if source else "in the usual places"
        raise UsageError(f"There is no Markdown page {where}. Name the folder of your pages with --source.")
    options = [
        _try(tree, Files(source, posixpath.normpath(target)), generator.dialect, everything, source_language)
        for target in _targets(generator, source, source_language)
    ]
    return max(options, key=lambda option: sum(option.translations.values()))


def _generator(tree: Tree, pages: list[str], language: str, source: str) -> Generator:
    tops = {"/".join(page.split("/")[:-1][:depth]) or "." for page in pages for depth in (0, 1, 2)} | {
        "website"
    }
    folders = [f for f in tops if not source or f in (".", "website") or f"{source}/".startswith(f"{f}/")]
    for folder in sorted(folders, key=lambda f: (f != ".", f.count("/"), language not in f.split("/"), f)):
        if found := generator_in(tree, folder, list(DIALECTS.values())):
            return found
    return Generator("github")


def _source(tree: Tree, generator: Generator, pages: list[str], language: str) -> str:
    names = (*_SOURCE_SETTING.findall(generator.config)[:1], *DIALECTS[generator.dialect].sources)
    readme = next((page for page in pages if page.lower() == "readme.md"), "")
    for name in names:
        path = posixpath.normpath(f"{generator.folder}/{name}")
        for folder in (posixpath.normpath(f"{path}/{language}"), path):
            if folder == "." or any(page.startswith(f"{folder}/") for page in pages):
                return folder
    return readme if tree.is_file(readme) else ""


def _targets(generator: Generator, source: str, language: str) -> Iterator[str]:
    """Layouts to try, the usual one first."""
    if source.lower().endswith(PAGE_SUFFIXES):
        stem, ext = posixpath.splitext(source)
        yield from (f"{stem.removesuffix(f'.{language}')}{mark}{{lang}}{ext}" for mark in ".-_")
    elif language in source.split("/"):
        yield "/".join("{lang}" if part == language else part for part in source.split("/")) + "/{path}"
    else:
        for layout in (DIALECTS[generator.dialect].target, _NESTED, _SUFFIXED):
            yield layout.format(source=source, site=generator.folder)


def _try(tree: Tree, files: Files, dialect: str, everything: list[str], language: str) -> Recognised:
    section = Section(tree, Config({}, (files,), language), files)
    names = section.other_languages(everything, section.candidates)
    pages = [page for page in section.candidates if section.language_of(page) not in names]
    present = set(everything)
    counts = {name: sum(section.target(page, name) in present for page in pages) for name in sorted(names)}
    return Recognised(dialect, files, len(pages), counts)

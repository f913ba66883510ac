"""What kind of site a repository holds, where its pages are, and where translations are or should be."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import cast

from para_bot.config import Config, Files
from para_bot.errors import PageError, UsageError
from para_bot.formats import file_type, is_page
from para_bot.generators import DialectName
from para_bot.generators.base import NESTED, SUFFIXED, Generator
from para_bot.generators.detect import folders_outside, generator_of, generators_in
from para_bot.generators.table import GENERATORS
from para_bot.git.local import LIST_IGNORED
from para_bot.git.runner import Git
from para_bot.languages import meant_code, normal_code, variant
from para_bot.paths import within
from para_bot.session import Session
from para_bot.setup.folder_languages import believed, language_of_pages, may_name, own_folders
from para_bot.setup.written_in import sample, with_script
from para_bot.site.section import Section
from para_bot.site.tree import Tree

_REPOSITORY_FILE = re.compile(r"(?i)readme|change|licen[sc]e|contributing|security|code.of")


@dataclass(frozen=True, slots=True)
class Recognised:
    """What `init` found out about a repository's site."""

    generator: Generator
    language: str  # of the source pages
    files: Files
    pages: int
    translations: dict[str, int]  # pages that exist, by what stands for `{lang}`
    languages: dict[str, str] = field(default_factory=dict)  # the code of those and of the declared ones
    mistaken_for: str = ""  # the language that the site's config wrongly gives to the source pages


def recognise(tree: Tree, source_language: str, source: str) -> Recognised:
    """The repository's site, in the layout that accounts for the most existing translations.

    `source_language`, and the folder or file `source`, are empty unless the user names them.
    """
    found = [path for path in tree.walk(".") if _is_page(path) or path == source]
    ignored = _ignored(tree, found, source)
    everything = [path for path in found if not path.startswith(ignored)]
    generator = _generator(tree, everything, source_language or "en", source)
    language, named, default, declared = source_language or "en", "", "", {}
    with suppress(PageError):  # a config that cannot be read says nothing
        if generator.path:
            default, declared = generator.default_language(), believed(generator.locales())
        named = generator.named_source(source_language or default or "en")
        language = source_language or meant_code(default) or meant_code(declared.get(default, "")) or "en"
        roots = (root.source for root in generator.content_roots(language))
        source = source or next((root for root in roots if _holds(root, everything)), "")
    source = source or _source(tree, generator, named, everything, language)
    if not _holds(source, everything):
        where = f"in {source}" if source else "in the usual places"
        likely = ", ".join(f"{name} ({pages} pages)" for name, pages in _likely_folders(everything))
        hint = f" Likely folders: {likely}." * bool(likely)
        raise UsageError(
            f"There is no Markdown page {where}. Name the folder of your pages with --source.{hint}"
        )
    if not source_language:
        language = language_of_pages(tree, source, everything, language, declared)
    spelt = next((part for part in source.split("/") if may_name(part, language)), language)
    overlay = _overlay_target(generator, source, spelt)
    dialect = cast(DialectName, generator.name)
    options = []
    for target in filter(None, (overlay, *_usual_targets(generator, source, spelt))):
        files = Files(source, posixpath.normpath(target), dialect, overlay=target == overlay)
        options.append(_with_layout(tree, files, generator, everything, language))
    site = max(options, key=lambda option: sum(option.translations.values()))
    is_declared = variant(language).language in (
        variant(code).language for code in (default, *declared.values())
    )
    return replace(
        site,
        languages=_languages(tree, site, everything, declared),
        mistaken_for="" if is_declared or not declared else default,
    )


def _languages(
    tree: Tree, site: Recognised, everything: list[str], declared: dict[str, str]
) -> dict[str, str]:
    """The code of each language that the site has, by its folder. A bare `zh` goes by its text's script."""
    section = Section(tree, Config({}, (site.files,), site.language), site.files, site.generator)
    codes = {normal_code(name): code for name, code in declared.items()}
    found = {}
    for name in site.translations:
        pages = [page for page in everything if section.language_of(page) == name]
        found[name] = with_script(codes.get(normal_code(name), name), sample(pages, tree.read))
    return found | {name: code for name, code in declared.items() if name not in found}


def recognise_upstream(session: Session) -> Recognised:
    """The pages that the config's last entry of `files` names in another repository."""
    site, config = session.site, session.config
    section, pages = site.sections[-1], site.sections[-1].candidates
    if not pages:
        likely = _likely_folders(list(filter(_is_page, section.source_tree.walk("."))))
        hint = f" Likely folders: {', '.join(name for name, _ in likely)}." * bool(likely)
        raise UsageError(
            f"{section.files.repository} has no Markdown page in {section.files.source}."
            f" Name the folder of its pages with --source.{hint}"
        )
    counts = {
        name: sum(site.tree.exists(section.target(page, name)) for page in pages)
        for name in map(config.folder, config.languages)
    }
    translations = {name: number for name, number in counts.items() if number}
    return Recognised(section.generator, config.source_language, section.files, len(pages), translations)


def _holds(source: str, pages: list[str]) -> bool:
    return any(within(page, source) for page in pages)


def _likely_folders(pages: list[str]) -> list[tuple[str, int]]:
    """The top folders with the most pages, and how many each has. READMEs of packages do not count."""
    own = (page for page in pages if "/" in page and not _REPOSITORY_FILE.match(posixpath.basename(page)))
    by_top: dict[str, list[str]] = {}
    for page in own:
        by_top.setdefault(page.partition("/")[0], []).append(posixpath.dirname(page))
    counts = Counter({posixpath.commonpath(folders): len(folders) for folders in by_top.values()})
    return [(folder, pages) for folder, pages in counts.most_common(5) if pages > 1]


def _is_page(path: str) -> bool:
    return file_type(path).kind == "page"


def _ignored(tree: Tree, pages: list[str], source: str) -> tuple[str, ...]:
    """The pages, and folders with pages, that git ignores; but none that holds the named `source`."""
    ignored = []
    for path in Git(tree.root).names(*LIST_IGNORED):
        holds_pages = path.endswith("/") and any(page.startswith(path) for page in pages)
        holds_source = f"{source}/".startswith(path)
        if (path in pages or holds_pages) and not holds_source:
            ignored.append(path)
    return tuple(ignored)


def _generator(tree: Tree, pages: list[str], language: str, source: str) -> Generator:
    """The site of the named `source`, or else the topmost that has pages."""
    if source and (found := generator_of(tree, source, None)).folder:
        return found
    sites = [] if source else list(generators_in(tree, GENERATORS.values()))
    sites.sort(
        key=lambda site: (site.folder != ".", site.folder.count("/"), language not in site.folder.split("/"))
    )
    for site in sites:
        if site.folder == "." and len(sites) > 1 and not _has_own_pages(site, pages, language):
            continue  # a theme, whose docs are a site of their own
        folders = (site.folder, *folders_outside(site))
        has_pages = any(page.startswith(f"{folder}/") for folder in folders for page in pages)
        if has_pages or site.folder == "." or site.pages_may_lie_outside:
            return site
    return GENERATORS["github"](tree)


def _has_own_pages(site: Generator, pages: list[str], language: str) -> bool:
    with suppress(PageError):
        folders = (site.named_source(language), *site.sources)
        roots = [root.source for root in site.content_roots(language)] + folders_outside(site)
        return any(_holds(root, pages) for root in (*roots, *map(site.at, filter(None, folders))))
    return True


def _source(tree: Tree, generator: Generator, named: str, pages: list[str], language: str) -> str:
    """The folder of the source pages, or else the README of a repository with no docs, or else "".

    `named` is the folder that the site's config gives, if any.
    """
    names = filter(None, (named, *generator.sources))
    readme = next((page for page in pages if page.lower() == "readme.md"), "")
    paths = [generator.at(name) for name in names]
    for path in paths + sorted(folders_outside(generator), key=lambda path: path.count("/")):
        own = own_folders(tree, path, language)
        for folder in (*(posixpath.normpath(f"{path}/{name}") for name in own), path):
            if folder == "." or any(page.startswith(f"{folder}/") for page in pages):
                return folder
    return readme if tree.is_file(readme) and not _likely_folders(pages) else ""


def _with_layout(
    tree: Tree, files: Files, generator: Generator, everything: list[str], language: str
) -> Recognised:
    section = Section(tree, Config({}, (files,), language), files, generator)
    suspects = list(section.suspects(everything))
    translations = section.translations(suspects)
    names = {each.code for each in suspects if each.twin and each.page in translations}
    names |= {
        name for page in everything if (name := section.language_of(page)) in section.declared_languages
    }
    pages = [page for page in section.candidates if section.language_of(page) not in names]
    pages = [page for page in pages if not section.is_ignored(page)]
    present = set(everything)
    counts = {name: sum(section.target(page, name) in present for page in pages) for name in sorted(names)}
    return Recognised(generator, language, files, len(pages), counts)


def _overlay_target(generator: Generator, source: str, language: str) -> str:
    """A place for translations that the source language's build does not see, if the generator needs one."""
    inside = posixpath.relpath(f"/{source}", f"/{generator.folder}")
    if language in source.split("/") or inside.startswith("..") or is_page(source):
        return ""
    return generator.overlay_target(inside)


def _usual_targets(generator: Generator, source: str, language: str) -> Iterator[str]:
    """Layouts to try, the usual one first."""
    if is_page(source):
        stem, ext = posixpath.splitext(source)
        yield from (f"{stem.removesuffix(f'.{language}')}{mark}{{lang}}{ext}" for mark in ".-_")
    elif language in source.split("/"):
        yield "/".join("{lang}" if part == language else part for part in source.split("/")) + "/{path}"
    elif source.endswith((f".{language}", f"-{language}", f"_{language}")):
        yield f"{source.removesuffix(language)}{{lang}}/{{path}}"
    else:
        for layout in (generator.layout, NESTED, SUFFIXED):
            yield layout.format(source=source, site=generator.folder)

"""The pages that the config names, and the choice among them that a run is narrowed to."""

import posixpath
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from para_bot.config import CONFIG_NAME, Config, Files
from para_bot.document.encoding import TRANSLATION_GROWTH, Encoding
from para_bot.errors import UsageError
from para_bot.formats import file_type, format_for, is_strings
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.base import Generator
from para_bot.generators.detect import config_paths, generator_of
from para_bot.paths import within
from para_bot.site.labels import LabelSection
from para_bot.site.section import Section
from para_bot.site.tree import Tree
from para_bot.site.unlisted import suspects_among
from para_bot.site.upstreams import Upstreams
from para_bot.state.paths import state_path

if TYPE_CHECKING:
    from para_bot.document.format import Format


class PageRef(NamedTuple):
    """The paths of one page in one language."""

    source: str
    target: str
    state: str
    section: Section
    lang: str
    folder: str  # the language's name in `target`

    @property
    def syntax(self) -> Syntax:
        syntax = self.section.syntax_of(self.source)
        if not is_strings(self.source):
            return syntax
        return structs.replace(syntax, languages=(syntax.languages[0], self.lang), folder=self.folder)

    @property
    def format(self) -> "Format":
        return format_for(self.source, self.syntax)

    @property
    def source_limit(self) -> int:
        """The most bytes that the source may have."""
        return file_type(self.source).max_bytes

    @property
    def target_limit(self) -> int:
        return TRANSLATION_GROWTH * self.source_limit

    def read_source(self) -> bytes | None:
        """Return the source, cut off just past its limit; None if there is no such file."""
        return self.section.read(self.source, self.source_limit + 1)

    def decode_source(self, data: bytes | None) -> tuple[str, Encoding]:
        return self.format.decode(data or b"", self.source_limit)

    def decode_target(self, data: bytes | None) -> tuple[str, Encoding]:
        return self.format.decode(data or b"", self.target_limit)


class Site:
    """A repository's source pages. They are listed once, when first asked for."""

    def __init__(
        self, root: Path, config: Config, tree: Tree | None = None, upstreams: Upstreams | None = None
    ) -> None:
        self.tree, self.config, self._upstreams = tree or Tree(root), config, upstreams
        self._label_sections: dict[str, list[LabelSection]] = {}

    @cached_property
    def sections(self) -> list[Section]:
        return list(map(self._section, self.config.files))

    def _section(self, files: Files) -> Section:
        upstream = None
        if files.repository:
            assert self._upstreams, "only a session's site can read another repository"
            upstream = self._upstreams.of(files, self.config)
            upstream.tree.load(config_paths(files.source))
        dialect = "github" if is_strings(files.source) else files.dialect
        generator = generator_of(upstream.tree if upstream else self.tree, files.source, dialect)
        return Section(self.tree, self.config, files, generator, upstream)

    def label_sections(self, lang: str) -> list[LabelSection]:
        """Return a section for the labels of each site that `navigation` names."""
        if lang not in self._label_sections:
            folders = self.config.navigation
            self._label_sections[lang] = [
                LabelSection(self.tree, self.config, each, lang, partial(self._translation_of, lang))
                for each in folders
            ]
        return self._label_sections[lang]

    def _translation_of(self, lang: str, source: str) -> str:
        """Return the path of the translation that a page has or is due to get; empty if there is none."""
        target = self.ref(lang, source, self.sources[source]).target if source in self.sources else ""
        return (
            target
            if target and (self.config.languages[lang].pages == "all" or self.tree.exists(target))
            else ""
        )

    @cached_property
    def sources(self) -> dict[str, Section]:
        """Each page to translate, with its section."""
        return {page: section for page, section in self._originals.items() if page not in self.private}

    @cached_property
    def private(self) -> dict[str, Section]:
        """The pages that git ignores, and those that the site neither publishes nor includes in another."""
        named = {section.files.source for section in self.sections}
        pages = {page: section for page, section in self._originals.items() if page not in named}
        private = {page for page, section in pages.items() if section.is_ignored(page)}
        hidden = {page for page, section in pages.items() if section.rule.hides(page)} - private
        private |= hidden
        for tree in {pages[page].source_tree for page in hidden}:
            from para_bot.site.includes import included

            own = [page for page, section in self._originals.items() if section.source_tree is tree]
            private -= included(tree, [page for page in own if page not in private], hidden.intersection(own))
        return {page: pages[page] for page in sorted(private)}

    @cached_property
    def included(self) -> set[str]:
        """The pages whose text another page shows. Finding them reads every source."""
        from para_bot.site.includes import INCLUDES, included

        found: set[str] = set()
        for tree in {section.source_tree for section in self.sections}:
            own = [page for page, section in self.sources.items() if section.source_tree is tree]
            found |= included(tree, own, own, INCLUDES)
        return found

    @cached_property
    def _originals(self) -> dict[str, Section]:
        """Each page that is no translation, with its section: the first one where several cover it."""
        found: dict[str, Section] = {}
        for section in self.sections:
            for page in self._without_translations(section):
                if found.setdefault(page, section).upstream is not section.upstream:
                    raise UsageError(
                        f"{CONFIG_NAME}: two entries of `files` have a source named {page}, in different"
                        " repositories or refs, and they would share one state. `exclude` it in one."
                    )
        listed = {self.config.folder(lang) for lang in self.config.languages}
        for section in self.sections:
            names = {page: section.language_of(page) for page in found}
            has_more = set(names.values()) - listed - {""}  # else the site's config need not be read
            others = listed | section.declared_languages if has_more else listed
            found = {page: owner for page, owner in found.items() if names[page] not in others}
        named = {section.files.source for section in self.sections}
        for section in self.sections:
            own = dict.fromkeys(page for page, owner in found.items() if owner is section)
            # `source: docs/en` says that `en` is the source's code, whatever `source_language` is.
            source_codes = {section.language_of(f"{each.folder}/any.md") for each in self.sections}
            suspects = (
                (each for each in section.suspects(found) if each.code not in source_codes),
                suspects_among(own, section.folder, self.config.source_language),
            )
            for each in suspects:
                unlisted = section.translations(x for x in each if x.page in found) - named
                found = {page: owner for page, owner in found.items() if page not in unlisted}
        return found

    def _without_translations(self, section: Section) -> list[str]:
        """Return a section's candidates, less what is translated into its folder from another repository."""
        if section.upstream or not section.is_folder:
            return section.candidates
        others = [each for each in self.sections if each.is_whole_site]
        return [page for page in section.candidates if not any(each.may_be_target(page) for each in others)]

    def is_source(self, path: str) -> bool:
        """Return whether a file of this repository is a source page."""
        return path in self._originals and not self._originals[path].upstream

    def has_source_file(self, source: str) -> bool:
        """Return whether a source is still there, although the config may now leave it out."""
        near = [section for section in self.sections if within(source, section.files.source)]
        return any(section.source_tree.exists(source) for section in near or self.sections)

    def changed_since(self, since: str) -> set[str]:
        """Return the source pages that changed since a revision or a date, each in its own repository."""
        from para_bot.site.history import LocalHistory

        local = LocalHistory(self.tree.with_history())
        changed = {
            upstream: (upstream or local).changed_since(since)
            for upstream in dict.fromkeys(section.upstream for section in self.sections)
        }
        gone = {path for paths in changed.values() for path in paths if path not in self.sources}
        return gone | {page for page, section in self.sources.items() if page in changed[section.upstream]}

    @property
    def empty_sections(self) -> list[Section]:
        return [
            section
            for section in self.sections
            if not any(page in self.sources for page in section.candidates)
        ]

    def ref(self, lang: str, source: str, section: Section) -> PageRef:
        name = self.config.folder(lang)
        if owner := self._owners_of_strings.get(section):
            name = owner.strings_name(name)
        return PageRef(source, section.target(source, name), state_path(lang, source), section, lang, name)

    @cached_property
    def _owners_of_strings(self) -> dict[Section, Generator]:
        """The sections of interface strings whose site has its own way to name their files."""
        sites = [
            each.generator for each in self.sections if each.generator.strings_folder and each.generator.path
        ]
        by_folder = {site.at(site.strings_folder): site for site in sites}
        return {each: by_folder[each.folder] for each in self.sections if each.folder in by_folder}

    def pages(self, lang: str, paths: Iterable[str] = ()) -> list[PageRef]:
        """Return a language's pages. Raises `UsageError` if two would share one translation."""
        pages = [self.ref(lang, source, section) for source, section in self.sources.items()]
        # Labels come last, so that one which is also a page's title is translated with that page.
        pages += [
            self.ref(lang, name, each) for each in self.label_sections(lang) for name in each.candidates
        ]
        owners: dict[str, str] = {}
        for page in pages:
            if page.section.upstream and self.is_source(page.target):
                raise UsageError(
                    f"{CONFIG_NAME}: {page.target} is a source, and the translation of {page.source} in"
                    f" {page.section.upstream.name} would replace it. Change `target`, or `exclude` one."
                )
            if owners.setdefault(page.target, page.source) != page.source:
                raise UsageError(
                    f"{CONFIG_NAME}: {owners[page.target]} and {page.source} would both be translated to"
                    f" {page.target}. Put {{path}} or {{dir}} in `target`."
                )
        return select(pages, paths)


def select(pages: list[PageRef], paths: Iterable[str]) -> list[PageRef]:
    """Return the pages at or below `paths`, counted from the repository or else from the source folder."""
    chosen: set[str] = set()
    for given in (paths := list(paths)):
        path = posixpath.normpath(given.replace("\\", "/"))

        found = [page for page in pages if within(page.source, path) or within(page.target, path)]
        if not found:
            found = [
                page
                for page in pages
                if within(page.source, posixpath.normpath(f"{page.section.folder}/{path}"))
            ]
        if not found:
            from difflib import get_close_matches

            near = get_close_matches(path, [page.source for page in pages], n=1, cutoff=0.5)
            raise UsageError(f"`{given}` matches no page." + (f" Did you mean `{near[0]}`?" if near else ""))
        chosen.update(page.source for page in found)
    return [page for page in pages if page.source in chosen] if paths else pages

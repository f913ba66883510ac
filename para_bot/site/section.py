"""One item of the config's `files`: its source pages, and where their translations go."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import structs

from para_bot.config import Config, Files
from para_bot.errors import PageError, UsageError, passing_over_page
from para_bot.formats import file_type, is_translatable, suffixes
from para_bot.formats.markdown.syntax import Syntax
from para_bot.generators.answers import Rule
from para_bot.generators.base import Generator
from para_bot.generators.table import DIALECT_OF_SUFFIX
from para_bot.languages import base_language
from para_bot.paths import within
from para_bot.site.tree import SourceTree, Tree
from para_bot.site.unlisted import LANGUAGE, Suspect, Translations
from para_bot.state.paths import language_folder

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from para_bot.site.upstream import Upstream

_HEAD_BYTES = 4000  # of a page, to tell its language
_FIELDS = {"{lang}": r"(?P<lang>[\w-]+)", "{path}": r"(?P<path>.+)", "{dir}/": r"(?P<dir>(?:.+/)?)",
           "{dir}": r"(?P<dir>.*)", "{stem}": r"(?P<stem>[^/]+)", "{ext}": r"\.\w+"}  # fmt: skip


class Section:
    """A source's path counts in `source_tree`. With an `upstream`, it says nothing of this repository."""

    is_gathered = False  # whether its sources are put together from a site's config, and so are no files

    def __init__(
        self,
        tree: Tree,
        config: Config,
        files: Files,
        generator: Generator,
        upstream: "Upstream | None" = None,
    ) -> None:
        self._tree, self._config, self.files, self.upstream = tree, config, files, upstream
        self.source_tree: SourceTree = upstream.tree if upstream else tree
        self._is_loaded = False
        self.is_folder = not is_translatable(files.source)
        self.folder = files.source if self.is_folder else posixpath.dirname(files.source) or "."
        self._prefix = "" if self.folder == "." else f"{self.folder}/"
        self._pattern = files.target.replace(".{ext}", "{ext}")
        self.generator = generator
        self.syntax = structs.replace(
            Syntax.of(config, generator.site_dialect()),
            keys=files.keys,
            with_navigation=generator.folder in config.navigation and not upstream,
        )
        self._suffixes = suffixes("page", "notebook") if files.notebooks else suffixes("page")
        folders = (f"{generator.at(name)}/" for name in generator.not_pages)
        self._not_pages = tuple(folder for folder in folders if not self._prefix.startswith(folder))

    def syntax_of(self, source: str) -> Syntax:
        """Return a page's syntax. A suffix that names a dialect outranks the site's."""
        if dialect := DIALECT_OF_SUFFIX.get(posixpath.splitext(source)[1].lower()):
            return structs.replace(self.syntax, dialect=dialect)
        return structs.replace(self.syntax, mdx=True) if file_type(source).mdx else self.syntax

    def read(self, source: str, limit: int) -> bytes | None:
        """Return at most `limit` bytes of a source, or None if there is no such file."""
        self._load()
        return self.source_tree.read(source, limit)

    def _load(self) -> None:
        if self.upstream and not self._is_loaded:
            self.upstream.tree.load(self.candidates)
            self._is_loaded = True

    @property
    def is_whole_site(self) -> bool:
        """Whether the translations are this repository's own pages, and not one language among others."""
        return "{lang}" not in self._pattern

    @property
    def shares_site(self) -> bool:
        """Whether one site is known to hold both the sources and their translations.

        With `docs/en` and `docs/fr`, that takes a site's config in or above `docs`.
        """
        site = self.generator.folder or self.folder
        return not (self.is_whole_site or self.files.overlay) and within(
            posixpath.normpath(self._pattern), site
        )

    def covers(self, source: str) -> bool:
        """Return whether a page, present or not, belongs here."""
        if not self.is_folder:
            return source == self.files.source
        inside = source.startswith(self._prefix) and source.lower().endswith(self._suffixes)
        return inside and not self.is_excluded(source)

    def is_excluded(self, source: str) -> bool:
        names = (source.removeprefix(self._prefix), source) if self.files.exclude else ()
        return source.startswith(self._not_pages) or any(self._spec.match_file(name) for name in names)

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        from pathspec import GitIgnoreSpec

        return GitIgnoreSpec.from_lines(
            line.replace("\\", "/").removeprefix("./") for line in self.files.exclude
        )

    @cached_property
    def candidates(self) -> list[str]:
        """The pages here. Some may turn out to be translations."""
        if not self.is_folder:
            return [self.files.source] if self.source_tree.exists(self.files.source) else []
        return [path for path in self.source_tree.walk(self.folder) if self.covers(path)]

    def is_ignored(self, path: str) -> bool:
        """Return whether git ignores a file in the source folder."""
        files, folders = self._ignored
        return path in files or path.startswith(folders)

    @cached_property
    def _ignored(self) -> tuple[set[str], tuple[str, ...]]:
        paths = self._tree.ignored(self.folder) if self.is_folder and not self.upstream else ()
        return set(paths), tuple(path for path in paths if path.endswith("/") or not path)

    @cached_property
    def rule(self) -> Rule:
        """What the site leaves out. A page or folder that `source` names is wanted all the same."""
        if not self.is_folder or self.generator.name == "github":
            return Rule()
        self._load()
        if not self.upstream:
            self._tree.fetch(self.candidates)
        try:
            rule = self.generator.unpublished(self.folder)
        except (PageError, re.error) as error:
            raise UsageError(
                f"Mend the site's settings, which say what pages are private: {error}."
            ) from None
        return Rule() if all(map(rule.hides, (f"{self._prefix}any.md", *self.candidates))) else rule

    def is_private_file(self, path: str) -> bool:
        """Return whether an image or a download would become public by a copy."""
        return self.is_ignored(path) or (self.rule.covers_images and self.rule.hides(path))

    def target(self, source: str, folder: str) -> str:
        """Return the path of a page's translation, with `folder` for `{lang}`."""
        path = source.removeprefix(self._prefix)
        if self._pattern.endswith("/{path}") and self._pattern.replace("{lang}", "").count("{") == 1:
            return self._pattern[:-6].replace("{lang}", folder) + path
        directory, _, name = path.rpartition("/")
        stem, ext = posixpath.splitext(name)
        if "{lang}" in posixpath.basename(self._pattern):
            stem = stem.removesuffix(f".{self._config.source_language}")
        return posixpath.normpath(
            self._pattern.format(lang=folder, path=path, dir=directory or ".", stem=stem, ext=ext)
        )

    def mirror(self, path: str, folder: str) -> str | None:
        """Return a source file's place among the translations, if their folder has the same shape."""
        top = re.sub(r"(?:^|/)(?:\{path\}|\{dir\}/\{stem\}\{ext\})$", "", self._pattern) or "."
        if top == self._pattern or not self.is_folder or not f"{path}/".startswith(self._prefix):
            return None
        return posixpath.normpath(f"{top.replace('{lang}', folder)}/{f'{path}/'.removeprefix(self._prefix)}")

    @cached_property
    def _target_pattern(self) -> re.Pattern[str]:
        parts, used = [], set()
        for part in re.split(r"(\{dir\}/|\{\w+\})", self._pattern):
            regex = _FIELDS.get(part, re.escape(part))
            parts.append(re.sub(r"\?P<\w+>", "?:", regex) if part in used else regex)
            used.add(part)
        return re.compile("".join(parts))

    def language_of(self, path: str) -> str:
        """Return what stands for `{lang}`, if `path` has the shape of a translation."""
        found = self._target_pattern.fullmatch(path)
        return found.groupdict().get("lang", "") if found else ""

    @cached_property
    def declared_languages(self) -> set[str]:
        """What the site's config calls its other languages, such as `gr` for Greek."""
        source = base_language(self._config.source_language)
        own = {self.language_of(f"{each.source}/any.md") for each in self._config.files}
        with suppress(PageError):  # the labels tell of a config that cannot be read
            locales = self.generator.locales() if self.generator.path and not self.upstream else {}
            if names := {
                name for name, code in locales.items() if source not in map(base_language, (name, code))
            }:
                return names - own - {self.generator.default_language()}
        return set()

    def may_be_target(self, path: str) -> bool:
        """Return whether `path` has the shape of a translation."""
        return bool(self._target_pattern.fullmatch(path))

    def suspects(self, pages: Iterable[str]) -> Iterator[Suspect]:
        """Yield those of `pages` that lie where `target` would put a translation into some language."""
        codes = {page: code for page in pages if LANGUAGE.fullmatch(code := self.language_of(page))}
        twins = {
            self.target(source, code): source
            for code in set(codes.values())
            for source in self.candidates
            if self.language_of(source) != code
        }
        place = "." if "{lang}" in posixpath.basename(self._pattern) else self._pattern
        return (Suspect(page, code, twins.get(page, ""), place) for page, code in codes.items())

    def translations(self, suspects: Iterable[Suspect]) -> set[str]:
        """Return the suspects that are translations, whether the config lists their language or not."""

        def read(page: str) -> str:
            with passing_over_page():
                return (self.read(page, _HEAD_BYTES) or b"").decode(errors="ignore")
            return ""

        def was_listed(code: str) -> bool:
            return self._tree.is_dir(language_folder(code))

        return set(Translations(suspects, self.candidates, self._config.source_language, read, was_listed))

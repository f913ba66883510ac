"""Lists what a language's branch and the base have each changed since the fork point."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from para_bot.engine.options import OtherVersion
from para_bot.formats import is_translatable
from para_bot.git.objects import Changes, Listing
from para_bot.pulls.branch.fork_point import ForkPoint
from para_bot.pulls.repository.clone import Clone
from para_bot.site.pages import PageRef, Site
from para_bot.state.codec import HEADER_PATTERN, recorded_target
from para_bot.state.paths import is_para_file, language_folder, source_of_state


@dataclass(frozen=True)
class BranchComparison:
    """A language's branch (git's "ours") beside the base ("theirs"). A page is named by its translation."""

    clone: Clone
    site: Site  # as the base has it
    lang: str
    fork: ForkPoint
    base_files: Listing
    ours: Changes
    theirs: Changes
    pages: Mapping[str, PageRef]  # those that have a source on the base
    states: Mapping[str, str]  # the path of each page's state, also for changed pages that lost their source

    @property
    def adds_pages(self) -> bool:
        """Whether the language gets the pages that it lacks. If not, a deleted translation stays deleted."""
        return self.site.config.languages[self.lang].pages == "all"

    def version(self, page: str, files: Listing, ancestors: Listing) -> OtherVersion:
        """Return the page as `files` have it, for the engine to merge with the one in the working tree."""
        read = self.clone.read
        return OtherVersion(
            read(files[page]) or b"", read(files.get(self.states[page])), read(ancestors.get(page))
        )

    def our_renames(self) -> dict[str, str]:
        """Return the new path of each file that the branch renamed, by its old path."""
        return self.clone.renames(self.fork.commit, self.fork.tip) if self.fork.tip else {}

    def states_among(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the states of all present pages and the states among `paths`, each by its page."""
        return _states_by_page(self.site, self.lang, self.pages, paths)


@dataclass(frozen=True)
class Overlay:
    """Files to lay over a tree, and second versions of pages for the engine to merge into the result."""

    changes: Changes = field(default_factory=dict)
    other_versions: Mapping[str, OtherVersion] = field(default_factory=dict)  # by page


def compare_with_base(clone: Clone, site: Site, lang: str, base: str, fork: ForkPoint) -> BranchComparison:
    """Return both sides' changes, and which state belongs to which page. `base` must be checked out."""
    pages = {page.target: page for page in site.pages(lang)}
    base_files = clone.files(base)
    ours = clone.changes(fork.commit, fork.tip or fork.commit)
    theirs = clone.changes(fork.commit, base)
    if fork.is_purged and fork.tip and (shared := clone.merge_base(base, fork.tip)):
        # The branch may have merged the new base as well as the old. What came with it is not its own.
        since_shared = clone.changes(shared, fork.tip)
        ours = {path: entry for path, entry in ours.items() if path in since_shared}
    _fetch_language(clone, lang, pages, base_files, ours)
    states = _states_by_page(site, lang, pages, [*ours, *theirs])
    translatable = (path for path in ours if is_translatable(path))
    unknown = {path for path in translatable if not is_para_file(path)} - states.keys()
    if fork.tip and unknown:
        # They may be translations from before `target` was changed in the config. Their states say so.
        for state, line in clone.grep(fork.tip, HEADER_PATTERN, language_folder(lang)):
            page = recorded_target(line, state)
            if page and page in unknown:
                states[page] = state
    return BranchComparison(clone, site, lang, fork, base_files, ours, theirs, pages, states)


def _fetch_language(
    clone: Clone, lang: str, pages: Mapping[str, PageRef], base_files: Listing, ours: Changes
) -> None:
    """Fetch the language's pages and states in one request, rather than each when it is read."""
    folder = f"{language_folder(lang)}/"
    paths = [path for path in {*base_files, *ours} if path in pages or path.startswith(folder)]
    entries = (files.get(path) for path in paths for files in (base_files, ours))
    clone.fetch_blobs(entry.sha for entry in entries if entry and entry.is_file)
    clone.fill(paths)


def same_files(paths: Iterable[str], one: Listing, other: Listing) -> bool:
    """Whether each path is the same in both trees, or missing from both."""
    return all(one.get(path) == other.get(path) for path in paths)


def taken_from(files: Listing, paths: Iterable[str]) -> Changes:
    """Return the changes that make each path what it is in `files`, or delete it if they lack it."""
    return {path: files.get(path) for path in paths}


def _states_by_page(
    site: Site, lang: str, pages: Mapping[str, PageRef], paths: Iterable[str]
) -> dict[str, str]:
    """Return the state of each of `pages`, and each state among `paths`, by its translated page."""
    refs = []
    for path in paths:
        source = source_of_state(lang, path)
        if source is not None:
            refs += [site.ref(lang, source, section) for section in site.sections if section.covers(source)]
    return {page.target: page.state for page in (*refs, *pages.values())}

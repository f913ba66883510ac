"""Brings a deleted translation back from git when its source page returns."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, structs

from para_bot.config import CONFIG_NAME
from para_bot.engine.quotes import SOURCE_DELETED
from para_bot.engine.scan import Scan
from para_bot.errors import passing_over_page
from para_bot.git.commits import Commits
from para_bot.results import LanguageResult, Note, PageResult
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import recorded_source
from para_bot.state.paths import REPLACED
from para_bot.state.side_files import decode_lines


class Revival(NamedTuple):
    """A page's translation and state as git last had them."""

    page: PageRef
    target: bytes
    state: bytes | None


def find_revivals(scan: Scan) -> list[Revival]:
    """Return the translations of `scan.missing` that went because their source did.

    One that a person deleted while its source was there is meant to be made afresh.
    """
    commits, found = scan.site.tree.commits(), []
    for page, commit in _last_seen(scan, commits):
        with passing_over_page():
            target, state = commits.file_at(commit, page.target), commits.file_at(commit, page.state)
            was = recorded_source(state, "A deleted state")
            was = was or page.decode_source(commits.file_at(commit, page.source))[0]
            if target and was and _resembles(page, was):
                found.append(Revival(page, target, state))
    return found


def revive(tree: Tree, revivals: Sequence[Revival]) -> list[PageResult]:
    """Put the files back, and return a result for each page. The tree must be locked."""
    results = []
    for page, target, state in revivals:
        with passing_over_page():
            if tree.exists(page.target):
                continue
            if state:
                tree.write_pair(page.target, target, page.state, state)
            else:
                tree.write(page.target, target)
            note = Note("page", "Its source is back, so it was restored from git.")
            results.append(PageResult(page.source, page.target, "created", notes=(note,)))
    return results


def with_revived(result: LanguageResult, revived: Sequence[PageResult]) -> LanguageResult:
    """Return the result of a run that began by putting pages back, with those as created."""
    left = {page.target: page for page in revived}
    pages = []
    for page in result.pages:
        if first := left.pop(page.target, None):
            action = page.action if page.action == "skipped" else first.action
            page = structs.replace(page, action=action, notes=(*first.notes, *page.notes))
        pages.append(page)
    return structs.replace(result, pages=(*pages, *left.values()))


def _last_seen(scan: Scan, commits: Commits) -> Iterator[tuple[PageRef, str]]:
    """Yield each page whose translation went with its source, and the last commit that had it."""
    folder = posixpath.commonpath([page.target for page in scan.missing]) or "."
    deletions = commits.deletions(folder)
    # With `pages: existing`, pages are always missing, and a run with no other work fetches nothing.
    while not (scan.is_idle or all(page.target in deletions for page in scan.missing)):
        if _shows_languages_start(scan, commits) or not commits.deepen():
            break
        deletions = commits.deletions(folder)
    deleted_here = _deleted_here(scan.site.tree)
    for page in scan.missing:
        if page.target in deleted_here and commits.file_at("HEAD", page.target):
            yield page, "HEAD"
        elif (commit := deletions.get(page.target)) and _had_no_source(commits, commit, page):
            yield page, f"{commit}^"


def _shows_languages_start(scan: Scan, commits: Commits) -> bool:
    """Return whether the commits that are here go back to before the config and the language's folder."""
    folder = posixpath.commonpath([page.target for page in scan.pages]) or "."
    return not any(commits.entry(x, path) for x in commits.oldest() for path in (CONFIG_NAME, folder))


def _resembles(page: PageRef, text: str) -> bool:
    from para_bot.similarity import RENAMED, overlap

    return overlap(text, page.decode_source(page.read_source())[0]) >= RENAMED


def _had_no_source(commits: Commits, commit: str, page: PageRef) -> bool:
    if upstream := page.section.upstream:  # its commits have no sure order among this repository's
        return upstream.once_deleted(page.source)
    return not page.section.is_gathered and commits.file_at(commit, page.source) is None


class _Logged(Struct):
    page: str
    notes: tuple[Note, ...]


def _deleted_here(tree: Tree) -> set[str]:
    """Return people's translations that a run in this folder deleted, which may not be committed yet."""
    logged = decode_lines(tree.read(REPLACED), _Logged)
    return {each.page for each in logged if any(note.message == SOURCE_DELETED for note in each.notes)}

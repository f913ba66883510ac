"""Merges a language's branch with its base.

Git's merge by line will not do for a translated page, because the page and its state must stay a
pair. So one side's pair is taken whole, and the other side's becomes an *other version*, which the
engine then merges in unit by unit.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from para_bot.document.digest import file_digest
from para_bot.engine.options import OtherVersion
from para_bot.errors import PageError
from para_bot.git.objects import Changes, Listing, TreeEntry
from para_bot.pulls.branch.compare import BranchComparison, Overlay, same_files, taken_from
from para_bot.pulls.branch.rewrite import added_lines
from para_bot.quality.glossary.settled import merged_settled
from para_bot.results import Note, PageResult
from para_bot.similarity import RENAMED, overlap
from para_bot.site.pages import PageRef
from para_bot.site.renames import source_text
from para_bot.state.codec import read_checkpoint, recorded_source
from para_bot.state.paths import is_para_file, is_terms


@dataclass(frozen=True)
class BranchMerge:
    """A language's branch merged with the base, as far as that can be done without the engine."""

    changes: Changes  # what the branch changes, counted from the present base
    other_versions: Mapping[str, OtherVersion]  # by page; `changes` lacks their text
    conflicts: tuple[PageResult, ...]  # notes for the review on other files that did not merge cleanly
    collides: bool  # the forge cannot be left to merge the branch as it is, so it needs a new commit


def merge_with_base(branches: BranchComparison) -> BranchMerge:
    """Return what the branch should change in the present base. No ref and no working file is written."""
    ours, theirs, fork = branches.ours, branches.theirs, branches.fork
    if not (ours and theirs and fork.tip):
        return BranchMerge(ours, {}, (), collides=fork.not_in_base)
    fork_files, tip_files = branches.clone.files(fork.commit), branches.clone.files(fork.tip)
    contested = {path for path, entry in ours.items() if theirs.get(path, entry) != entry}
    collides = fork.not_in_base or bool(contested)
    changes = dict(ours)

    other_versions: dict[str, OtherVersion] = {}
    for page, state in branches.states.items():
        pair = {page, state}
        changed_on_both = not (pair.isdisjoint(ours) or pair.isdisjoint(theirs))
        if not changed_on_both or same_files(pair, tip_files, branches.base_files):
            continue
        collides = True
        if merged := _merge_page(branches, page, fork_files, tip_files):
            changes |= merged.changes
            other_versions |= merged.other_versions
            contested -= pair

    conflicts = []
    for path in sorted(contested):
        if is_terms(path) or not is_para_file(path):  # of Para bot's own files, the branch's version is kept
            changes[path], note = _merge_file(branches, path, fork_files.get(path))
            if note:
                conflicts.append(PageResult(path, path, "updated", notes=(note,)))
    return BranchMerge(changes, other_versions, tuple(conflicts), collides)


def _merge_page(
    branches: BranchComparison, page: str, fork_files: Listing, tip_files: Listing
) -> Overlay | None:
    """Return how to merge a page that both sides changed, or None to merge it by line like any file."""
    base_files, pair = branches.base_files, (page, branches.states[page])
    if page not in base_files:
        new_path = _renamed_target(branches, page, tip_files) if page in tip_files else ""
        if new_path in base_files:  # the base moved the translation, along with its source
            return Overlay(
                taken_from(base_files, pair), {new_path: branches.version(page, tip_files, fork_files)}
            )
        is_dropped = page in fork_files and page in branches.pages and not branches.adds_pages
        if is_dropped and page not in branches.fork.changed_by_people:
            return Overlay(taken_from(base_files, pair))
        return Overlay(taken_from(tip_files, pair))  # the base deleted it, or never had it
    if page not in tip_files:
        return _merge_removed_page(branches, page, fork_files)
    if page not in branches.pages:
        return None  # it has no source, so the engine will not look at it
    new_path = _renamed_target(branches, page, base_files) or page
    return Overlay(taken_from(tip_files, pair), {new_path: branches.version(page, base_files, fork_files)})


def _merge_removed_page(branches: BranchComparison, page: str, fork_files: Listing) -> Overlay:
    """Return how to merge a page that the base changed and the branch moved or deleted."""
    base_files = branches.base_files
    new_path = branches.our_renames().get(page, "")
    if new_path and new_path not in branches.pages:  # the base has renamed its source again
        new_path = _renamed_target(branches, page, base_files)
    if new_path:
        return Overlay(other_versions={new_path: branches.version(page, base_files, fork_files)})
    # Put it back. If its source is gone, the engine deletes it again and quotes what a person wrote.
    return Overlay(taken_from(base_files, (page, branches.states[page])))


def _renamed_target(branches: BranchComparison, page: str, files: Listing) -> str:
    """Return the path where the version of `page` in `files` now belongs; "" if its source was not renamed.

    Say the base renamed `en/setup.md` to `en/install.md`. The state of `fr/setup.md` records a source text
    that `en/install.md` resembles most, among the sources with no state in `files`. So it is `fr/install.md`.
    """
    own = branches.pages.get(page)
    recorded = recorded_source(branches.clone.read(files.get(branches.states[page])), "The branch's state")
    if not recorded or (own and overlap(recorded, source_text(own)) >= RENAMED):
        return ""
    new_pages = [ref for ref in branches.pages.values() if ref.state not in files]
    scored = [(overlap(recorded, source_text(ref)), ref.target) for ref in new_pages]
    share, target = max(scored, default=(0, ""))
    return target if share >= RENAMED else ""


def _merge_file(
    branches: BranchComparison, path: str, ancestor: TreeEntry | None
) -> tuple[TreeEntry | None, Note | None]:
    """Return the file merged by line, and a note for the review if the two sides conflicted."""
    ours, theirs = branches.ours[path], branches.theirs[path]
    fork = branches.fork
    if fork.is_purged and fork.tip and not theirs:
        added = b"\n".join(added_lines(branches.clone, fork.commit, fork.tip, path)).decode(errors="replace")
        return None, Note("removed", "The source branch dropped this file, so it went here too.", text=added)
    if not (ours and theirs):
        return ours or theirs, Note("page", "One branch deleted it and the other changed it, so it stays.")
    clone = branches.clone
    if is_terms(path) and (terms := merged_settled(*map(clone.read, (ours, ancestor, theirs)))):
        return TreeEntry(ours.mode, clone.blob(terms)), None
    merged = clone.merge_lines(ours, ancestor, theirs)
    if not merged.conflicted:
        return merged.entry, None
    message = "Both branches changed this file. Where they conflict, the base's version gave way."
    return merged.entry, Note("replaced" if merged.lost else "page", message, text=merged.lost)


def _may_be_reverted(branches: BranchComparison, page: PageRef) -> bool:
    """Whether the source may have gone back to what the base's translation was made from."""
    # On a shared branch, another language's commit may have taken in the revert already.
    if not (page.section.upstream or page.section.is_gathered or branches.site.config.pull_request.combine):
        return page.source in branches.theirs
    with suppress(PageError):
        present = file_digest(page.read_source() or b"")
        on_base = read_checkpoint(branches.site.tree.read(page.state))
        if on_base and on_base.source == present:
            on_branch = read_checkpoint(branches.clone.read(branches.ours[page.state]))
            return bool(on_branch and on_branch.source != present)
    return False


def reverted_pages(
    branches: BranchComparison,
    other_versions: Mapping[str, OtherVersion],
    finished_on_base: Callable[[tuple[str, ...]], Collection[str]],
) -> Overlay:
    """Return the changes that take back Para bot's work on pages where the base no longer needs it.

    That happens when a change to a source page is reverted. Given source pages, `finished_on_base`
    returns the translations that need no work on the base. The result's `other_versions` replace
    those given.
    """
    base_files, by_people = branches.base_files, branches.fork.changed_by_people
    sources = []
    for ref in branches.pages.values():
        updated_on_branch = ref.state in branches.ours and ref.state in base_files
        if updated_on_branch and _may_be_reverted(branches, ref):
            sources.append(ref.source)
    if not sources:
        return Overlay({}, other_versions)
    renames = branches.our_renames() if branches.fork.by_people else {}
    changes: dict[str, TreeEntry | None] = {}
    versions = dict(other_versions)
    for page in finished_on_base(tuple(sources)):
        if page in by_people:  # keep what people wrote, and take the other units from the base
            versions.setdefault(page, branches.version(page, base_files, base_files))
        elif renames.get(page) not in by_people:
            changes |= taken_from(base_files, (page, branches.states[page]))
            versions.pop(page, None)
    return Overlay(changes, versions)

"""Brings a deleted translation back from the history when its source page returns."""

from functools import cache

from para_bot.pulls.compare import BranchComparison, taken_from
from para_bot.pulls.objects import Changes, TreeEntry
from para_bot.results import Note, PageResult
from para_bot.similarity import RENAMED, overlap
from para_bot.site.renames import source_text
from para_bot.state.codec import recorded_source
from para_bot.state.paths import language_folder


def revived_pages(
    branches: BranchComparison, base: str, changes: Changes
) -> tuple[dict[str, TreeEntry | None], list[PageResult]]:
    """Return the pages and states to put back, and a note on each. `changes` are those to the base so far.

    A translation that a person deleted while its source was there is meant to be made afresh.
    """
    clone, fork = branches.clone, branches.fork
    present = {**branches.base_files, **changes}
    missing = [x for x in branches.pages.values() if not (present.get(x.target) or present.get(x.state))]
    if not missing:
        return {}, []
    deletions = clone.deletions([fork.tip or base, base], language_folder(branches.lang))
    own = {commit.sha for commit in fork.own}
    files_in, renames_in = cache(clone.files), cache(lambda commit: clone.renames(f"{commit}^", commit))
    revived: dict[str, TreeEntry | None] = {}
    notes = []
    for page in missing:
        if not (commit := deletions.get(page.state)):
            continue
        before = files_in(f"{commit}^")
        had_no_source = branches.site.is_source(page.source) and page.source not in files_in(commit)
        if not (commit in own or had_no_source) or page.target not in before:
            continue
        if present.get(renames_in(commit).get(page.target, "")):
            continue  # it was moved, and the engine moves it back with any later edits
        recorded = recorded_source(clone.read(before[page.state]), "A deleted state")
        if recorded and overlap(recorded, source_text(page)) >= RENAMED:
            revived |= taken_from(before, (page.target, page.state))
            note = Note("page", f"Its source is back, so it was restored as it stood before {commit[:7]}.")
            notes.append(PageResult(page.source, page.target, "created", notes=(note,)))
    return revived, notes

"""The merge of a language's branch with its base, in a clone that reaches no forge."""

import pytest

from para_bot.config import load_config
from para_bot.git.access import GitAccess
from para_bot.pulls.branch.compare import compare_with_base
from para_bot.pulls.branch.fork_point import ForkPoint
from para_bot.pulls.branch.merge import merge_with_base, reverted_pages
from para_bot.pulls.repository.clone import temporary_clone
from para_bot.site.pages import Site
from tests.fakes.github import git

PAGE, STATE, OTHER = "docs/fr/a.md", ".para/fr/docs/en/a.md.jsonl", "notes.txt"
AT_FORK = {
    ".para.yml": "languages: [fr]\nfiles: [{source: docs/en, target: 'docs/{lang}/{path}'}]\n",
    "docs/en/a.md": "One.\n",
    PAGE: "Un.\n",
    STATE: "old\n",
    OTHER: "a\nb\nc\nd\ne\n",
}


@pytest.fixture
def clone(tmp_path):
    git(tmp_path, "init", "-q", "--bare")
    access = GitAccess(url=str(tmp_path), token=str, name="Bot", email="bot@x.invalid")
    with temporary_clone(access) as clone:
        yield clone


def commit(clone, parent, files):
    """Commit `files` on `parent`, and return the commit. None deletes a file."""
    if parent:
        clone.check_out(parent)
    for name, text in files.items():
        path = clone.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text)
    return clone.commit(clone.snapshot(), [parent] if parent else [], "Edit")


def compare(clone, on_branch, on_base, by_people=()):
    """Commit the files on each side of one fork point, and return the two sides' comparison."""
    fork = commit(clone, None, AT_FORK)
    tip, base = commit(clone, fork, on_branch), commit(clone, fork, on_base)
    site = Site(clone.root, load_config(clone.root, {}))
    fork_point = ForkPoint(fork, tip, changed_by_people=frozenset(by_people))
    return compare_with_base(clone, site, "fr", base, fork_point)


def merge(clone, on_branch, on_base):
    """Return the merge, and the content of each file that it changes."""
    merged = merge_with_base(compare(clone, on_branch, on_base))
    return merged, {path: clone.read(entry) for path, entry in merged.changes.items()}


def test_changes_to_different_files_do_not_collide(clone):
    merged, files = merge(clone, {PAGE: "Deux.\n"}, {OTHER: "new\n"})
    assert files == {PAGE: b"Deux.\n"}
    assert (merged.collides, merged.other_versions, merged.conflicts) == (False, {}, ())


def test_a_page_and_its_state_come_from_the_same_branch(clone):
    merged, files = merge(clone, {STATE: "new\n"}, {PAGE: "Deux.\n"})
    assert files == {PAGE: b"Un.\n", STATE: b"new\n"}
    other = merged.other_versions[PAGE]
    assert (other.page, other.state, other.ancestor) == (b"Deux.\n", b"old\n", b"Un.\n")
    assert merged.collides


def test_a_page_that_the_branch_deleted_and_the_base_changed_is_put_back(clone):
    merged, files = merge(clone, {PAGE: None, STATE: None}, {PAGE: "Deux.\n"})
    assert files == {PAGE: b"Deux.\n", STATE: b"old\n"}
    assert not merged.other_versions


def test_another_file_is_merged_by_line_and_lost_lines_are_quoted(clone):
    merged, files = merge(clone, {OTHER: "branch\nb\nc\nd\ne\n"}, {OTHER: "base\nb\nc\nd\nE\n"})
    assert files == {OTHER: b"branch\nb\nc\nd\nE\n"}
    [conflict] = merged.conflicts
    assert [(note.kind, note.text) for note in conflict.notes] == [("replaced", "base")]


def test_work_that_the_base_no_longer_needs_is_taken_back(clone):
    branches = compare(clone, {PAGE: "Deux.\n", STATE: "new\n"}, {"docs/en/a.md": "One again.\n"})
    assert not reverted_pages(branches, {}, lambda sources: []).changes
    reverted = reverted_pages(branches, {}, lambda sources: [PAGE])
    files = {path: clone.read(entry) for path, entry in reverted.changes.items()}
    assert files == {PAGE: b"Un.\n", STATE: b"old\n"}


def test_a_page_that_a_person_edited_is_merged_and_not_taken_back(clone):
    branches = compare(clone, {PAGE: "Deux.\n", STATE: "new\n"}, {"docs/en/a.md": "One again.\n"}, [PAGE])
    reverted = reverted_pages(branches, {}, lambda sources: [PAGE])
    assert not reverted.changes
    assert reverted.other_versions[PAGE].page == b"Un.\n"

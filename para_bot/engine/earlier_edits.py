"""Finds the edits that people made to a translation before its source changed.

No state records an edit until a run does. Without this, one from months ago would be taken for an update to
today's source, and the old meaning would stay in the page. Git knows which came first.
"""

from typing import NamedTuple

from para_bot.document.digest import file_digest
from para_bot.site.commits import Commits
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import read_checkpoint


class Committed(NamedTuple):
    """A source and its edited translation, as one commit has them."""

    source: bytes
    target: bytes


class EarlierEdits(NamedTuple):
    beside_recorded: Committed | None = None  # the last edit beside the source that the state records
    beside_later: tuple[Committed, ...] = ()  # those beside a source that came after that, and went again
    is_cut_off: bool = False  # a shallow clone has an edit and a change of the source in its oldest commit


def earlier_edits(
    tree: Tree, page: PageRef, source: bytes, target: bytes | None, state: bytes | None
) -> EarlierEdits:
    """Return what git shows of the edits since `state`. It is asked only if both pages have changed."""
    checkpoint, present = read_checkpoint(state), file_digest(source)
    if not (state and checkpoint and target) or page.section.is_gathered:
        return EarlierEdits()
    if checkpoint.source == present or checkpoint.target == file_digest(target):
        return EarlierEdits()
    commits, is_cut_off = tree.commits(), False
    later: list[Committed] = []
    for tip in commits.tips:
        for commit in commits.changing(tip, page.target):
            edited = commits.read(commit, page.target)
            if not edited or file_digest(edited) == checkpoint.target:
                break
            if file_digest(commits.read(commit, page.state) or b"") != file_digest(state):
                break
            beside = _source_beside(tree, commits, commit, page)
            if beside and file_digest(beside) == checkpoint.source:
                return EarlierEdits(Committed(beside, edited), tuple(later))
            if beside and file_digest(beside) != present:
                later.append(Committed(beside, edited))
            is_cut_off |= commits.is_cut_off(commit)
    return EarlierEdits(None, tuple(later), is_cut_off)


def _source_beside(tree: Tree, commits: Commits, commit: str, page: PageRef) -> bytes | None:
    if upstream := page.section.upstream:
        return upstream.source_at(upstream.revision_for(tree.root, commit), page.source)
    return commits.read(commit, page.source)

"""What git knows of a page's past: its editions, a state that it lost, and when people edited it."""

import logging
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from para_bot.config import CONFIG_NAME
from para_bot.document.digest import file_digest
from para_bot.git.commits import Commits
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import read_checkpoint, read_state
from para_bot.state.paths import language_folder

if TYPE_CHECKING:
    from para_bot.site.history import LocalHistory, PageHistory

_MOST_TRIED = 5  # versions of a state


class Committed(NamedTuple):
    """A source and its edited translation, as one commit has them."""

    source: bytes
    target: bytes


class EarlierEdits(NamedTuple):
    beside_recorded: Committed | None = None  # the last edit beside the source that the state records
    beside_later: tuple[Committed, ...] = ()  # those beside a source that came after that, and went again
    is_cut_off: bool = False  # a shallow clone has an edit and a change of the source in its oldest commit


class Past:
    """The history of a language's pages, fetched when it is first needed. No commit may be made meanwhile."""

    def __init__(self, tree: Tree, lang: str) -> None:
        self._tree, self._lang = tree, lang

    def of(self, page: PageRef) -> "PageHistory":
        from para_bot.site.history import PageHistory

        return PageHistory(self._local, page.source, page.section.upstream)

    def had_state(self, page: PageRef) -> bool:
        return page.state in self._states

    def is_cut_off(self, commit: str) -> bool:
        """Return whether a shallow clone ends at a commit."""
        return self._is_shallow and self._tree.commits().is_cut_off(commit)

    @cached_property
    def _is_shallow(self) -> bool:
        return self._local.git.text("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def _local(self) -> "LocalHistory":
        from para_bot.site.history import LocalHistory

        return LocalHistory(self._tree.with_history())

    @cached_property
    def _states(self) -> set[str]:
        self._tree.with_history()
        return self._tree.commits().ever_below(language_folder(self._lang))


def earlier_state(tree: Tree, page: PageRef, *, is_damaged: bool) -> bytes | None:
    """Return the last sound version of a state that is damaged, or went while the config left its page out.

    So the bot's text does not pass for a person's. A state that was deleted under the present config
    is meant to be gone.
    """
    commits = tree.commits()
    for tip in commits.tips:
        for age, commit in enumerate(islice(commits.changing(tip, page.state), _MOST_TRIED)):
            state = commits.file_at(commit, page.state)
            if not (is_damaged or age):
                config = commits.file_at(commit, CONFIG_NAME)
                if state or not config or config.split() == (tree.read(CONFIG_NAME) or b"").split():
                    return None
            if read_state(state, page.state):
                if is_damaged:
                    logging.getLogger(__name__).warning("%s is damaged, so git's copy is used.", page.state)
                return state
    return None


def earlier_edits(
    tree: Tree, page: PageRef, source: bytes, target: bytes | None, state: bytes | None
) -> EarlierEdits:
    """Return what git shows of the edits since `state`. It is asked only if both pages have changed.

    No state records an edit until a run does. A reviewer's edit from March would so be taken for an update
    to the source's change in June, and the old meaning would stay. Git knows which came first.
    """
    checkpoint, present = read_checkpoint(state), file_digest(source)
    if not (state and checkpoint and target) or page.section.is_gathered:
        return EarlierEdits()
    if checkpoint.source == present or checkpoint.target == file_digest(target):
        return EarlierEdits()
    commits, is_cut_off = tree.commits(), False
    later: list[Committed] = []
    for tip in commits.tips:
        for commit in commits.changing(tip, page.target):
            edited = commits.file_at(commit, page.target)
            if not edited or file_digest(edited) == checkpoint.target:
                break
            if file_digest(commits.file_at(commit, page.state) or b"") != file_digest(state):
                break
            beside = _source_beside(commits, commit, page)
            if beside and file_digest(beside) == checkpoint.source:
                return EarlierEdits(Committed(beside, edited), tuple(later))
            if beside and file_digest(beside) != present:
                later.append(Committed(beside, edited))
            is_cut_off |= commits.is_cut_off(commit)
    return EarlierEdits(None, tuple(later), is_cut_off)


def _source_beside(commits: Commits, commit: str, page: PageRef) -> bytes | None:
    if upstream := page.section.upstream:
        return upstream.source_at(upstream.revision_for(commit), page.source)
    return commits.file_at(commit, page.source)

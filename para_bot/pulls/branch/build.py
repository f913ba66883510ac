"""A branch build: the trees and commits that make a language's next commit."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass

from para_bot.git.objects import Changes
from para_bot.git.repository import LoggedCommit
from para_bot.pulls.branch import trailers
from para_bot.pulls.branch.rewrite import rewritten
from para_bot.pulls.branch.saved_work import commit_work
from para_bot.pulls.repository.clone import Clone
from para_bot.state.paths import is_housekeeping, is_para_file


@dataclass(kw_only=True)
class BranchBuild:
    """Turns what the engine writes in the working tree into the branch's next commit.

    The engine sees only part of the branch. Its work is the difference from `start_tree` to the
    working tree, and that difference is laid over `merged_tree`, which has the rest.
    """

    clone: Clone
    base: str  # the base's tip
    sources: tuple[str, ...]  # the commit of each upstream
    tip: str | None  # the commit to build on; None if the branch holds nothing that the base lacks
    by_people: tuple[LoggedCommit, ...]  # the branch's unmerged commits of a person's, newest first
    last_own: str  # the newest of Para bot's, or ""
    commands: frozenset[str]  # the keys of the commands that the branch has obeyed
    pages: Container[str]  # the translated ones
    merged_tree: str  # the base, with all of the branch's changes
    start_tree: str  # the base, with those of the branch's changes that the engine may see
    switchers: Changes  # source pages whose language switcher changes along with the translations
    collides: bool  # as in `BranchMerge`
    has_reverts: bool  # whether the working tree takes back earlier work of Para bot's
    is_purged: bool  # as in `ForkPoint`
    is_rewrite_due: bool  # whether Para bot's last commit has the trailer `REWRITE`
    is_anothers: Callable[[str], bool] = lambda _: False  # of a path, where languages share the branch

    def tree(self, *, idle: bool = False) -> str:
        """Return the tree that the branch should hold now.

        `idle` says that the engine changed no page. Changes to state alone are then left out, because
        they are not worth a commit.
        """
        work = self.clone.changes(self.start_tree, self.clone.snapshot())
        if idle and not (self.collides or self.has_reverts) and all(map(is_para_file, work)):
            return self.merged_tree
        return self.clone.tree(self.merged_tree, {**self.switchers, **work})

    def changed_paths(self, tree: str) -> set[str]:
        """Return the paths that a pull request with this tree would change, less other languages'."""
        return {path for path in self.clone.changes(self.base, tree) if not self.is_anothers(path)}

    def has_changes(self, tree: str) -> bool:
        """Return whether this tree is worth a pull request, for any language."""
        return not all(map(is_housekeeping, self.clone.changes(self.base, tree)))

    def rewrites(self, tree: str) -> bool:
        """Whether committing `tree` gives the branch a new history, to be rid of what the base dropped."""
        return self.is_purged or (self.is_rewrite_due and tree != self.merged_tree)

    def commit(
        self, tree: str, message: str, commands: Iterable[str], trailer: str, *, rewrite_later: bool
    ) -> str:
        """Commit `tree` if that is needed, and return the branch's next tip, which may be its present one.

        "Rebase and merge" drops merge commits and replays the others. So translations never go into a
        merge commit, and a branch that has only Para bot's commits starts over when they conflict.
        """
        clone, base, tip = self.clone, self.base, self.tip
        self.commands = self.commands.union(commands)
        lines = [f"{trailers.BASE}: {base}", *(f"{trailers.COMMAND}: {x}" for x in sorted(self.commands))]
        lines += [*(f"{trailers.SOURCE}: {commit}" for commit in self.sources), trailer]
        lines += [f"{trailers.REWRITE}: due"] if rewrite_later else []
        ending = "\n\n" + "".join(f"{line}\n" for line in lines)
        if not tip or self.rewrites(tree) or (self.collides and not self.by_people):
            return rewritten(clone, base, tree, self.by_people, self.pages, message + ending)
        if tree == self.merged_tree and not self.collides:
            return tip
        if not clone.contains(tip, base):
            tip = clone.commit(self.merged_tree, [tip, base], "Merge the source branch" + ending)
        return clone.commit(tree, [tip], message + ending) if clone.changes(tip, tree) else tip

    def commit_unpublished(self, message: str) -> str:
        """Commit the work that is not pushed yet, off the branch, for `saved_work.restore_work`."""
        return commit_work(self.clone, self.base, self.start_tree, message)

    def continue_from(self, head: str, tree: str, *, rewrite_later: bool) -> None:
        """Build on the pushed commit `head`, which has `tree`. The working tree stays as it is."""
        self.tip, self.merged_tree, self.start_tree = head, tree, self.clone.snapshot()
        self.collides = self.has_reverts = self.is_purged = False
        self.is_rewrite_due = rewrite_later
        own = (x.sha for x in self.clone.log(head, [self.base]) if trailers.is_own(self.clone, x))
        self.last_own = next(own, "")

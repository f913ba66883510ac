"""The commits that lead to a working tree, and the files that git keeps out of it.

These are the questions that an ordinary run asks, so they read few files.
"""

import os
from collections.abc import Iterator

from para_bot.git.objects import Objects
from para_bot.git.runner import Git


class Commits(Objects):
    """The history of `tips`. Outside a repository there is none."""

    def __init__(self, git: Git, tips: tuple[str, ...] = ("HEAD",)) -> None:
        super().__init__(git)
        self.tips = tips

    def deepen(self) -> bool:
        """Fetch more history if the clone is Para bot's own, and return whether there was any."""
        return False

    def oldest(self) -> list[str]:
        """Return the commits that have no parent here."""
        return self.git.text("rev-list", "--max-parents=0", *self.tips).split()

    def is_cut_off(self, commit: str) -> bool:
        """Return whether a shallow clone ends at a commit, which then stands for all before it."""
        if len(self.git.text("rev-list", "--parents", "-1", commit).split()) != 1:
            return False
        return "\nparent " in self.git.text("cat-file", "commit", commit).partition("\n\n")[0]

    def changing(self, tip: str, path: str) -> Iterator[str]:
        """Yield the commits that changed a file, the newest first. More are fetched as needed."""
        seen: set[str] = set()
        while True:
            for commit in self._changing_here(tip, path):
                if commit in seen:
                    continue
                if self.is_cut_off(commit) and self.deepen():
                    break
                seen.add(commit)
                yield commit
            else:
                return

    def _changing_here(self, tip: str, path: str) -> Iterator[str]:
        """The newest is asked for alone: it is often enough, and the order of the rest takes a whole walk."""
        if newest := self.git.text("rev-list", "-1", tip, "--", path):
            yield newest
            yield from self.git.text("rev-list", "--topo-order", newest, "--", path).split()[1:]

    def deletions(self, folder: str) -> dict[str, str]:
        """Return the newest commit that deleted each file below a folder, among the commits that are here."""
        commits = self.git.raw("rev-list", "--full-history", "--topo-order", *self.tips, "--", folder)
        found: dict[str, str] = {}
        for commit, change in self.changes_by(commits, folder):
            if change.status == "D":
                found.setdefault(change.path, commit)
        return found

    def ever_below(self, folder: str) -> set[str]:
        """Return the files below a folder that any of the commits that are here has had."""
        commits = self.git.raw("rev-list", "--full-history", *self.tips, "--", folder)
        options = ("--stdin", "--root", "-c", "-r", "-z", "--relative", "--name-only", "--no-commit-id")
        return set(self.git.names("diff-tree", "--no-renames", *options, "--", folder, stdin=commits))

    def not_checked_out(self) -> list[str]:
        """Return the files that a sparse checkout leaves out."""
        if self.git.text("config", "--type=bool", "core.sparseCheckout") != "true":
            return []
        skipped = (entry[2:] for entry in self.git.names("ls-files", "-t", "-z") if entry.startswith("S "))
        return [path for path in skipped if not os.path.lexists(self.git.folder / path)]

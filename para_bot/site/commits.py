"""The commits that lead to a working tree, and the files that git keeps out of it.

These are the questions that an ordinary run asks, so they load no git library and read few files.
"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path


class Commits:
    """Outside a repository there are none. Paths count from `root`."""

    def __init__(self, root: Path, tips: tuple[str, ...] = ("HEAD",)) -> None:
        self._root, self.tips = root, tips

    def _git(self, *args: str, stdin: bytes = b"") -> bytes:
        """Return a command's output; nothing if it fails."""
        try:
            done = subprocess.run(
                ["git", *args], cwd=self._root, input=stdin, capture_output=True, check=True
            )
        except (FileNotFoundError, subprocess.CalledProcessError):
            return b""
        return done.stdout

    def deepen(self) -> bool:
        """Fetch more history if the clone is Para bot's own, and return whether there was any."""
        return False

    def read(self, commit: str, path: str) -> bytes | None:
        """Return a file as a commit has it; None if it has no such file."""
        entry = self._git("ls-tree", "-z", commit, "--", _literal(path)).split()
        return self._git("cat-file", "blob", entry[2].decode()) if entry and entry[0][:3] == b"100" else None

    def is_cut_off(self, commit: str) -> bool:
        """Return whether a shallow clone ends at a commit, which then stands for all before it."""
        if len(self._git("rev-list", "--parents", "-1", commit).split()) != 1:
            return False
        return b"\nparent " in self._git("cat-file", "commit", commit).partition(b"\n\n")[0]

    def changing(self, tip: str, path: str) -> Iterator[str]:
        """Yield the commits that changed a file, the newest first. More are fetched as needed."""
        seen: set[str] = set()
        while True:
            for commit in self._git("rev-list", "--topo-order", tip, "--", _literal(path)).decode().split():
                if commit in seen:
                    continue
                if self.is_cut_off(commit) and self.deepen():
                    break
                seen.add(commit)
                yield commit
            else:
                return

    def deletions(self, folder: str) -> dict[str, str]:
        """Return the newest commit that deleted each file below a folder, among the commits that are here."""
        commits = self._git("rev-list", "--full-history", "--topo-order", *self.tips, "--", _literal(folder))
        options = ("--stdin", "-r", "-z", "--relative", "--no-renames", "--diff-filter=D", "--name-only")
        listed = self._git("diff-tree", *options, "--", _literal(folder), stdin=commits)
        ids, commit = set(commits.decode().split()), ""
        found: dict[str, str] = {}
        for name in os.fsdecode(listed).split("\0")[:-1]:
            if name in ids:
                commit = name
            else:
                found.setdefault(name, commit)
        return found

    def not_checked_out(self) -> list[str]:
        """Return the files that a sparse checkout leaves out."""
        if self._git("config", "--type=bool", "core.sparseCheckout").strip() != b"true":
            return []
        entries = os.fsdecode(self._git("ls-files", "-t", "-z")).split("\0")
        skipped = (entry[2:] for entry in entries if entry.startswith("S "))
        return [path for path in skipped if not os.path.lexists(self._root / path)]


def _literal(path: str) -> str:
    return f":(literal){path}"

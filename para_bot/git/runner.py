"""Runs git. An idle run uses this, so it loads no library."""

import os
import re
import shutil
import subprocess
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

from para_bot.errors import ServiceError, UsageError

# The variables that point git to another repository, and those that change what a path matches.
LOCATION = r"GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|SHALLOW_FILE|\w*OBJECT_DIR\w+)"
PATHSPECS = r"GIT_\w+_PATHSPECS"


class GitError(ServiceError):
    """A git command failed. `said` is git's own words, and `transient` whether it may succeed later."""

    def __init__(self, message: str, said: str, *, transient: bool = False) -> None:
        super().__init__(message)
        self.said, self.transient = said, transient


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: str


class Git:
    """Runs git in a user's folder, with their config, excludes and credentials. Paths are never patterns.

    The folder may be no repository, and git may be missing. So a command that fails has no output, unless
    `strict` makes it raise `GitError`.
    """

    def __init__(self, folder: Path, *, strict: bool = False) -> None:
        self.folder, self._strict = folder, strict

    def text(self, *args: str, stdin: bytes = b"", index: str = "") -> str:
        """Run a command, and return its output without the last newline."""
        return os.fsdecode(self.raw(*args, stdin=stdin, index=index)).removesuffix("\n")

    def names(self, *args: str, stdin: bytes = b"") -> list[str]:
        """Run a command that has `-z`, and return the fields of its output."""
        return self.text(*args, stdin=stdin).split("\0")[:-1]

    def raw(self, *args: str, stdin: bytes = b"", index: str = "", ok: Container[int] = (0,)) -> bytes:
        """Run a command, and return its output. `index` is another index file; `ok` are good exit codes."""
        env = {"LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "1"} | ({"GIT_INDEX_FILE": index} if index else {})
        done = self._start(args, stdin, env)
        if done.status in ok:
            return done.output
        if not self._strict:
            return b""
        command = next(word for word in args if not (word.startswith("-") or "=" in word))
        raise self._failure(command, " ".join(re.sub(r"(?m)^remote:|—{3,}", "", done.errors).split()))

    def _failure(self, command: str, said: str) -> GitError:
        return GitError(f"git {command} failed: {said}", said)

    def _start(self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]) -> Finished:
        # A hook's `GIT_DIR` holds only at the top of the repository. Without a `.git`, it is the one way in.
        dropped = re.compile(f"{LOCATION}|{PATHSPECS}" if is_in_checkout(self.folder) else PATHSPECS)
        env = {name: value for name, value in os.environ.items() if not dropped.fullmatch(name)} | dict(env)
        try:
            done = subprocess.run(
                ["git", *args], cwd=self.folder, input=stdin, env=env, capture_output=True, check=False
            )
        except OSError as error:
            return Finished(127, b"", str(error))
        return Finished(done.returncode, done.stdout, done.stderr.decode(errors="replace"))


def is_in_checkout(folder: Path) -> bool:
    return any((each / ".git").exists() for each in (folder, *folder.absolute().parents))


def require_git(who_needs: str) -> None:
    """Raise `UsageError` if git is missing. `who_needs` starts the message, as in "Pull requests need"."""
    if not shutil.which("git"):
        raise UsageError(f"{who_needs} git 2.31 or newer on PATH. Install it.")

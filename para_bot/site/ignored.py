"""The files of a working tree that git ignores."""

import logging
import os
import shutil
import subprocess
from pathlib import Path

from para_bot.errors import UsageError


def ignored_below(folder: Path) -> tuple[str, ...]:
    """Return the untracked files that git ignores, from `folder`. A folder among them ends in a slash.

    There are none if git ignores `folder` itself: whoever names that as a source wants it translated.
    """
    if not any((each / ".git").exists() for each in (folder, *folder.parents)):
        return ()
    if not shutil.which("git"):
        logging.getLogger(__name__).warning("git is not on PATH, so pages that it ignores are translated.")
        return ()
    is_top = (folder / ".git").exists()
    if not is_top and _git(folder.parent, "check-ignore", "--", f"./{folder.name}"):
        return ()
    listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    return tuple(listed.split("\0")[:-1])


def _git(folder: Path, *arguments: str) -> str:
    """Return a command's output. GitPython would take longer to import than an idle run takes."""
    # A hook's variables count from the top of the repository, and this runs below it.
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    done = subprocess.run(["git", *arguments], cwd=folder, env=env, capture_output=True, check=False)
    if done.returncode > 1:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise UsageError(f"git cannot tell which pages it ignores, and those must stay private: {said}")
    return os.fsdecode(done.stdout)

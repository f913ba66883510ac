"""A cached clone of another repository, which holds only the commits and files that were asked for."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from filelock import FileLock

from para_bot.errors import UsageError
from para_bot.git.failures import NO_SUCH_REF
from para_bot.git.objects import as_lines
from para_bot.git.private import SourceGit
from para_bot.git.repository import FETCH, NO_BLOBS, Repository
from para_bot.git.runner import GitError

_HAS_HISTORY = "para-has-history"  # a file in the clone. Once it is there, no fetch is shallow


class SourceClone(Repository):
    """Git is told of the remote only while it fetches, so no other command can download a missing file."""

    def __init__(self, url: str, token: str, cache: Path) -> None:
        self.url = url
        self.path = (cache / "sources" / hashlib.sha256(os.fsencode(url)).hexdigest()[:16]).absolute()
        super().__init__(SourceGit(self.path, url, token))

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Return the content of each file by its id, after fetching those that are not here."""
        self.fetch_blobs(ids := list(ids))
        return {blob: data for blob, data in zip(ids, self.read_all(ids), strict=True) if data is not None}

    def missing(self, ids: set[str]) -> set[str]:
        listed = self.git.text("cat-file", "--batch-check", stdin=as_lines(ids)).splitlines()
        return {line.split()[0] for line in listed if line.endswith(" missing")}

    def fetch_ref(self, ref: str) -> str:
        """Fetch a branch, a tag or a commit with no file's content. Return its commit, or "" for none."""
        kept = f"refs/para/{hashlib.sha256(ref.encode()).hexdigest()[:16]}"
        try:
            self._fetch([f"+{ref}:{kept}"], may_be_shallow=True)
        except GitError as error:
            if not NO_SUCH_REF.search(error.said):
                raise
            return ""
        return self.commit_of(kept)

    def fetch_history(self, commit: str) -> None:
        """Fetch the commits that lead to one, and from now on those that lead to any other."""
        (self.path / _HAS_HISTORY).touch()
        if self.oldest_commits():
            self._fetch([commit], "--depth=2147483647")  # unlike `--unshallow`, two runs may both do this

    def _fetch(
        self, wanted: Sequence[str], *options: str, config: Sequence[str] = (), may_be_shallow: bool = False
    ) -> None:
        remote = [f"url={self.url}", "promisor=true", "partialCloneFilter=blob:none"]
        if self.url.startswith("/"):
            remote.append("uploadpack=git -c uploadpack.allowFilter=true upload-pack")
        config = [*config, *(word for setting in remote for word in ("-c", f"remote.source.{setting}"))]
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"):
                self._prepare()
                if may_be_shallow and not (self.path / _HAS_HISTORY).exists():
                    options += ("--depth=1",)
                options += ("--no-write-fetch-head", "--update-shallow", "--stdin")
                self.git.retried(*config, *FETCH, NO_BLOBS, *options, "source", stdin=as_lines(wanted))
        except OSError as error:
            raise UsageError(
                f"The source's cache cannot be kept in {self.path.parent}: {error.strerror}."
                " Set PARA_CACHE to a folder that can be written."
            ) from None

    def _prepare(self) -> None:
        """Make the clone if it is not there, and clear the locks of a git that was killed."""
        for stale in (*self.path.glob("*.lock"), *self.path.glob("refs/para/*.lock")):
            stale.unlink()
        if not (self.path / "objects/pack").is_dir():
            self.git.text("init", "--quiet", "--bare", "--template=")

"""The other repositories that one run reads."""

import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from para_bot.config import Config, Files
from para_bot.errors import ParaError, UsageError

if TYPE_CHECKING:
    from para_bot.site.upstream import Upstream


class Upstreams:
    """Opens each repository and ref once, so that all of a run sees one commit, or one failure."""

    def __init__(self, root: Path, env: Mapping[str, str], cache: Callable[[], Path]) -> None:
        self._root, self._env, self._cache = root, env, cache
        self._opened: dict[tuple[str, str], Upstream | ParaError] = {}

    def of(self, files: Files, config: Config) -> "Upstream":
        """Return the repository that an entry names."""
        key = files.repository, files.ref
        if key not in self._opened:
            try:
                self._opened[key] = self._open(files, config)
            except ParaError as error:
                self._opened[key] = error
        if isinstance(opened := self._opened[key], ParaError):
            raise opened
        return opened

    def _open(self, files: Files, config: Config) -> "Upstream":
        if not shutil.which("git"):  # without it, GitPython fails on import
            raise UsageError("A source in another repository needs git 2.31 or newer on PATH. Install it.")
        from para_bot.git.partial_clone import PartialClone
        from para_bot.site.address import token_for, url_of
        from para_bot.site.upstream import Upstream

        names = {each.repository for each in config.files if each.repository}
        urls = {name: url_of(name, self._root, self._env) for name in names}
        url = urls[files.repository]
        clone = PartialClone(url, token_for(url, urls.values(), self._env), self._cache())
        folders = [each.source for each in config.files if each.repository == files.repository]
        return Upstream(clone, files.repository, files.ref, folders)

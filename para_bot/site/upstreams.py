"""The other repositories that one run reads."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from para_bot.config import Config, Files
from para_bot.errors import ParaError
from para_bot.git.runner import Git, require_git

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
        require_git("A source in another repository needs")
        from para_bot.git.source_clone import SourceClone
        from para_bot.site.address import token_for, url_of
        from para_bot.site.upstream import Upstream

        names = {each.repository for each in config.files if each.repository}
        urls = {name: url_of(name, self._root, self._env) for name in names}
        url = urls[files.repository]
        clone = SourceClone(url, token_for(url, urls.values(), self._env), self._cache())
        folders = [each.source for each in config.files if each.repository == files.repository]
        return Upstream(clone, files.repository, files.ref, folders, Git(self._root))

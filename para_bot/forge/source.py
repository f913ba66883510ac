"""The source branch: which one it is, and the engine for each of its commits."""

from collections.abc import Callable
from pathlib import Path

from para_bot.config import CONFIG_NAME
from para_bot.errors import UsageError
from para_bot.forge.client import Forge
from para_bot.forge.clone import Clone
from para_bot.session import Session


class Source:
    """`open_session` reads the config in a folder, and starts an engine there."""

    def __init__(self, forge: Forge, clone: Clone, open_session: Callable[[Path], Session]) -> None:
        self._clone, self._open_session = clone, open_session
        self._commit = ""
        self.name = forge.default_branch()
        pushed = forge.settings.pushed
        if not self._open(self.name):
            # Docs may live on a branch of their own, whose config then has to name it.
            if not (pushed and self._open(pushed) and self.session.config.pull_request.base == pushed):
                raise self._no_config()
            self.name = pushed
        base = self.session.config.pull_request.base
        if base and base != self.name:
            self.name = base
            if not self._open(base):
                raise self._no_config()

    def check_out(self, commit: str) -> Session:
        self._clone.check_out(commit)
        if commit != self._commit:  # a session lists the pages and reads the glossary only once
            self.session, self._commit = self._open_session(self._clone.root), commit
        return self.session

    def _open(self, branch: str) -> bool:
        [commit] = self._clone.fetch(branch)
        if not commit:
            raise UsageError(f"There is no branch `{branch}`. Check `pull_request.base` in {CONFIG_NAME}.")
        if not self._clone.run("ls-tree", commit, CONFIG_NAME):
            return False
        self.check_out(commit)
        return True

    def _no_config(self) -> UsageError:
        return UsageError(
            f"There is no {CONFIG_NAME} on the branch `{self.name}`. "
            "Run `para-bot init --lang fr`, then commit and push what it writes."
        )

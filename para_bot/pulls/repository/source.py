"""Finds the branch that holds the config and the source pages, which is the base of every pull request."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from para_bot.config import CONFIG_NAME, Config, load_config
from para_bot.engine.options import Progress
from para_bot.errors import UsageError
from para_bot.pulls.repository.clone import Clone
from para_bot.pulls.repository.tree import CloneTree
from para_bot.session import Session, Shared
from para_bot.site.upstreams import Upstreams
from para_bot.translate.budget import Budget


@dataclass
class SourceBranch:
    """The source branch in the clone, with a session for the commit that was checked out last."""

    name: str
    clone: Clone
    commit: str
    session: Session
    twins: list["SourceBranch"] = field(default_factory=list)  # the same branch in further clones
    _is_borrowed: bool = False

    @contextmanager
    def borrowed(self) -> Iterator["SourceBranch"]:
        """Yield the branch in a clone that no other language is using. If there is none, one is made."""
        free = next((each for each in (self, *self.twins) if not each._is_borrowed), None)
        if not free:  # its first `check_out` gives it a session of its own
            self.twins.append(free := SourceBranch(self.name, self.clone.twin(), "", self.session))
        free._is_borrowed = True
        try:
            yield free
        finally:
            free._is_borrowed = False

    def check_out(self, commit: str) -> Session:
        """Check out a commit of the branch, and return its session.

        A session lists the pages only once, so each commit gets its own. They share the run's budget, and
        the commit of a source in another repository.
        """
        self.clone.check_out(commit)
        if commit != self.commit:
            old = self.session
            config = _load_config(self.clone, old.env)
            self.session = _open_session(
                self.clone, config, old.env, old.on_progress, old.budget, old.upstreams, old.shared
            )
            self.commit = commit
        return self.session


def check_out_source(
    clone: Clone,
    default: str,
    pushed: str,
    env: Mapping[str, str],
    on_progress: Callable[[Progress], None],
    budget_for: Callable[[Config], Budget],
) -> SourceBranch:
    """Fetch and check out the source branch, and return it.

    It is the `default` branch, or the one that its config names as `pull_request.base`. If the default
    branch has no config, it may be `pushed`, the branch of a push event, if that one's config names itself.
    """
    name = default
    commit, config = _check_out_branch(clone, name, env)
    if not config and pushed:
        pushed_commit, pushed_config = _check_out_branch(clone, pushed, env)
        if pushed_config and pushed_config.pull_request.base == pushed:
            name, commit, config = pushed, pushed_commit, pushed_config
    if config and config.pull_request.base not in ("", name):
        name = config.pull_request.base
        commit, config = _check_out_branch(clone, name, env)
    if not config:
        raise UsageError(
            f"There is no {CONFIG_NAME} on the branch `{name}`. "
            "Run `para-bot init --lang fr`, then commit and push what it writes."
        )
    return SourceBranch(
        name, clone, commit, _open_session(clone, config, env, on_progress, budget_for(config))
    )


def _check_out_branch(clone: Clone, branch: str, env: Mapping[str, str]) -> tuple[str, Config | None]:
    """Fetch and check out a branch. Return its tip, and its config if it has one."""
    [commit] = clone.fetch(branch)
    if not commit:
        raise UsageError(f"There is no branch `{branch}`. Check `pull_request.base` in {CONFIG_NAME}.")
    clone.check_out(commit)
    return commit, _load_config(clone, env) if (clone.root / CONFIG_NAME).exists() else None


def _load_config(clone: Clone, env: Mapping[str, str]) -> Config:
    CloneTree(clone).fetch([CONFIG_NAME])
    return load_config(clone.root, env)


def _open_session(
    clone: Clone,
    config: Config,
    env: Mapping[str, str],
    on_progress: Callable[[Progress], None],
    budget: Budget,
    upstreams: Upstreams | None = None,
    shared: Shared | None = None,
) -> Session:
    """Return a session for the working tree, with what every language reads fetched in one request."""
    tree = CloneTree(clone)
    session = Session(
        clone.root,
        config,
        env,
        budget=budget,
        on_progress=on_progress,
        tree=tree,
        upstreams=upstreams,
        shared=shared,
    )
    sources = filter(session.site.is_source, session.site.sources)
    tree.fetch([*sources, *(tree.walk(config.prompts) if config.prompts else ())])
    return session

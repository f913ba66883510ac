"""Saves unpublished files as commits, and restores them onto branches that may have moved since.

Saved work is a chain of three commits: the base, the tree that the engine started from, and the tree
that it left. Restoring it means that no model is asked the same thing twice.
"""

from collections.abc import Mapping
from dataclasses import replace

from para_bot.engine.options import OtherVersion
from para_bot.git.objects import TreeEntry
from para_bot.pulls.branch.compare import BranchComparison, Overlay, same_files, taken_from
from para_bot.pulls.repository.clone import Clone


def commit_work(clone: Clone, base: str, start_tree: str, message: str) -> str:
    """Commit the working tree as saved work, and return the last of the three commits."""
    start = clone.commit(start_tree, [base], "Start")
    return clone.commit(clone.snapshot(), [start], message)


def base_of(saved: str) -> str:
    """Return a git revision for the base commit that saved work was made from."""
    return f"{saved}^^"


def restore_work(
    branches: BranchComparison,
    saved: str,
    start_tree: str,
    other_versions: Mapping[str, OtherVersion],
    superseded: frozenset[str],
) -> Overlay:
    """Return what to lay over `start_tree` to bring back the work in `saved`.

    A file that nobody has changed since is taken as it was saved. A page that was changed becomes an
    other version, unless it is among `superseded`. The result's `other_versions` replace those given.
    """
    clone = branches.clone
    done, old_start, old_base = clone.files(saved), clone.files(f"{saved}^"), clone.files(base_of(saved))
    start = clone.files(start_tree)
    work = clone.changes(f"{saved}^", saved)
    branches = replace(branches, states={**branches.states, **branches.states_among(work)})
    changes: dict[str, TreeEntry | None] = {}
    versions = dict(other_versions)
    other_files = set(work)
    for page, state in branches.states.items():
        pair = {page, state}
        if pair.isdisjoint(work):
            continue
        other_files -= pair
        if not pair.isdisjoint(superseded):
            continue
        has_source = page in branches.pages
        # If the base has not changed the page since, the saved page has the base's text merged in.
        includes_base = same_files(pair, old_base, branches.base_files)
        if same_files(pair, old_start, start) or (has_source and page not in start):
            changes |= taken_from(done, pair)
            if includes_base:
                versions.pop(page, None)
        elif has_source and page in done and (includes_base or page not in versions):
            # A page can have one other version. Where the base's is needed, the saved work is dropped.
            versions[page] = branches.version(page, done, old_start)
    changes |= {path: work[path] for path in other_files if same_files([path], old_start, start)}
    return Overlay(changes, versions)

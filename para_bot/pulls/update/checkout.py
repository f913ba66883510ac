"""Sets up the working tree for one language.

The engine sees the base, with only the language's own files taken from the pull request. So config,
prompts, glossary and source pages never come from there. Whatever else people changed on the branch
stays out of its sight, and goes into the commit all the same.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from para_bot.config import CONFIG_NAME
from para_bot.engine.options import Options, OtherVersion
from para_bot.forecast.outlook import forecast
from para_bot.git.objects import Changes, Listing, TreeEntry
from para_bot.paths import within
from para_bot.pulls.branch import trailers
from para_bot.pulls.branch.build import BranchBuild
from para_bot.pulls.branch.compare import BranchComparison, Overlay, compare_with_base
from para_bot.pulls.branch.fork_point import ForkPoint, find_fork_point
from para_bot.pulls.branch.merge import merge_with_base, reverted_pages
from para_bot.pulls.branch.saved_work import base_of, restore_work
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.repository.remote import Remote
from para_bot.pulls.repository.source import SourceBranch
from para_bot.pulls.update.unpublished import Unpublished
from para_bot.results import PageResult
from para_bot.session import Session
from para_bot.site.images import DOWNLOADS, IMAGES
from para_bot.site.pages import PageRef
from para_bot.site.renames import source_text
from para_bot.site.switchers import named_pages, updated_source
from para_bot.site.upstream import Upstream
from para_bot.state.paths import is_para_file


@dataclass(frozen=True, kw_only=True)
class Checkout:
    """What `check_out_language` put in the working tree, and how to commit from there."""

    session: Session
    build: BranchBuild
    pages: Mapping[str, PageRef]  # by translated page
    adds_pages: bool  # as in `BranchComparison`
    base_files: Listing
    other_versions: Mapping[str, OtherVersion]  # the engine must merge these before anything is committed
    notes: tuple[PageResult, ...]  # for the review
    fork: ForkPoint
    changed_by_people: frozenset[str]  # as in `ForkPoint`, and the new paths of those that were moved since
    has_saved_work: bool
    after_purge: bool  # the branch or the saved work was made from commits that the base has dropped
    shared: tuple[str, ...]  # as in `Publisher`
    others_behind: tuple[str, ...] = ()  # those of them whose pages were merged, and still need work
    unmergeable: PageResult | None = None  # a page of theirs that both branches changed, and that is skipped

    @property
    def is_translated_on_base(self) -> bool:
        """Whether a pull request of this language has been merged before."""
        return any(page.state in self.base_files for page in self.pages.values())

    @property
    def source_digest(self) -> str:
        """A digest of the source pages' paths and contents. Pull requests' bodies store it.

        Languages that share a pull request all get the same.
        """
        listing = [(lang, "") for lang in self.shared]
        for page in self.pages.values():
            if page.section.is_gathered:
                listing += [] if self.shared else [(page.source, source_text(page))]
            elif self.shared or self.adds_pages or page.target in self.base_files:
                upstream, entry = page.section.upstream, self.base_files.get(page.source)
                version = upstream.tree.digest(page.source) if upstream else entry.sha if entry else ""
                listing.append((page.source, version))
        return hashlib.sha256(repr(sorted(listing)).encode()).hexdigest()[:16]


def check_out_language(
    source: SourceBranch, publisher: Publisher, remote: Remote, unpublished: Unpublished
) -> Checkout:
    """Replace the working tree with the base plus the language's files, and return how to go on from it.

    The files come from the branch, merged with the base, and from `unpublished`, which forgets the work
    that another run has pushed meanwhile.
    """
    clone, lang = source.clone, publisher.lang
    session = source.check_out(remote.base)
    session.languages((lang,))  # raises if the language has left the config since the run began
    fork = find_fork_point(clone, remote, publisher.branch, source.name, publisher.forge.pull_ref)
    upstreams = list(filter(None, dict.fromkeys(section.upstream for section in session.site.sections)))
    if _has_purged_source(fork, upstreams):
        fork = replace(fork, is_purged=True)
    branches = compare_with_base(clone, session.site, lang, remote.base, fork)
    merge = merge_with_base(branches)
    visible = {path: entry for path, entry in merge.changes.items() if _is_visible(branches, path, entry)}
    start_tree = clone.tree(remote.base, visible)
    superseded = unpublished.drop_superseded(clone, fork)
    restored = Overlay({}, merge.other_versions)
    if saved := unpublished.commit:
        restored = restore_work(branches, saved, start_tree, merge.other_versions, superseded)
    reverted = reverted_pages(branches, restored.other_versions, partial(_finished_pages, session, lang))
    changes = {**restored.changes, **reverted.changes}
    switchers = _switchers(branches, merge.changes)
    # The steps above read the base's pages from the working tree, so it changes only now.
    clone.check_out(remote.base, clone.tree(start_tree, changes), fork.tip)
    build = BranchBuild(
        clone=clone,
        base=remote.base,
        sources=tuple(upstream.commit for upstream in upstreams),
        tip=fork.tip,
        by_people=fork.by_people,
        last_own=fork.own[0].sha if fork.own else "",
        commands=fork.commands,
        pages=branches.pages,
        merged_tree=clone.tree(remote.base, merge.changes),
        start_tree=start_tree,
        switchers=switchers,
        collides=merge.collides,
        has_reverts=bool(reverted.changes),
        is_purged=fork.is_purged,
        is_rewrite_due=bool(fork.own and fork.own[0].values(trailers.REWRITE)),
    )
    moved = branches.our_renames() if fork.changed_by_people - branches.pages.keys() else {}
    return Checkout(
        session=session,
        build=build,
        pages=branches.pages,
        adds_pages=branches.adds_pages,
        base_files=branches.base_files,
        other_versions=reverted.other_versions,
        notes=merge.conflicts,
        fork=fork,
        changed_by_people=frozenset(moved.get(path, path) for path in fork.changed_by_people),
        shared=publisher.shared,
        has_saved_work=bool(saved),
        after_purge=fork.is_purged
        or build.is_rewrite_due
        or bool(saved and clone.log(base_of(saved), [remote.base])),
    )


def _switchers(branches: BranchComparison, changes: Changes) -> Changes:
    """Return the source pages whose switcher must change, as the branch has them.

    Every language makes the same change, so their pull requests do not conflict.
    """
    clone, found = branches.clone, {}
    for section in named_pages(branches.site):
        path = section.files.source
        entry = changes.get(path, branches.base_files.get(path))
        if entry and entry.is_file and (new := updated_source(branches.site, section, clone.read(entry))):
            found[path] = TreeEntry(entry.mode, clone.blob(new))
    return found


def _has_purged_source(fork: ForkPoint, upstreams: Sequence[Upstream]) -> bool:
    """Whether the branch was made from a commit that another repository no longer has in its history."""
    used = set(fork.own[0].values(trailers.SOURCE) if fork.own else ())  # earlier ones are its ancestors
    used -= {upstream.commit for upstream in upstreams}
    return not all(any(upstream.has_in_history(commit) for upstream in upstreams) for commit in used)


def _is_visible(branches: BranchComparison, path: str, entry: TreeEntry | None) -> bool:
    """Whether the engine may see the branch's version of `path`, because it is the language's own file."""
    site, config = branches.site, branches.site.config
    if path in (CONFIG_NAME, config.glossary) or site.is_source(path):
        return False
    if config.prompts and path.startswith(f"{config.prompts}/"):
        return False
    if entry and not entry.is_file:  # the engine skips a page that is a link, and must meet no other link
        return path in branches.pages
    if is_para_file(path) or path in branches.states:
        return True
    if path.lower().endswith(IMAGES + DOWNLOADS) and any(section.upstream for section in site.sections):
        return True  # a copy from another repository may be anywhere
    folders = [section.mirror(section.folder, config.folder(branches.lang)) for section in site.sections]
    return any(within(path, folder) for folder in folders if folder)


def _finished_pages(session: Session, lang: str, sources: tuple[str, ...]) -> list[str]:
    """Return those translations of `sources` that need no work, as the working tree has them."""
    pages = forecast(session.scan(lang, Options(sources))).pages
    return [
        page.target
        for page in pages
        if page.action == "none" and not (page.totals.todo or page.totals.pending)
    ]

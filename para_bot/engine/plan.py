"""Takes one page from its files to its plan."""

import re
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.encoding import Encoding
from para_bot.document.page import Page
from para_bot.engine.earlier import earlier_edits
from para_bot.engine.load import Loader
from para_bot.engine.notices import NoticeUpdate, update_notice
from para_bot.engine.parse import localise, parse_source, parse_translation
from para_bot.engine.pins import pin_to_move
from para_bot.engine.policy import page_policy
from para_bot.engine.scan import Scan, Work
from para_bot.errors import PageError, passing_over_page
from para_bot.results import Note
from para_bot.site.links import Link
from para_bot.site.tree import Tree
from para_bot.state.codec import encode_state, read_checkpoint
from para_bot.sync.align import Judge, align
from para_bot.sync.align.model import OtherBranch, Version, is_behind
from para_bot.sync.align.state_checks import is_foreign
from para_bot.sync.plan import only_recorded, plan
from para_bot.sync.plan.memory import Memory
from para_bot.sync.plan.model import PagePlan
from para_bot.sync.render import PageUpdate, render

_CONFLICT = re.compile(r"^<{7} \S", re.M)
_UNSHALLOW = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
_SHALLOW_ADOPTION = (
    f"this clone is too shallow to show which source its translation was made from. {_UNSHALLOW}."
    " If it is up to date, `para-bot adopt --from HEAD` will do"
)
_SHALLOW_UPDATE = (
    "its source and its translation both changed, and this clone is too shallow to show which did first."
    f" {_UNSHALLOW}"
)


class PlannedPage(Struct, frozen=True):
    """A page's plan, with the files as they were when it was made."""

    work: Work
    plan: PagePlan
    source: bytes
    target: bytes | None
    state: bytes | None
    encoding: Encoding  # to save the new translation with
    target_encoding: Encoding  # of the translation as it was read
    links: dict[str, Link]
    adopted: bool

    @property
    def images(self) -> list[tuple[str, str]]:
        """The files that must be copied for the page: each original, and its copy."""
        return [link.image for link in self.links.values() if link.image]

    def has_text(self, text: str) -> bool:
        """Return whether the translation's file holds `text` already."""
        return text == self.plan.target.text and not self.target_encoding.is_misspelt

    def notice(self, scan: Scan, updated: PageUpdate) -> NoticeUpdate:
        """Return the notice to save the updated page with."""
        state = self.state if self.target else None
        return update_notice(scan, self.work.page, self.target_encoding.notice, state, updated)


class Preview(Struct, frozen=True, dict=True):
    """A planned page, and what it becomes if no model is asked. That is rendered when first read."""

    scan: Scan
    planned: PlannedPage

    @cached_property
    def update(self) -> PageUpdate:
        return render(self.planned.plan, {})

    @property
    def changes_text(self) -> bool:
        is_same = self.planned.has_text(self.update.text)
        return not is_same or self.planned.notice(self.scan, self.update).changes


class Files(NamedTuple):
    """The contents of a source page, its translation and its state."""

    source: bytes
    target: bytes | None
    state: bytes | None


def read_files(tree: Tree, work: Work) -> Files:
    page, origin = work.page, work.origin
    source = page.read_source() or b""
    if origin is page and work.turn:  # the files in its place belong to a renamed page
        return Files(source, None, None)
    return Files(source, tree.read(origin.target, page.target_limit + 1), tree.read(origin.state))


def plan_page(
    loader: Loader,
    memory: Memory,
    work: Work,
    *,
    links_only: bool = False,
    judge: Judge | None = None,
    files: Files | None = None,
) -> PlannedPage:
    """Return the plan for a page, after adding the edits that people made in it to `memory`.

    With `links_only`, the page has had its turn in this run, so nothing is merged or asked again.
    `judge` settles which blocks belong together, where that is in doubt. `files` stand in for the tree's.
    """
    scan, tree, page, origin = loader.scan, loader.scan.site.tree, work.page, work.origin
    tree.check_writable(page.target)
    source, target, state = files or read_files(tree, work)
    text, encoding = page.decode_source(source)
    localised, links = localise(scan, page, text)
    encoding = encoding.of_source()
    translation, is_cut_off = _version(loader, work, Files(source, target, state))
    lacks_base = translation.page.blocks and not (translation.state or translation.base)
    if lacks_base and origin in loader.bases.cut_off:
        raise PageError(_SHALLOW_ADOPTION)
    _check_no_conflict(page.source, localised)
    _check_no_conflict(origin.target, translation.page)
    if translation.state and is_foreign(translation.state, localised, translation.page, page.format):
        translation = Version(translation.page)
    target_encoding = page.decode_target(target)[1]
    if translation.page.blocks:
        encoding = target_encoding.with_parts_of(encoding)
    other_branch = None
    if not links_only and (other := scan.options.other_versions.get(page.target)):
        version, _ = _version(loader, work, Files(source, other.page, other.state))
        _check_no_conflict(f"the other branch's {page.target}", version.page)
        other_branch = OtherBranch(version, parse_translation(page, other.ancestor))
        encoding = encoding.with_parts_of(page.decode_target(other.page)[1])
    policy = replace(
        page_policy(loader, page, translation, target, links_only=links_only),
        pin=pin_to_move(scan.site.config, loader.past, page, translation.page, source),
    )
    alignment = align(
        localised, translation, page.format, loader.length_ratio,
        other=other_branch, keep_removed=policy.suggests, judge=judge,
    )  # fmt: skip
    if is_cut_off and any(row.edited and is_behind(row) for row in alignment.rows):
        raise PageError(_SHALLOW_UPDATE)
    memory.learn_edits(alignment.edits)
    page_plan = plan(alignment, page.format, policy, memory)
    adopted = bool(translation.page.blocks and not translation.state)
    if adopted and state:
        message = "Its state was unreadable or another page's, so the translation was adopted afresh."
        page_plan = replace(page_plan, notes=(*page_plan.notes, Note("page", message)))
    return PlannedPage(work, page_plan, source, target, state, encoding, target_encoding, links, adopted)


def preview(loader: Loader, memory: Memory, work: Work, *, links_only: bool = False) -> Preview:
    """Return what a run would make of a page without a model. See `plan_page`."""
    return Preview(loader.scan, plan_page(loader, memory, work, links_only=links_only))


def _version(loader: Loader, work: Work, files: Files) -> tuple[Version, bool]:
    """Return a translation with the state that a run would have left just before its source changed.

    The flag says that a shallow clone cannot show what that state is.
    """
    page, state = work.page if files.state else work.origin, files.state
    edits = earlier_edits(loader.scan.site.tree, work.origin, *files)
    with passing_over_page():  # an old version may have had conflict markers
        if state and (then := edits.beside_recorded):
            state = _recorded(loader, replace(work, page=work.origin), Files(*then, state))
    earlier = []
    for source, target in edits.beside_later:
        with passing_over_page():
            old_source = parse_source(loader.scan, page, source)
            earlier.append((old_source, parse_translation(page, target)))
    return replace(loader.version(page, files.target, state), earlier=tuple(earlier)), edits.is_cut_off


def _recorded(loader: Loader, work: Work, files: Files) -> bytes:
    """Return the state in `files` with their translation's edits recorded. No model is asked."""
    checkpoint = read_checkpoint(files.state)
    assert checkpoint
    planned = plan_page(loader, Memory(), work, links_only=True, files=files)
    records = render(only_recorded(planned.plan), {}).records
    checkpoint = replace(checkpoint, settings=loader.scan.conditions.settings[work.page.section])
    return encode_state(work.page.source, work.page.target, records, checkpoint)


def _check_no_conflict(name: str, page: Page) -> None:
    if any(block.kind != "code" and _CONFLICT.search(block.body) for block in page.blocks):
        raise PageError(f"{name} has git's conflict markers. Resolve the conflict")

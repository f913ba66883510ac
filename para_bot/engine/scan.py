"""A first, cheap look at one language: which pages need work. It writes nothing."""

import logging
from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.digest import file_digest
from para_bot.engine.conditions import Conditions, notice_digest
from para_bot.engine.options import Options
from para_bot.engine.out_of_work import STILL_PUBLISHED, out_of_work, private_translations
from para_bot.engine.redo_request import StandingRedo, standing_redo
from para_bot.errors import PageError, only_this_page
from para_bot.formats import file_type
from para_bot.paths import within
from para_bot.results import Note, PageResult, Totals
from para_bot.site.eligible import check_is_eligible
from para_bot.site.existing import left_out
from para_bot.site.images import Images
from para_bot.site.links import Link, Links
from para_bot.site.pages import PageRef, Site, select
from para_bot.site.sparse import check_nothing_is_hidden
from para_bot.state import paths
from para_bot.state.codec import read_checkpoint, read_target
from para_bot.state.model import Checkpoint
from para_bot.state.recipes import outdated_by_recipe
from para_bot.state.side_files import ImageCopies, decode_images

_log = logging.getLogger(__name__)


class Work(Struct, frozen=True):
    """A page that must be read and planned."""

    page: PageRef
    origin: PageRef  # where its translation and state are now; another place after a rename
    totals: Totals  # as last recorded
    source_changed: bool
    size: int
    # Above 0 if a renamed page's translation must first move out of its place. Lower turns go first.
    turn: int = 0
    only_outdated: bool = False  # it is up to date, and is work only for the redo of its outdated text


class Scan(Struct, frozen=True):
    """How one language's files stood before a run."""

    site: Site
    lang: str
    options: Options
    conditions: Conditions
    pages: list[PageRef]  # all of them, chosen or not
    chosen: set[str]  # the source pages that `options` selects
    states: list[str]  # the paths of all the language's states
    links: Links
    image_copies: ImageCopies
    settled: list[PageResult]  # up to date, or skipped
    work: list[Work]
    deleted: list[PageRef]  # their source is gone
    wanted_images: set[tuple[str, str]]  # those that unchanged pages show: the original, and the copy
    interrupted: bool  # an earlier run was killed while writing
    redo: StandingRedo  # of outdated text
    old_recipes: Collection[str]  # that made the chosen pages' outdated units
    stray_states: tuple[str, ...] = ()  # of pages that are out of the work
    waiting: Sequence[PageRef] = ()  # left for a later instalment, each at the place where it is now
    missing: Sequence[PageRef] = ()  # chosen pages with no translation and no state, once others have one

    @property
    def is_idle(self) -> bool:
        """Whether a run would have nothing to write."""
        if self.work or self.deleted or self.interrupted or self.stray_states:
            return False
        if self.redo.is_new and self.waiting:
            return False
        images = Images(self.site, self.lang, self.image_copies)
        return not (images.due(self.wanted_images) or self.stray_images(images))

    def stray_images(self, images: Images) -> list[str]:
        """Return the copies of images to delete. A run that leaves a translation out deletes none."""
        is_partial = self.options.paths or self.options.since
        if is_partial or any(self.site.tree.exists(page.target) for page in self.waiting):
            return []
        return images.orphans()


def scan_language(
    site: Site, lang: str, options: Options, conditions: Conditions, due: Container[str] | None = None
) -> Scan:
    """Return which of the chosen pages need work, going by their checkpoints.

    Links count on the translations of the sources in `due`, or else of all chosen pages.
    """
    tree, pages = site.tree, site.pages(lang)
    image_copies = decode_images(tree.read(paths.images_path(lang)))
    files = set(tree.walk(paths.language_folder(lang), hidden=True))
    states = paths.states_among(files)
    origins, turns, deleted = _renames(site, lang, pages, set(states))
    private = private_translations(site, lang)
    deleted += private.own
    chosen = _chosen(site, lang, pages + deleted, options)
    lacked = {page.source: page.state for page in left_out(site, lang, pages, origins)}
    unused = files - {origin.state for origin in origins.values()}
    stray_states = tuple(state for source, state in lacked.items() if source in chosen and state in unused)
    if not options.paths:
        in_use = {page.state for page in (*pages, *deleted)}
        stray_states += out_of_work(site, lang, [x for x in states if x in unused and x not in in_use])
    if options.paths and chosen and chosen <= lacked.keys():
        _log.warning("%s has none of these pages, and `pages: existing` adds none.", lang)
    fresh = (page for page in pages if states and page.state not in files and page.source not in origins)
    missing = [page for page in fresh if page.source in chosen and not tree.exists(page.target)]
    chosen -= lacked.keys()
    links = Links(site, lang, pages, due=chosen if due is None else due)
    reason = "there is no page there. Check `source` and `exclude` in .para.yml"
    settled = [skipped(section.files.source, section.files.target, reason) for section in site.empty_sections]
    for page in () if options.paths else private.peoples:
        if page.state in stray_states:
            settled.append(skipped(page.source, page.target, STILL_PUBLISHED.format(page.target)))
        else:
            _log.warning("%s: %s.", page.source, STILL_PUBLISHED.format(page.target))
    redo = standing_redo(tree, lang, options, conditions.recipe, pages, chosen)
    old_recipes: set[str] = set()
    queue: list[Work] = []
    wanted_images: set[tuple[str, str]] = set()
    for page in pages:
        if page.source in lacked or (page.source not in chosen and page.target not in options.other_versions):
            continue
        try:
            with only_this_page():
                work, source, checkpoint = _read(site, page, origins.get(page.source, page))
                if checkpoint and (outdated := outdated_by_recipe(checkpoint, conditions.recipe)):
                    old_recipes.update(outdated)
                    work = replace(work, totals=replace(work.totals, outdated=outdated.total()))
                if checkpoint and _still_holds(checkpoint, site, work, options, conditions):
                    same_links = _unchanged_links(checkpoint, page, links)
                    wanted_images.update(link.image for link in same_links if link.image)
                    if (
                        len(same_links) == len(checkpoint.links)
                        and _same_terms(checkpoint, source, conditions)
                        and checkpoint.notice == notice_digest(site.config, lang, checkpoint.totals)
                    ):
                        if not (work.totals.outdated and page.source in redo.sources):
                            settled.append(PageResult(page.source, page.target, "unchanged", work.totals))
                            continue
                        work = replace(work, only_outdated=True)
            queue.append(replace(work, turn=turns[page]) if page in turns else work)
        except PageError as error:
            settled.append(skipped(page.source, page.target, str(error)))
    # Pages that only people changed go first, so that others can reuse their text. A redo can wait.
    queue.sort(key=lambda work: (work.only_outdated, work.turn, work.source_changed))
    deleted = [page for page in deleted if page.source in chosen]
    interrupted = tree.exists(paths.quotes_path(lang)) or bool(paths.staged_states(files))
    return Scan(
        site, lang, options, conditions, pages, chosen, states, links, image_copies,
        settled, queue, deleted, wanted_images, interrupted, redo, old_recipes, stray_states, missing=missing,
    )  # fmt: skip


def check_can_scan(site: Site, lang: str) -> None:
    """Raise the error that would stop a run: clashing targets, or state that is too new or out of reach."""
    check_nothing_is_hidden(site, lang)
    site.pages(lang)
    site.tree.read(paths.images_path(lang))
    for path in paths.states_among(site.tree.walk(paths.language_folder(lang), hidden=True)):
        with suppress(PageError):  # that only skips a page
            read_target(site.tree.read(path), path)


def skipped(source: str, target: str, reason: str) -> PageResult:
    """Return the result of a page that is left as it was. Bytes of its name that are no text show as `?`."""
    source, target, reason = (text.encode(errors="replace").decode() for text in (source, target, reason))
    return PageResult(source, target, "skipped", notes=(Note("page", f"Skipped: {reason}."),))


def _renames(
    site: Site, lang: str, pages: list[PageRef], states: Collection[str]
) -> tuple[Mapping[str, PageRef], Mapping[PageRef, int], list[PageRef]]:
    """Return each renamed source's `Work.origin`, each displaced page's `Work.turn`, and deleted pages."""
    orphans = sorted(set(states) - {page.state for page in pages})
    fresh = [page for page in pages if page.state not in states]
    behind = _left_behind(site, lang, fresh, is_first_run=not states)
    if not orphans and not (fresh and states):
        return behind, {}, []
    from para_bot.site.renames import displaced, follow

    known = [page for page in pages if fresh and page.state in states]
    moves = displaced(site, known, fresh)
    turns = {old: turn for turn, old in enumerate(moves.values(), 1)}
    fresh = [page for page in (*fresh, *turns) if page not in moves]
    origins, deleted = follow(site, lang, orphans, fresh, turns)
    return behind | origins | {new.source: old for new, old in moves.items()}, turns, deleted


def _left_behind(site: Site, lang: str, fresh: list[PageRef], *, is_first_run: bool) -> dict[str, PageRef]:
    """Return the origins of pages that were renamed before they had a state, while a language is adopted.

    `en/a.md` became `en/b.md` before the first run, and its translation is still `fr/a.md`.
    """
    lacking = [page for page in fresh if not site.tree.exists(page.target)]
    if not lacking or not (is_first_run or len(lacking) < len(fresh)):
        return {}
    from para_bot.site.left_behind import left_behind

    return left_behind(site, lang, lacking)


def _chosen(site: Site, lang: str, pages: list[PageRef], options: Options) -> set[str]:
    def is_anothers(path: str) -> bool:
        """Return whether a path names translations into another language, and none of `pages`."""
        others = (page for code in site.config.languages if code != lang for page in site.pages(code))
        is_own = any(within(page.source, path) or within(page.target, path) for page in pages)
        return not is_own and any(within(page.target, path) for page in others)

    own = [path for path in options.paths if not is_anothers(path)]
    chosen = {page.source for page in select(pages, own)} if own or not options.paths else set()
    if options.since:
        gathered = {page.source for page in pages if page.section.is_gathered}  # git cannot tell
        chosen &= site.changed_since(options.since) | gathered
    return chosen


def _read(site: Site, page: PageRef, origin: PageRef) -> tuple[Work, bytes, Checkpoint | None]:
    """Return a page as work, its source, and its checkpoint."""
    tree = site.tree
    check_is_eligible(tree, page)
    source = page.read_source()
    if source is None:
        raise PageError("it is a symbolic link to nothing")
    state = tree.read(origin.state)
    target = read_target(state, origin.state)
    checkpoint = read_checkpoint(state) if target else None
    # The config may have given the translation a new place, while it is still at the old one.
    was_elsewhere = origin is page and target != page.target and not site.is_source(target or "")
    is_same_kind = file_type(target or "").notation == file_type(page.target).notation
    if target and was_elsewhere and is_same_kind and tree.is_file(target) and not tree.exists(page.target):
        origin = page._replace(target=target)
    changed = not checkpoint or checkpoint.source != file_digest(source)
    work = Work(page, origin, checkpoint.totals if checkpoint else Totals(), changed, len(source))
    return work, source, checkpoint


def _still_holds(
    checkpoint: Checkpoint, site: Site, work: Work, options: Options, conditions: Conditions
) -> bool:
    """Return whether the page and the settings are as recorded, and no unit needs the model."""
    page, totals = work.page, checkpoint.totals
    if work.source_changed or work.origin is not page:
        return False
    if options.redo or page.target in options.other_versions:
        return False
    if checkpoint.settings != conditions.settings[page.section]:
        return False
    if totals.todo or (totals.pending and (options.resync or checkpoint.stamp != conditions.stamp)):
        return False
    if totals.stale and options.resync:  # `hand_edits` may have changed
        return False
    if conditions.has_judge and (checkpoint.awaits_judge or (options.resync and totals.not_judged)):
        return False
    target = site.tree.read(page.target, page.target_limit)
    return target is not None and checkpoint.target == file_digest(target)


def _unchanged_links(checkpoint: Checkpoint, page: PageRef, links: Links) -> list[Link]:
    """Return the page's links, up to the first that must now point elsewhere."""
    unchanged = []
    for key, written in checkpoint.links.items():
        link = links.resolve(page, key)
        if link.written != written:
            break
        unchanged.append(link)
    return unchanged


def _same_terms(checkpoint: Checkpoint, source: bytes, conditions: Conditions) -> bool:
    return checkpoint.glossary == conditions.glossary or checkpoint.terms == conditions.terms_in(source)

"""Turns the config and the run's options into the `Policy` for one page."""

from collections.abc import Callable

from msgspec.structs import replace

from para_bot.document.page import Block, Page
from para_bot.engine.load import Loader
from para_bot.engine.options import Redo
from para_bot.engine.parse import parse_translation
from para_bot.quality.glossary import Terms
from para_bot.site.notices import says_unread
from para_bot.site.pages import PageRef
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import Row, Version
from para_bot.sync.plan.model import Policy


def page_policy(
    loader: Loader, page: PageRef, translation: Version, target: bytes | None, *, links_only: bool = False
) -> Policy:
    """Return what the config and the run's options want of a page."""
    scan = loader.scan
    config, conditions, redo = scan.site.config, scan.conditions, scan.options.redo
    languages, threshold = (config.source_language, scan.lang), config.validator.threshold
    resync, terms = scan.options.resync and not links_only, conditions.terms or Terms()
    notice = page.decode_target(target)[1].notice if config.notice and not translation.state else None
    policy = Policy(
        languages, conditions.stamp, threshold, resync, terms, conditions.has_judge,
        check=lambda source, text: loader.checker.check(source, text),
        suggests=config.only_suggests(scan.lang),
        judges_adopted=not (translation.state or translation.base_is_stated),
        adopts_unread=bool(notice and says_unread(scan.site, scan.lang, notice)),
        leaves_out=loader.leaves_out,
        recipe=conditions.recipe,
        redoes_outdated=page.source in scan.redo.sources and not links_only,
    )  # fmt: skip
    if links_only or not redo or page.source not in scan.chosen:
        return policy
    merged = parse_translation(page, redo.merged.get(page.target))
    seen = parse_translation(page, redo.seen) if redo.lines and redo.seen not in (None, target) else None
    in_file = page.decode_target(redo.seen if seen else target)[1].line_in_file
    return replace(policy, redo=_redo_test(redo, page, threshold, merged, seen, in_file))


def _redo_test(
    redo: Redo, page: PageRef, threshold: int, merged: Page, seen: Page | None, in_file: Callable[[int], int]
) -> Callable[[Row, UnitRecord], bool]:
    """Return the test for `Policy.redo`.

    `merged` is the translation on the base branch. `seen` is the one in which `redo.lines` were counted,
    if it has changed since: those blocks are then found by their fingerprints. `in_file` gives the line
    of that translation's file for a line of its text.
    """
    fmt, spares_reviewed = page.format, not (redo.force or {page.source, page.target} & {*redo.named})

    def on_lines(block: Block) -> bool:
        first, last = redo.lines or (0, -1)
        return in_file(block.line) <= last and in_file(block.last_line) >= first

    named = {fmt.fingerprint(block) for block in seen.blocks if on_lines(block)} if seen else set()
    spared = set(map(fmt.fingerprint, merged.blocks))

    def is_wanted(row: Row, record: UnitRecord) -> bool:
        if redo.lines and seen:
            return not named.isdisjoint(map(fmt.fingerprint, row.target))
        if redo.lines:
            return any(map(on_lines, row.target))
        if row.by_person and not redo.force:
            return False
        if record.status != "done":
            return True
        # `--failed` asks for a doubtful new sentence, even if reviewed ones stand beside it.
        is_reviewed = (each.reviewed if redo.failed_only else each.has_reviewed_text for each in row.records)
        if spares_reviewed and any(is_reviewed):
            return False
        is_merged = spared.issuperset(map(fmt.fingerprint, row.target))
        return not is_merged and (not redo.failed_only or record.score < threshold)

    return is_wanted

"""Adds and subtracts the engine's results, because one review may cover several syncs or part of one."""

from msgspec.structs import replace

from para_bot.document.digest import digest
from para_bot.results import Change, DoubtedTerm, LanguageResult, PageResult, TermUse


def combined(earlier: LanguageResult, later: LanguageResult) -> LanguageResult:
    """Return what two syncs did together. Pages of `later` with nothing to report are left out."""
    pages = {page.target: page for page in earlier.pages}
    for page in filter(_has_something_to_report, later.pages):
        pages[page.target] = _combined_page(pages[page.target], page) if page.target in pages else page
    return replace(
        later,
        pages=tuple(pages.values()),
        images=tuple(dict.fromkeys(earlier.images + later.images)),
        terms=_sum_terms(earlier.terms, later.terms, 1),
        doubted_terms=_sum_doubted(earlier.doubted_terms, later.doubted_terms, 1),
        usage=earlier.usage + later.usage,
        seconds=earlier.seconds + later.seconds,
    )


def since(now: LanguageResult, earlier: LanguageResult) -> LanguageResult:
    """Return what one sync did between two of its reports."""
    known = set(earlier.pages)
    return replace(
        now,
        pages=tuple(page for page in now.pages if page not in known),
        images=now.images[len(earlier.images) :],
        terms=_sum_terms(now.terms, earlier.terms, -1),
        doubted_terms=_sum_doubted(now.doubted_terms, earlier.doubted_terms, -1),
        usage=now.usage - earlier.usage,
        seconds=now.seconds - earlier.seconds,
    )


def for_review(whole: LanguageResult, done: LanguageResult) -> LanguageResult:
    """Return what a review reports: the totals of the `whole` pull request, and the new work in `done`."""
    pages = {x.target: PageResult(x.source, x.target, "unchanged", x.totals) for x in whole.pages}
    for page in done.pages:
        pages[page.target] = replace(page, totals=pages.get(page.target, page).totals)
    for page in whole.pages:
        if page.action == "skipped":
            pages[page.target] = replace(pages[page.target], action="skipped")
    return replace(
        whole,
        pages=tuple(pages.values()),
        images=done.images,
        terms=done.terms,
        doubted_terms=done.doubted_terms,
        usage=done.usage,
        seconds=done.seconds,
    )


def without_old_source(result: LanguageResult) -> LanguageResult:
    """Return the result without source text that a purge may have removed.

    A note loses its source, and a flagged unit stays only if it is still in its page.
    """
    pages = []
    for page in result.pages:
        notes = tuple(replace(note, source="") for note in page.notes)
        flagged = tuple(unit for unit in page.flagged if unit.line and page.action != "deleted")
        pages.append(replace(page, notes=notes, flagged=flagged, changes=()))
    return replace(result, pages=tuple(pages), doubted_terms=())


def _has_something_to_report(page: PageResult) -> bool:
    is_news = page.translated or page.redone or page.flagged or page.notes or page.changes
    return page.action != "unchanged" or bool(is_news)


def _combined_page(earlier: PageResult, later: PageResult) -> PageResult:
    """Return what two syncs did to one page. A unit that both tried counts as the later one left it."""
    retried = {unit.key for unit in later.tried}
    superseded = retried | {digest(unit.source) for unit in later.flagged}
    action = later.action
    if action in ("unchanged", "updated") and earlier.action not in ("unchanged", "skipped"):
        action = earlier.action  # a page that was created and then updated is still new to the reviewer
    still_flagged = [unit for unit in earlier.flagged if digest(unit.source) not in superseded]
    tried_only_earlier = [unit for unit in earlier.tried if unit.key not in retried]
    return replace(
        later,
        action=action,
        translated=earlier.translated + later.translated,
        reused=earlier.reused + later.reused,
        redone=earlier.redone + later.redone,
        kept=earlier.kept + later.kept,
        flagged=(*still_flagged, *later.flagged),
        tried=(*tried_only_earlier, *later.tried),
        notes=tuple(dict.fromkeys(earlier.notes + later.notes)),
        changes=_combined_changes(earlier.changes, later.changes),
    )


def _combined_changes(earlier: tuple[Change, ...], later: tuple[Change, ...]) -> tuple[Change, ...]:
    """Return the changes of two syncs. A unit that both changed goes from its first source to its last."""
    first = {change.after: change.before for change in earlier if change.after}
    continued = {text for change in later for text in (change.before, change.after) if text}
    chained = (replace(change, before=first.get(change.before, change.before)) for change in later)
    kept = (change for change in earlier if change.after not in continued)
    return tuple(change for change in dict.fromkeys((*kept, *chained)) if change.before != change.after)


def _sum_terms(one: tuple[TermUse, ...], other: tuple[TermUse, ...], sign: int) -> tuple[TermUse, ...]:
    """Return each term's counts in `one` plus `sign` times those in `other`, without terms that come to 0."""
    uses = {use.term: use for use in one}
    for use in other:
        old = uses.get(use.term, replace(use, used=0, missed=0))
        uses[use.term] = replace(use, used=old.used + sign * use.used, missed=old.missed + sign * use.missed)
    return tuple(use for use in uses.values() if use.used or use.missed)


def _sum_doubted(
    one: tuple[DoubtedTerm, ...], other: tuple[DoubtedTerm, ...], sign: int
) -> tuple[DoubtedTerm, ...]:
    """Return the same for each wording of a doubted term. More text may put a wording under another term."""
    rows = {(row.term, row.translation): row for row in one}
    for row in other:
        old = rows.get((row.term, row.translation), replace(row, sentences=0, doubted=0))
        sentences, doubted = old.sentences + sign * row.sentences, old.doubted + sign * row.doubted
        rows[row.term, row.translation] = replace(row, sentences=sentences, doubted=max(0, doubted))
    return tuple(row for row in rows.values() if row.sentences > 0)

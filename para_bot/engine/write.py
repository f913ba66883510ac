"""The one place where a translated page is written, moved or deleted."""

from typing import TypeVar

from msgspec import structs

from para_bot.document.digest import file_digest
from para_bot.engine.cautions import cautions
from para_bot.engine.conditions import notice_digest
from para_bot.engine.guard import check_before_writing
from para_bot.engine.plan import PlannedPage
from para_bot.engine.quotes import SOURCE_DELETED, keep_quotes
from para_bot.engine.scan import Scan
from para_bot.errors import PageError
from para_bot.results import Action, Change, Flagged, Note, PageResult
from para_bot.site.images import Images
from para_bot.site.pages import PageRef
from para_bot.state.codec import encode_state
from para_bot.state.model import Checkpoint
from para_bot.state.recipes import with_recipes
from para_bot.sync.render import PageUpdate

_Item = TypeVar("_Item", Flagged, Note, Change)


def write_page(scan: Scan, images: Images, planned: PlannedPage, updated: PageUpdate) -> PageResult:
    """Write a page, its state and its images, remove it from any old place, and return its result."""
    tree, page, origin = scan.site.tree, planned.work.page, planned.work.origin
    if planned.work.turn and tree.exists(page.state):
        raise PageError(f"{page.target} belongs to a renamed page, which must be translated first")
    if tree.read(origin.target) != planned.target:
        raise PageError(f"{origin.target} was edited while Para bot worked. Run it again")
    notice = planned.notice(scan, updated)
    same = planned.target is not None and planned.has_text(updated.text) and not notice.changes
    content = planned.target or b""
    if not same:
        content = planned.encoding.encode(notice.added_to(page, updated.text, planned.plan.target.text))
        other = scan.options.other_versions.get(page.target)
        check_before_writing(planned, content, other.page if other else None)
    state = encode_state(
        page.source, page.target, updated.records, _checkpoint(scan, planned, updated, content)
    )
    result = _with_file_lines(_result(planned, updated, same=same), page, content)
    result = structs.replace(result, notes=(*result.notes, *notice.notes))
    if not same and (lost := planned.target_encoding.comments_missing_from(content)):
        note = Note("removed", "These comments had no key left to stand with.", 0, "\n".join(lost))
        result = structs.replace(result, notes=(*result.notes, note))
    if not same:
        result = structs.replace(result, notes=(*result.notes, *cautions(scan, planned)))
    keep_quotes(scan.site.tree, scan.lang, result)
    images.copy(planned.images)
    if not same or origin.target != page.target:
        tree.write_pair(page.target, content, page.state, state)
    elif state != planned.state or origin.state != page.state:
        tree.write(page.state, state)
    for old in (origin.target, origin.state):
        if old not in (page.target, page.state):
            tree.remove(old)
    return result


def write_state(scan: Scan, planned: PlannedPage, updated: PageUpdate, *, is_current: bool) -> None:
    """Write only a page's state. Unless the page `is_current`, the next run takes it up."""
    page, checkpoint = planned.work.page, _checkpoint(scan, planned, updated, planned.target or b"")
    checkpoint = checkpoint if is_current else structs.replace(checkpoint, source="")
    # The page's notice is left as it is, so the next run must look at it.
    checkpoint = structs.replace(checkpoint, notice="?" if planned.target_encoding.notice else "")
    scan.site.tree.write(page.state, encode_state(page.source, page.target, updated.records, checkpoint))


def delete_page(scan: Scan, page: PageRef, peoples_text: str) -> PageResult:
    """Delete a translation and its state, and return a result that quotes `peoples_text`."""
    if peoples_text and scan.site.config.only_suggests(scan.lang):
        raise PageError(f"its source was deleted, and {page.target} holds a person's text. Delete it too")
    note = Note("removed", SOURCE_DELETED, 0, peoples_text)
    result = PageResult(page.source, page.target, "deleted", notes=(note,) if peoples_text else ())
    keep_quotes(scan.site.tree, scan.lang, result)
    scan.site.tree.remove(page.target)
    scan.site.tree.remove(page.state)
    return result


def _checkpoint(scan: Scan, planned: PlannedPage, updated: PageUpdate, content: bytes) -> Checkpoint:
    units = [unit for record in updated.records for unit in record.units]
    is_tried_again = any(unit.status == "pending" and not unit.stamp for unit in units)
    checkpoint = Checkpoint(
        source=file_digest(planned.source),
        target=file_digest(content),
        settings=scan.conditions.settings[planned.work.page.section],
        totals=updated.totals,
        stamp=scan.conditions.stamp if updated.totals.pending and not is_tried_again else "",
        glossary=scan.conditions.glossary,
        terms=scan.conditions.terms_in(planned.source),
        links={key: link.written for key, link in sorted(planned.links.items())},
        awaits_judge=any(unit.awaits_judge for unit in units),
        notice=notice_digest(scan.site.config, scan.lang, updated.totals),
    )
    return with_recipes(checkpoint, updated.records)


def _with_file_lines(result: PageResult, page: PageRef, content: bytes) -> PageResult:
    """Return the result with the saved file's lines and words, which for a notebook are not its text's."""
    if not (result.flagged or result.notes or result.changes):
        return result
    encoding = page.decode_target(content)[1]

    def as_saved(item: _Item, *texts: str) -> _Item:
        shown = {field: encoding.shown(getattr(item, field)) for field in texts}
        return structs.replace(item, line=encoding.line_in_file(item.line), **shown)

    flagged = tuple(as_saved(unit, "source", "target") for unit in result.flagged)
    notes = tuple(as_saved(note, "source", "text") for note in result.notes)
    changes = []
    for change in result.changes:
        saved = as_saved(change, "before", "after", "target", "proposal")
        if encoding.notice:
            saved = structs.replace(saved, last_line=encoding.line_in_file(change.last_line))
        elif saved != change:  # a suggestion has the text's lines, not the file's
            saved = structs.replace(saved, suggestion="", last_line=0)
        changes.append(saved)
    return structs.replace(result, flagged=flagged, notes=notes, changes=tuple(changes))


def _result(planned: PlannedPage, updated: PageUpdate, *, same: bool) -> PageResult:
    page, origin, notes = planned.work.page, planned.work.origin, updated.notes
    action: Action = "created" if planned.target is None else "unchanged" if same else "updated"
    if origin != page:
        was = origin.source if origin.target == page.target else origin.target
        action, notes = "renamed", (*notes, Note("page", f"Moved from `{was}`."))
    elif planned.adopted:
        action = "adopted"
    redone = max(updated.kept, planned.work.totals.outdated - updated.totals.outdated)
    return PageResult(
        page.source,
        page.target,
        action,
        updated.totals,
        translated=len(updated.translated),
        reused=updated.reused,
        flagged=updated.flagged,
        notes=notes,
        tried=updated.tried,
        # A link also changes when the page that it leads to gets its translation.
        changes=tuple(each for each in updated.changes if planned.work.source_changed or each.stale),
        redone=redone if planned.plan.policy.redoes_outdated else 0,
        kept=updated.kept,
    )

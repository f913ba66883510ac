"""Writes acceptances into the pages' states. It asks no model, and changes no page."""

from collections.abc import Mapping

from msgspec.structs import replace

from para_bot.accept.model import Acceptance
from para_bot.accept.records import Marker
from para_bot.check.audit import audit
from para_bot.document.digest import file_digest
from para_bot.engine.load import Loader
from para_bot.engine.plan import Files, plan_page, read_files
from para_bot.engine.scan import Scan, Work
from para_bot.errors import PageError, only_this_page
from para_bot.formats import is_strings
from para_bot.results import AcceptedPage, Totals
from para_bot.site.links import Links
from para_bot.site.pages import PageRef
from para_bot.state.codec import encode_state, read_checkpoint, read_state
from para_bot.state.recipes import with_recipes
from para_bot.sync.plan.memory import Memory
from para_bot.sync.render import PageUpdate, render

_NOT_RECORDED = "it has changed since the last run, or has had none. Bring it up to date first"


def accept_pages(scan: Scan, acceptances: Mapping[str, Acceptance]) -> list[AcceptedPage]:
    """Record each acceptance, given by its translated page, and return what came of them."""
    links = Links(scan.site, scan.lang, scan.pages, due=())  # no page is about to be translated
    loader, results = Loader(replace(scan, links=links)), []
    skipped = {page.target: page.notes[0].message for page in scan.settled if page.action == "skipped"}
    for page in (page for page in scan.pages if page.target in acceptances):
        if page.target in skipped:
            results.append(AcceptedPage(page.target, Totals(), refused=skipped[page.target]))
            continue
        try:
            with only_this_page():
                results.append(_accept_page(loader, page, acceptances[page.target]))
        except PageError as error:
            results.append(AcceptedPage(page.target, Totals(), refused=f"Skipped: {error}."))
    return results


def _accept_page(loader: Loader, page: PageRef, acceptance: Acceptance) -> AcceptedPage:
    tree, work = loader.scan.site.tree, Work(page, page, Totals(), source_changed=False, size=0)
    files = read_files(tree, work)
    state, checkpoint = read_state(files.state, page.state), read_checkpoint(files.state)
    if not (state and checkpoint and files.target):
        raise PageError(_NOT_RECORDED)
    has_same_source, records = checkpoint.source == file_digest(files.source), state.records
    is_edited = checkpoint.target != file_digest(files.target)
    if is_edited and not has_same_source:  # a new state would hide which of the two changed first
        raise PageError(_NOT_RECORDED)
    if is_edited or checkpoint.totals.human:
        _check_is_closed(page, files)
    if is_edited and (edited := _rendered(loader, work, files)).text == page.decode_target(files.target)[0]:
        records = tuple(edited.records)
        checkpoint = replace(checkpoint, target=file_digest(files.target))
    # What the rules found in the model's text is in its records, and an approval means no more than that.
    needs_rules = not acceptance.is_approval or any(record.person for record in records)
    marker = Marker(page, acceptance, _faulty_blocks(loader, page) if needs_rules else set())
    marked = tuple(map(marker.marked, records))
    if marked == records:
        return AcceptedPage(page.target, checkpoint.totals)
    if has_same_source:  # else the next run plans the page anyway, and counts its units
        files = files._replace(state=encode_state(page.source, state.target, marked, checkpoint))
        checkpoint = replace(checkpoint, totals=_rendered(loader, work, files).totals)
    tree.write(page.state, encode_state(page.source, state.target, marked, with_recipes(checkpoint, marked)))
    return AcceptedPage(page.target, checkpoint.totals, marker.accepted, marker.reviewed)


def _rendered(loader: Loader, work: Work, files: Files) -> PageUpdate:
    """Return what a run would make of the files without a model."""
    return render(plan_page(loader, Memory(), work, links_only=True, files=files).plan, {})


def _check_is_closed(page: PageRef, files: Files) -> None:
    """Raise `PageError` if the translation leaves something open, such as a code fence."""
    if is_strings(page.target):  # such a file could not be read at all
        return
    text, encoding = page.decode_target(files.target)
    for line, message, _ in page.format.left_open(text, page.decode_source(files.source)[0]):
        raise PageError(f"it is broken at line {encoding.line_in_file(line)}. {message.rstrip('.')}")


def _faulty_blocks(loader: Loader, page: PageRef) -> set[str]:
    """Return the fingerprints of the translation's blocks in which `para-bot check` finds fault."""
    rows, checker = loader.rows(page), loader.checker
    ignored = {"missing", "stale", *checker.off}  # the first two are work for a run
    lines = {line for line, found in audit(rows, checker.check, page.format) if found.check not in ignored}
    return {
        page.format.fingerprint(block)
        for row in rows
        for block in row.target
        if not lines.isdisjoint(range(block.line, block.last_line + 1))
    }

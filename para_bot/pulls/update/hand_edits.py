"""Runs the rules on what people have written on a language's branch, as `para-bot check` would.

Only the faults count that the page does not have on the base.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from para_bot.check.pages import PageFinding, check_pages
from para_bot.document.digest import digest
from para_bot.engine.load import Loader
from para_bot.engine.options import Options
from para_bot.engine.scan import Scan
from para_bot.errors import passing_over_page
from para_bot.formats import is_strings
from para_bot.pulls.update.checkout import Checkout
from para_bot.results import Finding, Flagged, LanguageResult, Note, PageResult, Totals, Tried
from para_bot.site.pages import PageRef
from para_bot.sync.align.model import sources_of, translation_of

_NOT_PEOPLES = ("missing", "stale", "page")  # checks whose findings are work for Para bot, or a skipped page
_ADVICE = (
    "A commit on this branch breaks a rule here, so the status fails. Para bot changes nothing of it: "
    "mend it with another commit, or comment `/accept` if it is meant."
)


def check_hand_edits(checkout: Checkout, lang: str) -> tuple[PageResult, ...]:
    """Return each page that people have broken, with those units flagged as under the threshold."""
    session = checkout.session
    edited = [checkout.pages[path] for path in sorted(checkout.changed_by_people & checkout.pages.keys())]
    edited = [page for page in edited if session.site.tree.is_file(page.target)]
    if not edited:
        return ()
    scan = session.scan(lang, Options(tuple(page.target for page in edited)))
    results = []
    for page in edited:
        with passing_over_page():  # the engine reports such a page as skipped
            if flagged := _broken_units(checkout, replace(scan, chosen={page.source}), page):
                tried = tuple(
                    Tried(digest(unit.target), Totals(1, human=1, below_threshold=1)) for unit in flagged
                )
                totals, notes = Totals(below_threshold=len(flagged)), (Note("page", _ADVICE),)
                results.append(
                    PageResult(page.source, page.target, "unchanged", totals, 0, 0, flagged, notes, tried)
                )
    return tuple(results)


def counting(whole: LanguageResult, broken: Sequence[PageResult]) -> LanguageResult:
    """Return the pull request's result with the broken units in its pages' totals."""
    pages = {page.target: page for page in whole.pages}
    for page in broken:
        known = pages.get(page.target, PageResult(page.source, page.target, "unchanged"))
        pages[page.target] = replace(known, totals=known.totals + page.totals)
    return replace(whole, pages=tuple(pages.values()))


def _broken_units(checkout: Checkout, scan: Scan, page: PageRef) -> tuple[Flagged, ...]:
    tree, checker = scan.site.tree, checkout.session.checker(scan.lang)

    def faults() -> list[PageFinding]:
        found = check_pages(scan, checker)[1] + _left_open(scan, page)
        return [x for x in found if x.severity != "minor" and x.check not in _NOT_PEOPLES]

    found = faults()
    if found and page.target in checkout.base_files:
        with _as_on_base(checkout, page):
            found = _new(found, faults())
    if not found:
        return ()
    encoding = page.decode_target(tree.read(page.target))[1]
    in_file = encoding.line_in_file
    flagged = []
    for row in Loader(scan).rows(page):
        lines = (
            range(in_file(row.target[0].line), in_file(row.target[-1].last_line) + 1) if row.target else ()
        )
        here = [x for x in found if x.line in lines and (row.by_person or x.check == "unclosed")]
        if here:
            # A critical finding would mean that the text was kept out of the page.
            findings = tuple(Finding(x.check, "major", x.message, x.quote) for x in here)
            source = "\n".join(block.body.strip() for block in sources_of(row))
            if any(x.check == "unclosed" for x in here):
                source = ""  # it has swallowed other blocks, so its pairing means nothing
            quotes = encoding.shown(source), encoding.shown(translation_of(row).strip())
            flagged.append(Flagged(here[0].line, *quotes, 0, False, findings))
    return tuple(flagged)


def _left_open(scan: Scan, page: PageRef) -> list[PageFinding]:
    if is_strings(page.target):  # a file of strings with something left open cannot be read at all
        return []
    text, encoding = page.decode_target(scan.site.tree.read(page.target))
    return [
        PageFinding(page.target, encoding.line_in_file(line), "unclosed", "major", message, start[:80])
        for line, message, start in page.format.left_open(text, page.decode_source(page.read_source())[0])
    ]


def _new(now: Sequence[PageFinding], before: Sequence[PageFinding]) -> list[PageFinding]:
    """Return the findings of `now` that `before` lacks, on whatever line."""
    known = Counter((x.check, x.message, x.quote) for x in before)
    new = []
    for finding in now:
        known[key := (finding.check, finding.message, finding.quote)] -= 1
        if known[key] < 0:
            new.append(finding)
    return new


@contextmanager
def _as_on_base(checkout: Checkout, page: PageRef) -> Iterator[None]:
    """Put the base's version of a page in the working tree for a while, with its state if it has one."""
    tree, clone = checkout.session.site.tree, checkout.build.clone
    now = {path: tree.read(path) for path in (page.target, page.state)}
    on_base = {path: clone.read(checkout.base_files.get(path)) for path in now}
    swapped = {path: content for path, content in now.items() if content is not None and on_base[path]}
    try:
        for path in swapped:
            tree.write(path, on_base[path] or b"")
        yield
    finally:
        for path, content in swapped.items():
            tree.write(path, content)

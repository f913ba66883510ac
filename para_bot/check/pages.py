"""Runs the rules and the judge on the translations in the working tree."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from para_bot.check.audit import audit, prose_pairs
from para_bot.document.format import Comparable
from para_bot.engine.load import Loader
from para_bot.engine.scan import Scan
from para_bot.errors import PageError, only_this_page, passing_over_page
from para_bot.quality.rules import Checker
from para_bot.report.layout import count
from para_bot.results import Calibration, Finding, Severity
from para_bot.site.pages import PageRef
from para_bot.tags import count_words
from para_bot.translate.queries import Query

if TYPE_CHECKING:
    from para_bot.translate.loop import Translator


class PageFinding(Struct, frozen=True):
    """A finding with its place. Field names are the JSON output's, so they are kept."""

    path: str
    line: int
    check: str
    severity: Severity
    message: str
    quote: str = ""


class JudgeCoverage(Struct, frozen=True):
    """What the judge read of one language. Field names are the JSON output's, so they are kept."""

    language: str
    judge: str
    units: int
    judged: int
    calibration: Calibration | None


_WORDS_AT_ONCE = 2000  # that the judge is given, so that a server has enough to do


def check_pages(scan: Scan, checker: Checker) -> tuple[int, list[PageFinding]]:
    """Return how many translated pages there are, and what is wrong with them."""
    loader = Loader(scan)
    pages = _translated(scan)
    located = [
        PageFinding(section.files.source, 1, "page", "major", "There is no page there.")
        for section in scan.site.empty_sections
    ]
    for page in pages:
        try:
            with only_this_page():
                in_file = _in_file(scan, page)
                found = [(in_file(n), f) for n, f in audit(loader.rows(page), checker.check, page.format)]
        except PageError as error:
            found = [(1, Finding("page", "major", f"Not checked: {error}."))]
        located += [
            PageFinding(page.target, line, f.check, f.severity, f.message, f.quote)
            for line, f in found
            if f.check not in checker.off
        ]
    return len(pages), located


def judge_pages(
    scan: Scan, translator: "Translator", on_progress: Callable[[JudgeCoverage], None]
) -> tuple[JudgeCoverage, list[PageFinding]]:
    """Return how much the judge read, and its findings. A page that it did not finish gets one too."""
    located: list[PageFinding] = []
    units = judged = 0
    for wave in _waves(scan, _WORDS_AT_ONCE):
        pairs = [(Query(pair.source, code=pair.phrase.code), pair.translation) for *_, pair in wave]
        readings = translator.review(pairs)
        unread: dict[str, list[int]] = {}
        for (path, line, _), findings in zip(wave, readings, strict=True):
            if findings is None:
                unread.setdefault(path, []).append(line)
            for f in findings or ():
                located.append(PageFinding(path, line, "meaning", f.severity, f.message, f.quote))
        for path, lines in unread.items():
            message = (
                f"The meaning of {count(len(lines), 'unit')} was not checked: {_why_unread(translator)}."
            )
            located.append(PageFinding(path, lines[0], "not-judged", "major", message))
        units, judged = units + len(wave), judged + len(wave) - readings.count(None)
        on_progress(JudgeCoverage(scan.lang, translator.judge_name, units, judged, translator.calibration))
    return JudgeCoverage(scan.lang, translator.judge_name, units, judged, translator.calibration), located


def _in_file(scan: Scan, page: PageRef) -> Callable[[int], int]:
    """Return the function from a line of a translation's text to its line in the file."""
    return page.decode_target(scan.site.tree.read(page.target))[1].line_in_file


def _translated(scan: Scan) -> list[PageRef]:
    tree = scan.site.tree
    return [page for page in scan.pages if page.source in scan.chosen and tree.exists(page.target)]


def _waves(scan: Scan, least_words: int) -> Iterator[list[tuple[str, int, Comparable]]]:
    """Yield the units of a few whole pages at a time, each with its translated page's path and line."""
    loader = Loader(scan)
    wave: list[tuple[str, int, Comparable]] = []
    for page in _translated(scan):
        with passing_over_page():  # `check_pages` reports it
            in_file = _in_file(scan, page)
            wave += [
                (page.target, in_file(n), pair) for n, pair in prose_pairs(loader.rows(page), page.format)
            ]
        if wave and sum(count_words(pair.source) for *_, pair in wave) >= least_words:
            yield wave
            wave = []
    if wave:
        yield wave


def _why_unread(translator: "Translator") -> str:
    if not translator.judge_name:
        return "the model can only translate. Name a general one as `validator.judge`"
    if translator.calibration and not translator.calibration.passed:
        return "the judge failed its test. Name another model as `validator.judge`"
    return "the run ended first" if translator.halted else "the judge gave no answer"

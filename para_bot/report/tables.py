"""The tables of a review: the totals, and the pages."""

from collections.abc import Callable, Sequence

from para_bot.report.layout import ReportSection, row, table_head
from para_bot.report.mark import ScoreMark
from para_bot.report.text import code_span
from para_bot.report.verdict import for_update, unit_shortfalls
from para_bot.results import LanguageResult, PageResult, Totals

LineUrl = Callable[[str, int], str]  # the address of a page's line; 0 is the page


def totals_table(result: LanguageResult, totals: Totals, pages: int) -> str:
    """`totals` as one row; empty if they count no unit."""
    cells = {
        "Pages": pages,
        "Units": totals.units,
        "By the model": totals.machine,
        "By people": totals.human,
        "Pending": totals.pending,
        **({"To do": totals.todo} if totals.todo else {}),
        **({"Stale": totals.stale} if totals.stale else {}),
        **({"Unsure": totals.unsure} if totals.unsure else {}),
        f"Under {result.threshold}": totals.below_threshold,
        "Not judged": ScoreMark(totals, result.probe).not_judged,
    }
    return f"{table_head(*cells, text_columns=0)}\n{row(*cells.values())}" if totals.units else ""


def place(path: str, line: int, link: LineUrl | None, *, cell: bool = False) -> str:
    """A page's path and line as code, linked if `link` is given."""
    name = code_span(f"{path}:{line}" if line else path, cell=cell)
    return f"[{name}]({link(path, line)})" if link else name


def pages_table(result: LanguageResult, pages: Sequence[PageResult], link: LineUrl | None) -> ReportSection:
    """The table of what the run did to each page, worst first. It counts only the update's units."""

    def line(page: PageResult, totals: Totals) -> str:
        name = place(page.target, 0, None if page.action in ("deleted", "skipped") else link, cell=True)
        units = unit_shortfalls(totals, result.threshold, page.flagged)
        shortfalls = ", ".join(f"{number:,} {words}" for words, number in units.items())
        problems = "skipped" if page.action == "skipped" else shortfalls
        return row(name, page.action, problems, totals.units, ScoreMark(totals, result.probe).cell)

    def rank(page: PageResult, totals: Totals) -> tuple[bool, int, float, str]:
        score = 101 if totals.score is None else totals.score
        return page.action != "skipped", -totals.pending, score, page.target

    counted = [(page, for_update(page)) for page in pages]
    rows = [line(*pair) for pair in sorted(counted, key=lambda pair: rank(*pair))]
    names = "Page", "Change", "Needs attention"
    head = table_head(*names, "Units", "Score", text_columns=len(names))
    return ReportSection("Pages in this update", rows, 0.3, head)

"""How translations stand: the verdict, the totals and the table of pages."""

from collections.abc import Callable, Sequence
from typing import Literal

from para_bot.languages import language_name
from para_bot.report.layout import Section, count, row, table_head
from para_bot.report.result import LanguageResult, PageResult, Totals
from para_bot.report.text import code_span, prose

State = Literal["success", "pending", "failure", "error"]
Link = Callable[[str, int], str]  # the address of a page's line; 0 is the page


def score(value: float | None) -> str:
    return "none" if value is None else f"{value:g}"


def state(result: LanguageResult) -> State:
    """As a commit status."""
    totals = result.totals
    if result.error:
        return "error"
    if totals.pending or totals.below_threshold or _skipped(result):
        return "failure"
    return "pending" if totals.todo or result.stopped else "success"


def _skipped(result: LanguageResult) -> int:
    return sum(page.action == "skipped" for page in result.pages)


def _unit_shortfalls(totals: Totals, threshold: int) -> dict[str, int]:
    counts = {
        "pending": totals.pending,
        f"under {threshold}": totals.below_threshold,
        "still to do": totals.todo,
    }
    return {words: number for words, number in counts.items() if number}


def _shortfalls(result: LanguageResult) -> list[str]:
    units = _unit_shortfalls(result.totals, result.threshold)
    pages = [f"{count(_skipped(result), 'page')} skipped"] if _skipped(result) else []
    return [f"{count(number, 'unit')} {words}" for words, number in units.items()] + pages


def status_line(result: LanguageResult) -> str:
    """Plain text, short enough for a commit status."""
    totals = result.totals
    parts = _shortfalls(result) or ["unfinished" if result.stopped else "none pending or under the threshold"]
    parts += [f"{totals.not_judged:,} not judged"] if totals.not_judged else []
    lead = "No score" if totals.score is None else f"Score {score(totals.score)}"
    doubt = " (unreliable judge)" if result.probe == "failed" else ""
    return f"{'The model server failed. ' if result.error else ''}{lead}{doubt}: {', '.join(parts)}"[:140]


def headline(result: LanguageResult) -> str:
    value = result.totals.score
    shown = "no score" if value is None else f"{score(value)} / 100"
    return f"## {language_name(result.language)} translation: {shown}"


def verdict(result: LanguageResult) -> str:
    """What to do about it, and how far the score can be believed."""
    totals, shortfalls = result.totals, ", ".join(_shortfalls(result))
    if state(result) == "success":
        text = (
            f"{'⚠️' if result.probe == 'failed' else '✅'} **No unit is pending or under {result.threshold}.**"
        )
    elif state(result) == "failure":
        text = f"⚠️ **Needs attention:** {shortfalls}."
    else:
        text = f"⏳ **Not finished**{f': {shortfalls}' if shortfalls else ''}."
    if result.error:  # its message may name a private address
        text += " The model server failed; the run's log says why. The next run goes on from here."
    elif result.stopped:
        text += f" The run stopped early: {prose(result.stopped).rstrip('.')}. The next goes on from here."
    if result.probe == "failed":
        text += " **The judge missed planted errors, so the score says little about meaning.**"
    elif totals.not_judged:
        text += f" The meaning of {count(totals.not_judged, 'unit')} is unchecked: no judge gave a verdict."
    return text


def totals_table(result: LanguageResult) -> str:
    totals = result.totals
    cells = {
        "Pages": len(result.pages),
        "Units": totals.units,
        "By the model": totals.machine,
        "By people": totals.human,
        "Pending": totals.pending,
        "To do": totals.todo,
        f"Under {result.threshold}": totals.below_threshold,
        "Not judged": totals.not_judged,
    }
    return f"{table_head(*cells, text_columns=0)}\n{row(*cells.values())}"


def place(path: str, line: int, link: Link | None, *, cell: bool = False) -> str:
    name = code_span(f"{path}:{line}" if line else path, cell=cell)
    return f"[{name}]({link(path, line)})" if link else name


def pages_table(
    title: str, pages: Sequence[PageResult], threshold: int, link: Link | None, *, changes: bool
) -> Section:
    """Worst first. With `changes`, it also says what this run did to each page."""

    def line(page: PageResult) -> str:
        totals, gone = page.totals, page.action in ("deleted", "skipped")
        name = place(page.target, 0, None if gone else link, cell=True)
        units = _unit_shortfalls(totals, threshold)
        problems = (
            "skipped" if page.action == "skipped" else ", ".join(f"{n:,} {x}" for x, n in units.items())
        )
        if changes:
            return row(
                name, page.action, problems, f"{page.translated:,} of {totals.units:,}", score(totals.score)
            )
        return row(name, problems, totals.units, score(totals.score))

    def rank(page: PageResult) -> tuple[bool, int, float, str]:
        value = page.totals.score
        return page.action != "skipped", -page.totals.pending, 101 if value is None else value, page.target

    names = ("Change", "Needs attention", "Translated") if changes else ("Needs attention", "Units")
    head = table_head("Page", *names, "Score", text_columns=len(names))
    return Section(title, [line(page) for page in sorted(pages, key=rank)], 0.3, head)

"""A result as plain lines, for a terminal or a log, and as JSON."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import structs

from para_bot.report.changes import STALE, stale_units
from para_bot.report.groups import Placed, flagged_units, group_of, with_repeats
from para_bot.report.judge import judge_in_terminal
from para_bot.report.layout import count
from para_bot.report.mark import ScoreMark
from para_bot.report.terms import DOUBTED, DOUBTED_IN_TERMINAL, doubted_terms
from para_bot.report.text import in_words, log_safe
from para_bot.report.verdict import left_to_people, redo_line
from para_bot.results import Flagged, LanguageResult, PageResult, Totals

_MAX_FLAGGED, _MAX_PLACES = 30, 10


def one_line(text: str) -> str:
    """The text on one line, safe to print in a terminal or a workflow's log."""
    return log_safe(" ".join(text.split()))


def page_line(page: PageResult) -> str:
    """What the run did to a page, as one line; empty if there is nothing to say."""
    if page.action == "unchanged" and not (page.totals.todo or page.redone or left_to_people(page.totals)):
        return ""
    totals = page.totals
    counts = (
        (page.translated, "translated"),
        (page.reused, "reused"),
        (page.kept, "kept"),
        (totals.pending, "pending"),
        (totals.todo, "to do"),
        (totals.stale, "stale"),
        (totals.unsure, "unsure"),
    )
    details = ", ".join(f"{number:,} {what}" for number, what in counts if number)
    name = page.source if page.action == "skipped" else page.target
    return one_line(f"{page.action} {name}: {details}" if details else f"{page.action} {name}")


def standing(mark: ScoreMark, flagged: Sequence[Placed]) -> str:
    """The counts of units with their score, as one line, so that a score is never shown alone."""
    totals = mark.totals
    doubted = max(sum(unit.in_doubt for _, unit in flagged), totals.other_doubts)
    shortfalls = [f"{doubted:,} in doubt"] if doubted else []
    shortfalls += [f"{totals.below_threshold:,} under the threshold", f"{totals.pending:,} pending"]
    shortfalls += [f"{number:,} {word}" for word, number in left_to_people(totals).items()]
    if totals.todo:
        shortfalls.append(f"{totals.todo:,} still to do")
    units = f"{count(totals.units, 'unit')} ({totals.human:,} by people)"
    return f"{units}, {mark.words}; {', '.join(shortfalls)}"


def under_headings(
    flagged: Sequence[Placed], lines_of: Callable[[str, Flagged], Iterable[str]]
) -> Iterator[str]:
    """The lines of units that are in reading order, with a heading before each group."""
    for group, units in groupby(flagged, key=lambda placed: group_of(placed[1])):
        yield f"{group.title}. {group.meaning}" if group.meaning else f"{group.title}:"
        for path, unit in units:
            yield from lines_of(path, unit)


def summary(result: LanguageResult) -> Iterator[str]:
    """The lines that end a language's run: flagged units, notes, totals and cost."""

    def lines_of(path: str, unit: Flagged) -> Iterator[str]:
        yield one_line(f"{path}:{unit.line}: {unit.label(result.threshold)}")
        for finding in unit.findings:
            text = one_line(f"{finding.check}: {in_words(finding.message)}")
            yield f"  {finding.severity} {text}"
        yield f"  source:      {one_line(unit.source)[:300]}"
        yield f"  {'refused:    ' if unit.refused else 'translation:'} {one_line(unit.target)[:300]}"
        if others := [f"{where}:{other.line}" for where, other in repeats[path, unit]]:
            places = ", ".join(others[:_MAX_PLACES]) + ", …" * bool(others[_MAX_PLACES:])
            yield "  " + one_line(f"the same in {len(others):,} more places: {places}")

    flagged = flagged_units(result)
    listed = with_repeats(flagged)
    repeats = dict(listed)
    yield from under_headings([first for first, _ in listed[:_MAX_FLAGGED]], lines_of)
    if rest := sum(1 + len(others) for _, others in listed[_MAX_FLAGGED:]):
        yield f"{rest:,} more units have findings; --json and --review list them all."
    yield from _terms_to_settle(result)
    yield from _proposals(result)
    for page in result.pages:
        for note in page.notes:
            name = page.source if page.action == "skipped" else page.target
            where = f"{name}:{note.line}" if note.line else name
            yield one_line(f"{where}: {note.message}")
            # This may be the only copy of a person's words, so it is never cut.
            yield from (log_safe(f"  | {line}") for line in note.text.splitlines())
    yield f"{result.language}: {standing(ScoreMark(result.totals, result.probe), flagged)}."
    usage = result.usage
    if usage.requests:
        translated = count(sum(page.translated for page in result.pages), "unit")
        cost = f"{count(usage.requests, 'request')}, {count(usage.tokens, 'token')}, {result.seconds:.0f} s"
        yield one_line(f"{result.language}: {translated} translated by {result.model} in {cost}.")
    elif result.clean and not result.images and all(page.action == "unchanged" for page in result.pages):
        yield f"{result.language}: up to date."
    if redone := redo_line(result):
        yield f"{result.language}: {redone}"
    if judge := judge_in_terminal(result):
        yield one_line(f"{result.language}: {judge}")
    if result.stopped:
        yield one_line(f"{result.language}: stopped early: {result.stopped}. The next run goes on from here.")


def _terms_to_settle(result: LanguageResult) -> Iterator[str]:
    if terms := doubted_terms(result):
        yield f"{DOUBTED}. {DOUBTED_IN_TERMINAL.format(result.language)}"
    for term, wordings in terms.items():
        written = ", ".join(f"{x.translation} ({count(x.sentences, 'sentence')})" for x in wordings)
        yield "  " + one_line(f"{term}: {written}")


def _proposals(result: LanguageResult) -> Iterator[str]:
    """The stale units. A proposal is there to be copied, so it is never cut."""
    if stale := stale_units(result):
        yield f"Stale. {STALE}"
    for path, change in stale:
        yield one_line(f"{path}:{change.line}: stale")
        yield f"  source was:  {one_line(change.before)}"
        yield f"  source:      {one_line(change.after)}"
        yield f"  translation: {one_line(change.target)}"
        if change.proposal:
            yield f"  proposal:    {one_line(change.proposal)}"


def totals_json(totals: Totals) -> dict[str, Any]:
    return structs.asdict(totals) | {"score": totals.score}


def result_json(results: Sequence[LanguageResult]) -> dict[str, Any]:
    def page_json(page: PageResult) -> dict[str, Any]:
        fields = {name: value for name, value in structs.asdict(page).items() if name != "tried"}
        return fields | {"totals": totals_json(page.totals), "update_totals": totals_json(page.update_totals)}

    languages = [
        structs.asdict(result)
        | {
            "clean": result.clean,
            "totals": totals_json(result.totals),
            "update_totals": totals_json(result.update_totals),
            "pages": list(map(page_json, result.pages)),
        }
        for result in results
    ]
    return {"clean": all(result.clean for result in results), "languages": languages}

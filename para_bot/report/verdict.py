"""What to do about a result: as a commit status, and as the first lines of a review."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from para_bot.report.groups import flagged_units
from para_bot.report.layout import count, join
from para_bot.report.mark import ScoreMark
from para_bot.report.text import prose
from para_bot.results import Flagged, LanguageResult, PageResult, Totals

CommitState = Literal["success", "pending", "failure", "error"]
_TO_DO = "still to do"
_ONLY_ADOPTS = (
    "**This pull request only adopts existing translations.** It changes no page, and adds Para bot's "
    "record of them under `.para/`, so that later updates keep people's words."
)


def commit_state(result: LanguageResult) -> CommitState:
    """The commit status that the result earns."""
    totals = result.totals
    if result.error:
        return "error"
    if _needs_a_person(totals) or _skipped(result):
        return "failure"
    return "pending" if totals.todo or result.stopped else "success"


def _needs_a_person(totals: Totals) -> bool:
    return bool(totals.pending or totals.below_threshold or totals.stale or totals.unsure)


def is_in_update(page: PageResult) -> bool:
    return page.action != "unchanged" or bool(page.tried or page.changes)


def for_update(page: PageResult) -> Totals:
    """The totals of the units that the run tried, with those that it had to leave to a person."""
    left = page.totals if is_in_update(page) else Totals()
    return replace(page.update_totals, stale=left.stale, unsure=left.unsure)


def update_totals(result: LanguageResult) -> Totals:
    return Totals.of(map(for_update, result.pages))


def left_to_people(totals: Totals) -> dict[str, int]:
    """How many units no run will put right, by the word for why."""
    return {word: number for word, number in (("stale", totals.stale), ("unsure", totals.unsure)) if number}


def unit_shortfalls(totals: Totals, threshold: int, flagged: Sequence[Flagged] = ()) -> dict[str, int]:
    """How many units fall short in each way. One that is in doubt counts only as that."""
    doubted = max(sum(unit.in_doubt for unit in flagged), totals.low_doubts + totals.other_doubts)
    counts = {
        "in doubt": doubted,
        "pending": totals.pending,
        f"under {threshold}": totals.below_threshold - (doubted - totals.other_doubts),
        "left unchanged": sum(unit.refused and not unit.pending for unit in flagged),
        **left_to_people(totals),
        _TO_DO: totals.todo,
    }
    return {words: number for words, number in counts.items() if number > 0}


def status_line(result: LanguageResult) -> str:
    """All the pages' standing as plain text, short enough for a commit status."""
    mark = ScoreMark(result.totals, result.probe)
    parts = _in_words(unit_shortfalls(result.totals, result.threshold)) + _skipped(result)
    if not parts:
        parts = ["unfinished" if result.stopped else "none pending or under the threshold"]
    failure = "The model server failed. " if result.error else ""
    reason = " (the judge failed its test)" if result.probe == "failed" and mark.not_judged else ""
    rest = f"; {_waiting(result)}" if result.waiting else ""
    return f"{failure}{mark.words.capitalize()}{reason}; {', '.join(parts)}"[: 140 - len(rest)] + rest


def _waiting(result: LanguageResult) -> str:
    return f"{count(result.waiting, 'more page')} {'waits' if result.waiting == 1 else 'wait'}"


def scope(result: LanguageResult) -> str:
    """What a reader could not guess of the pull request: that it only adopts, or that more will follow."""
    instalment = f"**This is one instalment:** {_waiting(result)}. Merging it starts the next."
    return join(_ONLY_ADOPTS if result.only_adopts else "", instalment if result.waiting else "")


def redo_line(result: LanguageResult) -> str:
    """What became of the outdated units that the run translated again; empty if there were none."""
    redone, kept = (sum(getattr(page, name) for page in result.pages) for name in ("redone", "kept"))
    stays = f"; for {kept:,} the old text stays, as the new one was worse" if kept else ""
    return f"{count(redone, 'outdated unit')} redone{stays}." if redone else ""


def update_verdict(result: LanguageResult, whole: str) -> str:
    """The verdict on the units that the run wrote or tried, then a line on all pages, led by `whole`."""
    flagged = [unit for _, unit in flagged_units(result)]
    update = update_totals(result)
    return join(
        "It changes no page: Para bot only recorded people's translations." if result.only_adopts else "",
        _verdict(result, update, flagged),
        redo_line(result),
        _whole_line(result, whole) if update != result.totals and not result.only_adopts else "",
        f"After this instalment, {_waiting(result)}." if result.waiting else "",
    )


def _verdict(result: LanguageResult, totals: Totals, flagged: Sequence[Flagged]) -> str:
    mark, skipped = ScoreMark(totals, result.probe), _skipped(result)
    units = unit_shortfalls(totals, result.threshold, flagged)
    shortfalls = ", ".join(_in_words(units) + skipped)
    if not result.error and (skipped or units.keys() - {_TO_DO}):
        text = f"⚠️ **Needs attention:** {shortfalls}."
    elif shortfalls or result.error or result.stopped:
        text = f"⏳ **Not finished**{f': {shortfalls}' if shortfalls else ''}."
    else:
        text = _all_clear(result, mark)
    if result.error:  # its message may name a private address
        text += " The model server failed; the run's log says why. The next run goes on from here."
    elif result.stopped:
        text += f" The run stopped early: {prose(result.stopped).rstrip('.')}. The next goes on from here."
    return f"{text} {_why_no_score(mark)}".rstrip()


def _all_clear(result: LanguageResult, mark: ScoreMark) -> str:
    """The verdict on units of which none falls short. A tick must be earned by all the pages too."""
    threshold = result.threshold
    if not mark.totals.by_model:
        return "People's text is not scored." if mark.totals.human else "No unit was translated."
    if mark.earns_tick and ScoreMark(result.totals, result.probe).earns_tick:
        return f"✅ **No unit is in doubt, pending or under {threshold}.**"
    part = "" if mark.totals == result.totals else " of this update"
    return f"No unit{part} is pending or under {threshold}."


def _why_no_score(mark: ScoreMark) -> str:
    if not mark.not_judged:
        return ""
    if mark.probe == "failed":
        return "**The judge failed its test, so the text may differ in meaning from its source.**"
    if mark.judged:
        return f"**The judge gave no verdict on {count(mark.not_judged, 'unit')}, so there is no score.**"
    return "**No judge read the text, so it may differ in meaning from its source.**"


def _whole_line(result: LanguageResult, whole: str) -> str:
    totals = result.totals
    mark = ScoreMark(totals, result.probe)
    shortfalls = ", ".join(_in_words(unit_shortfalls(totals, result.threshold)))
    sign = ""
    if _needs_a_person(totals) or totals.other_doubts:
        sign = "⚠️ "
    elif totals.todo:
        sign = "⏳ "
    return f"{sign}**{whole}:** {'; '.join(filter(None, (shortfalls, mark.words)))}."


def _in_words(units: dict[str, int]) -> list[str]:
    return [f"{count(number, 'unit')} {words}" for words, number in units.items()]


def _skipped(result: LanguageResult) -> list[str]:
    """The skipped pages as a shortfall, if there are any."""
    pages = sum(page.action == "skipped" for page in result.pages)
    return [f"{count(pages, 'page')} skipped"] if pages else []

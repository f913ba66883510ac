"""What `para-bot plan` prints: the work and its cost, as lines and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from para_bot.report.layout import count, duration
from para_bot.report.outlook import DEFAULT_SPEED, Experience, LanguageOutlook, PageOutlook
from para_bot.report.terminal import one_line
from para_bot.report.text import clip
from para_bot.report.verdict import left_to_people


def plan_lines(outlook: LanguageOutlook, speed: float | None) -> Iterator[str]:
    for page in sorted(outlook.work, key=lambda page: page.words > 0):  # the costly ones beside the total
        todo = page.totals.todo + page.redone
        size = f": {count(todo, 'unit')}, {count(page.words, 'word')}" if todo else ""
        yield one_line(f"{page.action} {page.source if page.reason else page.target}{size} {page.reason}")
    yield from (one_line(f"image {path}") for path in outlook.images)
    for page in outlook.pages:
        if left := left_to_people(page.totals):
            units = ", ".join(f"{count(number, 'unit')} {word}" for word, number in left.items())
            yield one_line(f"needs a person {page.target}: {units}")
    yield from _people(outlook)
    if not outlook.work and not outlook.images:
        yield f"{outlook.language}: nothing {'for Para bot ' if left_to_people(outlook.totals) else ''}to do."
        return
    seconds, words = outlook.seconds(speed), sum(page.words for page in outlook.pages)
    time = duration(seconds)
    cost = f"about {outlook.estimate.tokens:,} tokens and {time}{_basis(outlook.experience, speed)}"
    if not words:
        cost = "no model needed"
    yield f"{outlook.language}: {count(len(outlook.work), 'page')}, {count(words, 'word')}; {cost}."


def _people(outlook: LanguageOutlook) -> Iterator[str]:
    for each in outlook.people:
        where = f"{each.path}:{each.line}" if each.line else each.path
        yield one_line(f"{where}: a person's text would be {'left ' * (each.fate == 'stale')}{each.fate}")
        yield f"  their text:  {one_line(clip(each.text, 300))}"
        if each.source:
            yield f"  source now:  {one_line(clip(each.source, 300))}"


def _basis(experience: Experience, speed: float | None) -> str:
    """The end of a sentence, which says what an estimate rests on."""
    pace = f" at {speed or DEFAULT_SPEED:g} tokens a second" if speed or not experience.speed else ""
    if not experience.words:
        return pace
    return f"{pace}, going by what this model needed for {count(experience.words, 'word')}"


def plan_json(outlooks: Sequence[LanguageOutlook], speed: float | None) -> dict[str, Any]:
    def page_json(page: PageOutlook) -> dict[str, Any]:
        names = ("source", "target", "action", "words", "reason")
        counts = {
            "units": page.totals.todo + page.redone,
            "stale": page.totals.stale,
            "unsure": page.totals.unsure,
        }
        return {name: getattr(page, name) for name in names} | counts

    languages = [
        {
            "language": outlook.language,
            "pages": list(map(page_json, outlook.work)),
            "images": outlook.images,
            "people": outlook.people,
            "units": outlook.totals.todo + sum(page.redone for page in outlook.pages),
            "stale": outlook.totals.stale,
            "unsure": outlook.totals.unsure,
            "words": sum(page.words for page in outlook.pages),
            "requests": outlook.estimate.requests,
            "tokens": outlook.estimate.tokens,
            "seconds": outlook.seconds(speed),
            "learned_from_words": outlook.experience.words,
        }
        for outlook in outlooks
    ]
    return {"languages": languages}

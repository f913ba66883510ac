"""Turns the segments of planned pages into queries for the translation loop, each distinct one once."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import partial

from para_bot.document.page import Page
from para_bot.document.surroundings import surroundings
from para_bot.quality.rules.wording import ordinary_words
from para_bot.sync.plan.model import PagePlan, Unjudged
from para_bot.sync.plan.segments import Segment
from para_bot.sync.render.units import Answers, misfit
from para_bot.tags import strip_tags
from para_bot.translate.queries import Answer, Query

_CONTEXT_CHARS = 300


class QuerySet:
    """The queries for some pages, each given with its name. Equal segments share the first one's query.

    A segment gets none if its key is in `elsewhere`.
    """

    def __init__(
        self, plans: Iterable[tuple[str, PagePlan]], instruction: str = "", elsewhere: Container[object] = ()
    ) -> None:
        self.queries: list[Query] = []
        self._indices: dict[Segment, int] = {}
        self._unjudged: list[Unjudged] = []
        self.keys: dict[object, int] = {}  # the index of each one's query
        for name, plan in plans:
            self._unjudged += plan.unjudged
            for segment, query in _page_queries(name, plan, instruction):
                if segment.key in elsewhere:
                    continue
                if segment.key not in self.keys:
                    self.keys[segment.key] = len(self.queries)
                    self.queries.append(query)
                self._indices[segment] = self.keys[segment.key]

    @property
    def unjudged(self) -> list[tuple[Query, str]]:
        """The translations that only the judge is to read, each after the query for its source."""
        return list(map(for_judge, self._unjudged))

    def answers(self, translations: Sequence[Answer], readings: Sequence[Answer] = ()) -> Answers:
        """Return what `render` needs, given an answer for each of `queries` and for each of `unjudged`."""
        answers: dict[Segment | Unjudged, Answer] = dict(zip(self._unjudged, readings, strict=True))
        for segment, index in self._indices.items():
            answers[segment] = translations[index]
        return answers


def for_judge(unit: Unjudged) -> tuple[Query, str]:
    return Query(unit.source.plain, code=unit.source.code), unit.translation


def _page_queries(name: str, plan: PagePlan, instruction: str) -> Iterator[tuple[Segment, Query]]:
    """Yield each segment of a page with its query, which adds what the model should know of the page."""
    title, around = _title(plan.source), surroundings(plan.source)
    vocabulary = ordinary_words(unit.plain for unit in plan.source.units)
    headings: dict[int, str] = {}  # those above the block, by level
    before = ""  # the translated prose since the last query
    for index, block in enumerate(plan.blocks):
        source = block.row.new
        line, heading = (source.line, source.heading) if source else (0, None)
        if heading:
            headings = {level: text for level, text in headings.items() if level < heading.level}
        for place, planned in enumerate(plan.units_to_translate(index)):
            for segment in planned.segments:
                query = Query(
                    segment.text,
                    name,
                    title,
                    tuple(headings.values()),
                    segment.before or before,
                    segment.earlier,
                    instruction,
                    planned.rejected if segment.source == planned.unit.phrase.text else "",
                    attempt=planned.record.tries + bool(planned.rejected),
                    misfit=partial(misfit, planned, segment, plan.format.prose),
                    vocabulary=vocabulary if planned.unit.setting == "heading" else frozenset(),
                    code=segment.code,
                    surroundings=around.get((line, place)),
                    number=segment.unseen_number,
                )
                yield segment, query
                before = ""
            if not planned.segments and planned.record.text:
                before = f"{before[-_CONTEXT_CHARS:]} {strip_tags(planned.record.text)}".strip()
        if heading:
            headings[heading.level] = heading.text


def _title(page: Page) -> str:
    if any(unit.setting == "string" for unit in page.units[:1]):
        return "Menus, buttons and messages of a documentation website"
    titles = (block for block in page.blocks if block.units and (block.heading or block.name == "title"))
    return next((block.wording for block in titles), "")

"""The pages that a model is measured on."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from para_bot.document.page import Page, Unit
from para_bot.document.surroundings import surroundings
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.markdown.write import misfit
from para_bot.quality.rules.wording import ordinary_words
from para_bot.translate.queries import Query

_LONGEST_PAGE = 6000  # characters; so that the plain request, too, fits the context


@dataclass(frozen=True, slots=True)
class SampledPage:
    """A source page, or its first sections, with its existing translation if it has one."""

    path: str
    syntax: Syntax
    page: Page
    reference: Page | None = None  # an existing translation

    def queries(self) -> list[Query]:
        """A query for each unit of prose, with the context that a first run would give it."""
        queries, words = [], ordinary_words(unit.plain for unit in self.page.units)
        trail: dict[int, str] = {}
        around = surroundings(self.page)
        for block in self.page.blocks:
            if block.heading:
                trail = {level: text for level, text in trail.items() if level < block.heading.level}
            title, *headings = [*trail.values()] or [""]
            vocabulary = words if block.heading else frozenset()
            queries += [
                Query(
                    unit.plain,
                    self.path,
                    title,
                    tuple(headings),
                    misfit=partial(misfit, unit),
                    vocabulary=vocabulary,
                    code=unit.phrase.code,
                    surroundings=around.get((block.line, place)),
                )
                for place, unit in enumerate(block.units)
                if unit.phrase.has_prose
            ]
            if block.heading:
                trail[block.heading.level] = block.heading.text
        return queries


def prose(page: Page) -> list[Unit]:
    return [unit for unit in page.units if unit.phrase.has_prose]


def shuffled(path: str) -> bytes:
    """A sort key that spreads a sample over the site, and is the same in every run."""
    return hashlib.sha256(path.encode()).digest()


def read_sample(path: str, syntax: Syntax, source: str, translation: str | None) -> SampledPage:
    return SampledPage(
        path, syntax, parse(source, syntax), parse(translation, syntax) if translation else None
    )


def choose(pages: Iterable[SampledPage], units: int) -> list[SampledPage]:
    """Pages, or their first sections, until they hold at least `units` units."""
    chosen = []
    missing = units
    for whole in pages:
        sample = _first_sections(whole, missing)
        if count := len(prose(sample.page)):
            chosen.append(sample)
        missing -= count
        if missing <= 0:
            break
    return chosen


def _first_sections(sample: SampledPage, units: int) -> SampledPage:
    """The page cut at a heading, once it has `units` units or would grow too long."""
    starts = _sections(sample.page)
    for number, start in enumerate(starts):
        head = Page(sample.page.blocks[:start])
        longer = Page(sample.page.blocks[: starts[number + 1]]) if number + 1 < len(starts) else sample.page
        if (count := len(prose(head))) >= units or (count and len(longer.text) > _LONGEST_PAGE):
            reference = sample.reference
            if reference and len(reference_starts := _sections(reference)) == len(starts):
                return replace(
                    sample, page=head, reference=Page(reference.blocks[: reference_starts[number]])
                )
            return replace(sample, page=head, reference=None)
    return sample


def _sections(page: Page) -> list[int]:
    return [number for number, block in enumerate(page.blocks) if block.heading and not block.depth]

"""The order in which a person meets flagged units: in doubt, pending, the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from para_bot.results import Flagged, LanguageResult

T = TypeVar("T")
_MANY = 3
Placed = tuple[str, Flagged]  # a translated page's path, and a unit in it


@dataclass(frozen=True)
class Group:
    title: str
    meaning: str = ""


IN_DOUBT = Group("In doubt", "In the page, but its meaning may be wrong: needs a reader. Riskiest first.")
PENDING = Group("Pending", "Not in the page, which keeps its earlier translation or the source text.")
OTHER = Group("Other findings")
GROUPS = (IN_DOUBT, PENDING, OTHER)


def group_of(unit: Flagged) -> Group:
    if unit.in_doubt:
        return IN_DOUBT
    return PENDING if unit.pending else OTHER


def in_reading_order(units: Iterable[Placed]) -> list[Placed]:
    """The units sorted by group, and in each group the riskiest first, and then the worst."""

    def rank(placed: Placed) -> tuple[int, int, int, str, int]:
        path, unit = placed
        return GROUPS.index(group_of(unit)), -unit.risk, unit.score, path, unit.line

    return sorted(units, key=rank)


def with_repeats(units: Sequence[Placed]) -> list[tuple[Placed, list[Placed]]]:
    """The units to list, each with the others that it stands for, if many have the same findings.

    A doubt says little without its text, so two are the same only if their texts are too.
    """

    def kind(placed: Placed) -> Hashable:
        _, unit = placed
        texts = (unit.source, unit.target) if any(x.by_judge for x in unit.findings) else ()
        return frozenset((x.check, x.message, x.quote) for x in unit.findings), unit.pending, texts

    return once_each(units, kind)


def once_each(items: Sequence[T], kind: Callable[[T], Hashable]) -> list[tuple[T, list[T]]]:
    """The items in order. Where many are of one kind, the first stands for the others, which come with it."""
    kinds = list(map(kind, items))
    counts = Counter(kinds)
    groups: defaultdict[Hashable, list[T]] = defaultdict(list)
    for number, (item, key) in enumerate(zip(items, kinds, strict=True)):
        groups[(key,) if counts[key] >= _MANY else number].append(item)
    return [(first, others) for first, *others in groups.values()]


def flagged_units(result: LanguageResult) -> list[Placed]:
    """Every unit of the result that has findings, in reading order."""
    return in_reading_order((page.target, unit) for page in result.pages for unit in page.flagged)

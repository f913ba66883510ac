"""The order in which a person meets flagged units: in doubt, pending, the rest."""

from collections.abc import Iterable
from dataclasses import dataclass

from para_bot.results import Flagged, LanguageResult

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


def flagged_units(result: LanguageResult) -> list[Placed]:
    """Every unit of the result that has findings, in reading order."""
    return in_reading_order((page.target, unit) for page in result.pages for unit in page.flagged)

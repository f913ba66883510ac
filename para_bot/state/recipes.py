"""Which model, style and prompt made a unit, and whether that makes it outdated."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import structs

from para_bot.state.model import BlockRecord, Checkpoint, UnitRecord


class Recipe(NamedTuple):
    """What a translation is made with. All is empty for a unit of a release that did not record it."""

    model: str = ""
    style: str = ""  # a digest; empty if none is set
    prompt: str = ""  # a digest of the repository's own; empty for the built-in one, whatever its wording

    def __str__(self) -> str:
        """Return it as the state stores it."""
        return "|".join(self)


def read_recipe(stored: str) -> Recipe:
    return Recipe(*stored.rsplit("|", 2))


def is_outdated(unit: UnitRecord, recipe: str) -> bool:
    """Return whether a redo with `recipe` may replace a unit, given that it is not a person's."""
    return _is_replaceable(unit) and recipe not in (unit.recipe, unit.outlasted)


def count_outdated(records: Iterable[BlockRecord], recipe: str) -> int:
    return sum(is_outdated(unit, recipe) for block in records if not block.person for unit in block.units)


def with_recipes(checkpoint: Checkpoint, records: Iterable[BlockRecord]) -> Checkpoint:
    """Return the checkpoint as it is stored: with what `outdated_by_recipe` needs, for any later recipe."""
    units = (unit for block in records if not block.person for unit in block.units if _is_replaceable(unit))
    counts = Counter(f"{unit.recipe}\n{unit.outlasted}".rstrip("\n") for unit in units)
    plain = structs.replace(checkpoint, totals=structs.replace(checkpoint.totals, outdated=0), recipes=None)
    return plain if dict(counts) == _counts(plain) else structs.replace(plain, recipes=dict(counts))


def outdated_by_recipe(checkpoint: Checkpoint, recipe: str) -> Counter[str]:
    """Return a page's outdated units by the recipe that made them, without reading its records."""
    found: Counter[str] = Counter()
    for key, units in _counts(checkpoint).items():
        made_by, _, outlasted = key.partition("\n")
        if recipe not in (made_by, outlasted) and units > 0:
            found[made_by] += units
    return found


def _counts(checkpoint: Checkpoint) -> Mapping[str, int]:
    if checkpoint.recipes is not None:
        return checkpoint.recipes
    return {"": checkpoint.totals.machine} if checkpoint.totals.machine else {}


def _is_replaceable(unit: UnitRecord) -> bool:
    return unit.status == "done" and not (unit.accepted or unit.keeps_reviewed)

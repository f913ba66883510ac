"""How likely a translated block is to belong to a source block, knowing neither language."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from para_bot.document.format import Layout
from para_bot.document.page import Block
from para_bot.similarity import likeness
from para_bot.sync.align.traits import Traits

if TYPE_CHECKING:
    from para_bot.sync.align.clues import Clues, Table

SURE = 4.0  # a score that length and shape cannot reach without shared code, links, numbers or names
_IMPOSSIBLE = -100.0
_TILE = 256  # blocks of each side whose clues are weighed together; a long page needs few of its tiles


class Evidence:
    """A `Scorer` of source blocks against translated ones: roughly the log of the odds that two pair."""

    def __init__(
        self, source: Sequence[Block], target: Sequence[Block], layout: Layout, length_ratio: float
    ) -> None:
        self.source = [Traits.of(block, layout) for block in source]
        self.target = [Traits.of(block, layout) for block in target]
        self._length_ratio = length_ratio
        self._tiles: dict[tuple[int, int], Table] = {}

    @cached_property
    def clues(self) -> "Clues":
        from para_bot.sync.align.clues import Clues  # it loads numpy, which most runs do without

        return Clues(self.source, self.target, self._length_ratio)

    def __call__(self, i: int, j: int) -> float:
        a, b = self.source[i], self.target[j]
        if (odds := _without_clues(a, b)) is not None:
            return odds
        return _with_ids(a, b, self._tile(i // _TILE, j // _TILE).item(i % _TILE, j % _TILE))

    def shortlist(self, i: int, among: Sequence[int], floor: float) -> list[int]:
        """Return those of a run of translated blocks that may score above `floor`. Keys are left out."""
        a = self.source[i]
        block = a.block
        if not block.units or block.is_keyed or block.label or (block.heading and block.heading.id):
            return [j for j in among if self.target[j].kind == a.kind]
        first, last, found = among[0], among[-1], []
        for n in range(first // _TILE, last // _TILE + 1):
            [columns] = (self._tile(i // _TILE, n)[i % _TILE] > floor).nonzero()
            found += [j for column in columns.tolist() if first <= (j := n * _TILE + column) <= last]
        return [j for j in found if self.target[j].kind == a.kind]

    def score(self, a: Traits, b: Traits) -> float:
        """Return the log-odds that `b` translates `a`, where either may be several of the page's blocks."""
        odds = _without_clues(a, b)
        return _with_ids(a, b, self.clues.odds([a], [b]).item()) if odds is None else odds

    def _tile(self, down: int, across: int) -> "Table":
        if (down, across) not in self._tiles:
            sources, targets = self.source[down * _TILE :][:_TILE], self.target[across * _TILE :][:_TILE]
            self._tiles[down, across] = self.clues.odds(sources, targets)
        return self._tiles[down, across]


def _without_clues(ours: Traits, theirs: Traits) -> float | None:
    """Return the log-odds for blocks of different kinds, for keys and labels, and for those with no prose."""
    a, b = ours.block, theirs.block
    if ours.kind != theirs.kind or a.name != b.name:
        return _IMPOSSIBLE
    if a.is_keyed or (a.label and a.units and a.label == b.label):
        return SURE + 1
    if a.units or b.units:
        return None
    alike = 1.0 if a.key == b.key else likeness(a.body, b.body) * 0.9
    return (10 if len(a.body) > 20 else 7) * (alike - 0.25) + 2 * (a.kind == "divider")


def _with_ids(a: Traits, b: Traits, odds: float) -> float:
    """Return the log-odds, raised for headings that have the same id."""
    ours, theirs = a.block.heading, b.block.heading
    return max(odds, SURE + 1) if ours and theirs and ours.id and ours.id == theirs.id else odds

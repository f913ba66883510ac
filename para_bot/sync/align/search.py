"""Finds the blocks that a state recorded in the translation as it is now, after people's edits."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec import Struct

from para_bot.document.page import Block
from para_bot.sequences import gaps, in_order, longest_in_order, match, widen
from para_bot.similarity import ALIKE, RELATED, SPLIT_OR_JOINED, TIE_BREAK, likeness
from para_bot.state.model import BlockRecord
from para_bot.sync.align.containers import snap_container_edges
from para_bot.tags import strip_tags


class Recorded(NamedTuple):
    """One record of a state, with the source block that it holds."""

    record: BlockRecord
    old: Block | None  # its source; None for a person's addition

    @property
    def wording(self) -> str:
        """What the translation said when the state was written."""
        if self.record.excerpt:
            return self.record.excerpt
        translated = " ".join(strip_tags(unit.text) for unit in self.record.units).strip()
        return translated or (self.old.wording if self.old else "")


class Found(Struct, frozen=True):
    """The result of `find_records`. Records and blocks are named by their indices."""

    owners: dict[int, int]  # the record of each block that has one
    joined: set[int]  # the records whose paragraph a person has joined to the one before
    certain: dict[int, bool]  # for the records about whose pairing the search learnt something


class _Sought(NamedTuple):
    """A block that the translation had. A record has several if a person split its paragraph."""

    owner: int  # the index of its record
    old: Block | None
    fingerprint: str
    wording: str
    is_whole: bool  # whether it is its record's only block


def find_records(
    recorded: Sequence[Recorded],
    blocks: Sequence[Block],
    fingerprints: Sequence[str],
    new: Container[int] = (),
) -> Found:
    """Return which record each block belongs to. Those in `new` are known to be no edit of an older one.

    Equal and similar blocks pair first, then the paragraphs that people split or joined, and last the
    blocks that were rewritten in their place.
    """
    search = _Search(recorded, blocks, fingerprints, new)
    pairs = search.similar_pairs()
    found = Found({j: search.sought[i].owner for i, j in pairs.items()}, set(), {})
    taken = set(pairs)  # of `search.sought`
    for i, j in sorted(pairs.items()):
        sought = search.sought[i]
        if sought.fingerprint == fingerprints[j] or not blocks[j].is_paragraph or not sought.old:
            continue
        if len(pieces := search.split_around(i, j, found.owners)) > 1:
            found.owners.update(dict.fromkeys(pieces, sought.owner))
            found.certain[sought.owner] = True
        if len(parts := search.joined_around(i, j, taken)) > 1:
            first, *others = (search.sought[n].owner for n in parts)
            found.owners.update(dict.fromkeys(pieces, first))
            found.certain[first] = True
            found.joined.update(others)
            taken.update(parts)
    for these, those in gaps(longest_in_order(pairs), len(search.sought), len(blocks)):
        left, right = [i for i in these if i not in taken], [j for j in those if j not in found.owners]
        for owner, j, is_guess in search.rewrites(left, right):
            found.owners[j] = owner
            if is_guess:
                found.certain[owner] = False
    return found


class _Search:
    """Compares the blocks that the translation had, `i`, with those that it has, `j`."""

    def __init__(
        self,
        recorded: Sequence[Recorded],
        blocks: Sequence[Block],
        fingerprints: Sequence[str],
        new: Container[int],
    ) -> None:
        self._blocks, self._fingerprints, self._new = blocks, fingerprints, new
        self.sought = [
            _Sought(n, each.old, fingerprint, each.wording, len(each.record.seen) == 1)
            for n, each in enumerate(recorded)
            for fingerprint in each.record.seen
        ]

    def similar_pairs(self) -> dict[int, int]:
        """Return the block for each sought one that is still there, as it was or much alike."""
        # Equal values in two items of a list have one fingerprint, so their keys tell them apart.
        keys = [each.old.name if each.old and each.old.is_keyed else "" for each in self.sought]
        known = set(keys)
        sought = [each.fingerprint + key for each, key in zip(self.sought, keys, strict=True)]
        present = zip(self._fingerprints, self._blocks, strict=True)
        pairs = match(sought, [own + x.name * (x.name in known) for own, x in present], self._near, self._far)
        evident = {i: j for i, j in pairs.items() if self._is_evident(i, j)}
        return snap_container_edges(evident, self._fingerprints, self._blocks)

    def split_around(self, i: int, j: int, owners: dict[int, int]) -> range:
        """Return the paragraphs around `j` that together say what `i` said."""
        blocks = self._blocks

        def may_add(n: int) -> bool:
            free = 0 <= n < len(blocks) and n not in owners and blocks[n].is_paragraph
            return free and blocks[n if n > j else n + 1].continues

        def fit(span: slice) -> float:
            return likeness(self.sought[i].wording, " ".join(block.wording for block in blocks[span]))

        return widen(j, may_add, fit, SPLIT_OR_JOINED)

    def joined_around(self, i: int, j: int, taken: set[int]) -> range:
        """Return the sought paragraphs around `i` that together said what `j` says."""

        def may_add(n: int) -> bool:
            if not 0 <= n < len(self.sought) or n in taken:
                return False
            old = self.sought[n].old
            return bool(old and old.is_paragraph) and self.sought[n].is_whole and self.sought[i].is_whole

        def fit(span: slice) -> float:
            return likeness(" ".join(each.wording for each in self.sought[span]), self._blocks[j].wording)

        return widen(i, may_add, fit, SPLIT_OR_JOINED)

    def rewrites(self, left: list[int], right: list[int]) -> list[tuple[int, int, bool]]:
        """Return the record and the block of each rewrite within one gap, and whether it is a guess.

        One new paragraph in the place of one old is certain. If two stand in the place of one, it is a guess.
        """
        pairs = dict(in_order(left, right, self._near))
        spare_kinds = {self._blocks[j].kind for j in set(right) - set(pairs.values())}
        spare_kinds |= {old.kind for i in left if i not in pairs and (old := self.sought[i].old)}
        return [(self.sought[i].owner, j, self._blocks[j].kind in spare_kinds) for i, j in pairs.items()]

    def _is_evident(self, i: int, j: int) -> bool:
        """Return whether a pair is shown by its text or its key, and not merely by its place."""
        unchanged = self.sought[i].fingerprint == self._fingerprints[j]
        return unchanged or self._blocks[j].is_keyed or self._likeness(i, j) >= RELATED

    def _likeness(self, i: int, j: int) -> float:
        return 0 if j in self._new else likeness(self.sought[i].wording, self._blocks[j].wording)

    def _same_kind(self, i: int, j: int) -> bool:
        old, block = self.sought[i].old, self._blocks[j]
        return j not in self._new and (not old or (old.kind, old.name) == (block.kind, block.name))

    def _far(self, i: int, j: int) -> float:
        """Score a pair wherever its blocks stand. It is above 0 only if they are much alike."""
        old = self.sought[i].old
        if old and (old.is_keyed or self._blocks[j].is_keyed):
            return float(self._same_kind(i, j))
        return self._likeness(i, j) - ALIKE

    def _near(self, i: int, j: int) -> float:
        """Score a pair between the same neighbours, where being of one kind is enough."""
        return self._likeness(i, j) + TIE_BREAK if self._same_kind(i, j) else self._far(i, j)

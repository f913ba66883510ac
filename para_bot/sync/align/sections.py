"""Finds the order that a translator gave a page's sections, as when sorting them by their new titles."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from para_bot.document.page import Block
from para_bot.sync.align.evidence import SURE, Evidence, Traits


def in_translators_order(evidence: Evidence) -> list[Block]:
    """Return the source's blocks with each section where the translation has its ids, links and code.

    A section that has none of its own stays after the one before it.
    """
    in_target = _by_marks(evidence.target)
    anchors = {
        i: in_target[marks]
        for marks, i in _by_marks(evidence.source).items()
        if marks in in_target and evidence(i, in_target[marks]) >= SURE
    }
    sections: list[list[int]] = [[]]
    for i, traits in enumerate(evidence.source):
        if traits.block.heading:
            sections.append([])
        sections[-1].append(i)
    places = [-1.0]
    for section in sections[1:]:
        places.append(median([anchors[i] for i in section if i in anchors] or places[-1:]))
    return [
        evidence.source[i].block for _, section in sorted(zip(places, sections, strict=True)) for i in section
    ]


def _by_marks(side: Sequence[Traits]) -> dict[frozenset[str], int]:
    """Return the index of each block whose marks no other has."""
    counts = Counter(traits.marks for traits in side)
    return {traits.marks: n for n, traits in enumerate(side) if traits.marks and counts[traits.marks] == 1}

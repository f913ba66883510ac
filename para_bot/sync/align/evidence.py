"""How likely a translated block is to belong to a source block, knowing neither language."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from para_bot.document.format import Layout
from para_bot.document.page import Block, Kind
from para_bot.similarity import likeness, stems

SURE = 4.0  # a score that length and shape cannot reach without shared code, links, numbers or names
_IMPOSSIBLE = -100.0
# Log-odds for each clue of `Evidence.clues`, as `benchmarks/alignment.py --fit` gives them.
WEIGHTS = (0.4, -0.8, -0.7, -1.0, -0.4, 2.1, -1.5, 1.8, -1.7, -0.1, -0.4, -0.4, 1.3)
_PUNCTUATION = str.maketrans("。：？؟！…（«„“「", '.:??!.(""""', "\u200e\u200f\u202b\u202c")
_SYMBOL = re.compile("[0-9]+|[\u2190-\u2bff\U0001f000-\U0001faff]")
_SENTENCE_END = re.compile(r"[.?!](?![A-Za-z0-9.])")


@dataclass(frozen=True, slots=True)
class Traits:
    """What a block has that translating does not change much."""

    block: Block
    kind: Kind  # as a reader sees it
    shape: str
    marks: frozenset[str]  # code, link targets, ids, numbers and emoji
    words: frozenset[str]  # see `stems`
    length: int
    ending: str
    counts: tuple[int, ...]  # of sentences, brackets and tags

    @classmethod
    def of(cls, block: Block, layout: Layout) -> "Traits":
        prose = block.wording
        kind, shape, marks = layout.landmarks(block)
        plain = prose.translate(_PUNCTUATION).rstrip()
        tags = sum(tag.kind != "char" for unit in block.units for tag in unit.phrase.tags.values())
        counts = len(_SENTENCE_END.findall(plain)), plain.count("(") + ('"' in plain), tags
        ending = plain[-1:] if plain[-1:] in ".:?!" else ""
        marks = marks.union(_SYMBOL.findall(prose))
        return cls(block, kind, shape, marks, stems(prose), len(prose), ending, counts)

    def __add__(self, other: "Traits") -> "Traits":
        """Return the traits of two paragraphs read as one."""
        counts = tuple(a + b for a, b in zip(self.counts, other.counts, strict=True))
        marks, words, length = self.marks | other.marks, self.words | other.words, self.length + other.length
        return replace(self, marks=marks, words=words, length=length, ending=other.ending, counts=counts)


class Evidence:
    """A `Scorer` of source blocks against translated ones: roughly the log of the odds that two pair."""

    def __init__(
        self, source: Sequence[Block], target: Sequence[Block], layout: Layout, length_ratio: float
    ) -> None:
        self.source = [Traits.of(block, layout) for block in source]
        self.target = [Traits.of(block, layout) for block in target]
        in_source, in_target = _frequencies(self.source), _frequencies(self.target)
        # What is rare on the page tells more. A word that both sides have about as often is one that
        # translators copy, so its absence tells too.
        self._rarity = {key: 1 / math.sqrt(count) for key, count in in_target.items()}
        self._copied = {
            key: min(in_source[key], in_target[key]) / max(in_source[key], in_target[key])
            for key in in_source | in_target
        }
        self._target_only = in_target.keys() - in_source.keys()
        self._target_is_latin = len(self._target_only) > 0.3 * len(in_target)
        self._length_ratio = length_ratio

    def __call__(self, i: int, j: int) -> float:
        return self.score(self.source[i], self.target[j])

    def score(self, a: Traits, b: Traits) -> float:
        """Return the log-odds that `b` translates `a`."""
        if a.kind != b.kind or a.block.name != b.block.name:
            return _IMPOSSIBLE
        if a.block.is_keyed or (a.block.units and a.block.label and a.block.label == b.block.label):
            return SURE + 1
        if not a.block.units and not b.block.units:
            alike = 1.0 if a.block.key == b.block.key else likeness(a.block.body, b.block.body) * 0.9
            return (10 if len(a.block.body) > 20 else 7) * (alike - 0.25) + 2 * (a.block.kind == "divider")
        odds = sum(weight * clue for weight, clue in zip(WEIGHTS, self.clues(a, b), strict=True))
        ours, theirs = a.block.heading, b.block.heading
        return max(odds, SURE + 1) if ours and theirs and ours.id and ours.id == theirs.id else odds

    def clues(self, a: Traits, b: Traits) -> tuple[float, ...]:
        """Return the features of a pair of blocks with prose, one for each of `WEIGHTS`."""
        usual_error = 0.12 + 1.2 / math.sqrt(a.length + 4)
        length_error = math.log((b.length + 2) / (a.length * self._length_ratio + 2)) / usual_error
        sentences, brackets, tags = (min(3, abs(x - y)) for x, y in zip(a.counts, b.counts, strict=True))
        return (
            1.0,
            a.shape != b.shape,
            a.block.depth != b.block.depth or len(a.block.units) != len(b.block.units),
            a.ending != b.ending,
            min(10.0, length_error * length_error),
            min(3.0, sum(self._rarity[key] for key in a.marks & b.marks)),
            min(3, len(a.marks ^ b.marks)) + tags / 2,
            min(5.0, sum(self._rarity[key] for key in a.words & b.words)),
            min(4.0, sum(self._copied[key] ** 2 for key in a.words ^ b.words)),
            0 if self._target_is_latin else min(3, len(b.words & self._target_only)),
            sentences,
            brackets,
            math.log(a.length + 4) / 4,
        )


def _frequencies(blocks: Sequence[Traits]) -> Counter[str]:
    """Return how many blocks have each mark and word."""
    return Counter(key for traits in blocks for key in traits.marks | traits.words)

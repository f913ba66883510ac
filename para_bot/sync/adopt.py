"""Pairs a translation that has no state with its source: by structure, code, links, numbers and length."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from para_bot.markdown import Block, Page
from para_bot.sync.align import Pairs, gaps, in_order, likeness
from para_bot.sync.items import Item, continues, is_paragraph, wording

_NO = -100.0
_RUN_BONUS = 1.5
SURE = 4.0  # a score that length and shape cannot reach without shared code, links, numbers or names
_ENDINGS = str.maketrans("。：？！…", ".:?!.")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_]{2,}")


@dataclass(frozen=True, slots=True)
class Traits:
    """What a block has that translating does not change much."""

    block: Block
    shape: str
    marks: frozenset[str]  # code, link targets, numbers
    words: frozenset[str]  # the starts of words in Latin letters: names and cognates
    length: int
    ending: str

    @classmethod
    def of(cls, block: Block) -> "Traits":
        prose = wording(block)
        marks = set(re.findall(r"\d+", prose))
        for unit in block.units:
            for tag in unit.phrase.tags.values():
                # A link may have been pointed at the language's own folder or anchor.
                key = re.sub(r"\]\([^)#]*/(?=[^/)#]+/?[)#])|#[^)]*(?=\))", "", tag.key)
                marks.update([key] if tag.kind != "char" else [])
        if block.heading:
            marks.update(filter(None, [block.heading.id, *re.findall(r'id="([^"]+)"', block.frame[0])]))
            shape = str(block.heading.level)
        else:
            frame = "|".join(block.frame) if block.kind != "row" else str(block.body.count("|"))
            shape = re.sub(r"\s", "", re.sub(r"^([\s>]*)[-+*] ", r"\1-", frame))
        words = frozenset(word[:5].lower() for word in _WORD.findall(prose))
        ending = prose.rstrip()[-1:].translate(_ENDINGS)
        return cls(block, shape, frozenset(marks), words, len(prose), ending if ending in ".:?!" else "")

    def __add__(self, other: "Traits") -> "Traits":
        marks, words = self.marks | other.marks, self.words | other.words
        return replace(self, marks=marks, words=words, length=self.length + other.length, ending=other.ending)


class Comparison:
    """Scores a source block against a translated one: roughly the log of the odds that they pair."""

    def __init__(self, source: Sequence[Block], target: Sequence[Block], ratio: float) -> None:
        self.source, self.target = [Traits.of(b) for b in source], [Traits.of(b) for b in target]
        self.ratio = ratio
        counts = Counter(key for traits in self.target for key in traits.marks | traits.words)
        # What is rare on the page tells more.
        self.weight = {key: 1 / math.sqrt(count) for key, count in counts.items()}

    def __call__(self, i: int, j: int) -> float:
        return self.score(self.source[i], self.target[j])

    def score(self, a: Traits, b: Traits) -> float:
        if a.block.kind != b.block.kind or a.block.name != b.block.name:
            return _NO
        if a.block.kind == "front":
            return 10.0
        if not a.block.units and not b.block.units:
            alike = 1.0 if a.block.key == b.block.key else likeness(a.block.body, b.block.body) * 0.9
            return (8 if len(a.block.body) > 20 else 5) * (alike - 0.25) + (a.block.kind == "divider")
        score = (
            0.5 if a.shape == b.shape else -2.5 + 2 * likeness(a.shape, b.shape) * (a.block.kind != "heading")
        )
        score -= 0.7 * (a.block.depth != b.block.depth) + 1.0 * (len(a.block.units) != len(b.block.units))
        score += 0.5 if a.ending == b.ending else -1.0
        score += sum(3.0 * self.weight[key] for key in a.marks & b.marks) - 0.7 * min(
            4, len(a.marks ^ b.marks)
        )
        score += min(5.0, sum(1.2 * self.weight[key] for key in a.words & b.words))
        spread = 0.16 + 1.5 / math.sqrt(a.length + 4)
        error = math.log((b.length + 2) / (a.length * self.ratio + 2)) / spread
        return score + 1.5 - min(8.0, error * error)


def _pairs(compare: Comparison) -> Pairs:
    """Front-matter keys pair by name, in any order; the rest in order."""
    source, target = compare.source, compare.target
    keys = {traits.block.name: j for j, traits in enumerate(target) if traits.block.kind == "front"}
    front = [
        (i, keys.pop(t.block.name))
        for i, t in enumerate(source)
        if t.block.kind == "front" and t.block.name in keys
    ]
    left = [i for i, traits in enumerate(source) if traits.block.kind != "front"]
    right = [j for j, traits in enumerate(target) if traits.block.kind != "front"]
    return front + in_order(left, right, lambda i, j: compare(i, j) + 0.5, _RUN_BONUS)


def adopt(source: Page, target: Page, ratio: float) -> list[Item]:
    """Items in the translation's order. All is a person's; source blocks that it lacks are `missing`."""
    compare = Comparison(source.blocks, target.blocks, ratio)
    pairs = dict(_pairs(compare))
    items = {j: Item(None, source.blocks[i], (target.blocks[j],), person=True) for i, j in pairs.items()}
    joined: set[int] = set()
    absorbed: set[int] = set()
    body = sorted((i, j) for i, j in pairs.items() if source.blocks[i].kind != "front")
    for these, those in gaps(body, len(source.blocks), len(target.blocks)):
        i, j = these.start - 1, those.start - 1
        if pairs.get(i) == j and is_paragraph(source.blocks[i]) and bool(these) != bool(those):
            # The translator may have made one paragraph of two, or two of one.
            a, b = compare.source[i], compare.target[j]
            after = compare.source[i + 1] if these else compare.target[j + 1]
            together = compare.score(a + after, b) if these else compare.score(a, b + after)
            if continues(after.block) and together > max(compare(i, j), 0) + 3:
                (joined if these else absorbed).add(i + 1 if these else j + 1)
                items[j].target += () if these else (after.block,)
                continue
        spare = {source.blocks[n].kind for n in these} | {target.blocks[n].kind for n in those}
        for near_i, near_j in ((i, j), (these.stop, those.stop)):
            if (
                pairs.get(near_i) == near_j
                and source.blocks[near_i].kind in spare
                and compare(near_i, near_j) < 1.5
            ):
                items[near_j].link = "unsure"
    followers: dict[int, list[Item]] = {}
    leader = -1
    for i, block in enumerate(source.blocks):
        if i in pairs:
            leader = pairs[i]
        else:
            missing = Item(None, block, person=i in joined, link="joined" if i in joined else "missing")
            followers.setdefault(leader, []).append(missing)
    out = followers.get(-1, [])
    for j, block in enumerate(target.blocks):
        if j not in absorbed:
            out += [items.get(j) or Item(target=(block,), person=True, edited=True), *followers.get(j, [])]
    return out

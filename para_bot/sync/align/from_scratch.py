"""Aligns a translation that has no state with its source: by structure, code, links, numbers and length."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from statistics import median

from para_bot.document.format import Format, Layout
from para_bot.document.page import Block, Page
from para_bot.sequences import BAND, Pairs, Scorer, best_first, contested, gaps, in_order
from para_bot.sync.align.citations import Citations, find_citations
from para_bot.sync.align.containers import snap_container_edges
from para_bot.sync.align.evidence import SURE, Evidence
from para_bot.sync.align.model import Added, Joined, Matched, OldRow, Omitted, Untranslated
from para_bot.sync.align.traits import Traits

# Log-odds, as `Evidence` gives them.
_RUN_BONUS = 1.25  # for a pair that directly follows another
_BAR = 0.5  # what a pair needs, with what its neighbours lend it
_DOUBT = 1.0  # a pair under this, beside a block that found no partner, is a guess
_MARGIN = 2.0  # and so is one whose alignment leads the next best by less than this
_JOIN_GAIN = 3.0  # how much better a pair must be with one more paragraph, to take it
_BAR_IN_PLACE = -6  # what a pair needs to be certain where both sides have the same kinds of block left
_BAR_FOR_GUESS = -3  # and to be a guess where they have not
_CITED = 8.0  # for a block that stands with the comment which cites its source, and against any other
_NARROW_BAND = 8  # blocks, by which a partner can be off where both sides have the same structure
# Shares of a page.
_IN_STEP = 0.75  # of blocks that are paired, above which a translation is taken to follow its source
_ADDS_LITTLE = 0.95  # of its own blocks that have a place in the source, for the same

_OTHER_VERSION = "The comment beside this text quotes another version of the source."


@lru_cache(maxsize=2)  # the search for a translation's base tries each later source against the same rows
def adopt(source: Page, target: Page, fmt: Format, length_ratio: float) -> Sequence[OldRow]:
    """Return the rows in the translation's order. All of its text counts as a person's."""
    asides = _asides(source.blocks, target.blocks, fmt.layout)
    shown = [block for block in target.blocks if block.line not in asides]
    attempts = [Evidence(source.blocks, shown, fmt.layout, length_ratio)]
    if (reordered := _in_translators_order(attempts[0])) != list(source.blocks):
        attempts.append(Evidence(reordered, shown, fmt.layout, length_ratio))
    citations = find_citations(source.blocks, target.blocks, fmt)
    return max(
        (_rows(evidence, citations, target, asides) for evidence in attempts),
        key=lambda rows: sum(isinstance(row, Matched) and row.certain for row in rows),
    )


def _rows(evidence: Evidence, citations: Citations, target: Page, asides: set[int]) -> list[OldRow]:
    """Return the rows for the source's blocks in the order in which `evidence` has them."""
    source, shown = ([traits.block for traits in side] for side in (evidence.source, evidence.target))
    body, guessed = _body_pairs(evidence, citations)
    pairs = dict(_key_pairs(source, shown) + body)
    joined, split, doubted = _read_gaps(evidence, body, pairs, asides)
    moved = _moved_pairs(evidence, body, {*pairs, *joined}, {*pairs.values(), *split})
    defined = {block.label for block in target.blocks if block.label}
    has_front_matter = any(block.role == "opens keys" for block in source)
    unpaired: dict[int, list[OldRow]] = {}  # source blocks, by the line of the block that they follow
    matched: dict[int, Matched] = {}
    line = 0
    for i, block in enumerate(source):
        cited = citations.get(block.line)
        if i in pairs:
            j = pairs[i]
            blocks, line = tuple(shown[j : j + 2 if j + 1 in split else j + 1]), shown[j].line
            certain = i not in guessed and (i not in doubted or bool(cited))
            mismatch = _OTHER_VERSION if cited and not cited.is_of(block) else ""
            matched[line] = Matched(block, block, blocks, by_person=True, certain=certain, mismatch=mismatch)
        elif i in moved:
            text, certain = shown[moved[i]], evidence(i, moved[i]) >= SURE
            matched[text.line] = Matched(block, block, (text,), by_person=True, certain=certain)
        elif i in joined:
            unpaired.setdefault(line, []).append(Joined(block, block))
        elif cited or block.label in defined or (block.is_keyed and has_front_matter):
            unpaired.setdefault(line, []).append(Omitted(block, block, edited=bool(cited)))
        else:
            unpaired.setdefault(line, []).append(Untranslated(block))
    rows, split_off = unpaired.get(0, []), {shown[j].line for j in split}
    for block in target.blocks:
        if block.line not in split_off:
            rows += [matched.get(block.line) or Added((block,), edited=True), *unpaired.get(block.line, [])]
    return rows


def _asides(source: Sequence[Block], target: Sequence[Block], layout: Layout) -> set[int]:
    """Return the lines of the translation's own comments, such as `<!-- check this -->`."""
    shared = {block.key for block in source}
    return {block.line for block in target if block.key not in shared and layout.comment_text(block)}


def _key_pairs(source: Sequence[Block], target: Sequence[Block]) -> Pairs:
    """Return the pairs of front-matter keys, which go by name and in any order."""
    places = {block.name: j for j, block in enumerate(target) if block.is_keyed}
    pairs = []
    for i, block in enumerate(source):
        if block.is_keyed and block.name in places:
            pairs.append((i, places.pop(block.name)))
    return pairs


def _body_pairs(evidence: Evidence, citations: Citations) -> tuple[Pairs, set[int]]:
    """Return the pairs of all other blocks, and the source blocks whose partner could as well be another."""
    source, target = evidence.source, evidence.target
    left, right = _unkeyed(source, range(len(source))), _unkeyed(target, range(len(target)))
    shapes, blocks = [traits.shape for traits in target], [traits.block for traits in target]
    same_shape = [source[i].shape for i in left] == [shapes[j] for j in right]
    likely = partial(evidence.shortlist, floor=_BAR - _RUN_BONUS - _CITED * bool(citations))

    def attempt(score: Scorer) -> tuple[float, Scorer, Scorer, Pairs]:
        gain = cache(lambda i, j: score(i, j) - _BAR)
        found = in_order(left, right, gain, _RUN_BONUS, _NARROW_BAND if same_shape else BAND, likely)
        return sum(gain(i, j) for i, j in found), score, gain, found

    _, score, gain, best = max(map(attempt, _scorers(evidence, citations)), key=lambda each: each[0])
    pairs = sorted(snap_container_edges(dict(best), shapes, blocks).items())
    ambiguous = set() if same_shape else contested(left, right, gain, _RUN_BONUS, _MARGIN, likely)
    guessed = {i for i, j in pairs if i in ambiguous and source[i].block.units and score(i, j) < SURE}
    in_place, guesses = _pairs_by_place(evidence, pairs)
    # Where a translation adds next to nothing, a block of the right kind in the right place is a free
    # rendering, however much the source has grown since.
    adds_little = len(pairs) + len(in_place) + len(guesses) >= _ADDS_LITTLE * len(right)
    in_step = adds_little or same_shape or len(pairs) >= _IN_STEP * max(len(left), len(right))
    guesses = guesses if adds_little else []
    guessed.update(i for i, _ in guesses)
    guessed.update(i for i, j in in_place if not (in_step and _fits_in_place(evidence, i, j)))
    return sorted(pairs + in_place + guesses), guessed


def _scorers(evidence: Evidence, citations: Citations) -> list[Scorer]:
    """Return a scorer for each way to read the comments: as before their translations, or as after them."""
    if not citations:
        return [evidence]
    comments = sorted({cited.comment.line for cited in citations.values()})
    above = [bisect(comments, traits.block.line) for traits in evidence.target]  # how many comments
    numbers = {line: n for n, line in enumerate(comments)}

    def scorer(passed: int) -> Scorer:
        def score(i: int, j: int) -> float:
            if not (cited := citations.get(evidence.source[i].block.line)):
                return evidence(i, j)
            is_beside = numbers[cited.comment.line] + passed == above[j]
            return evidence(i, j) + (_CITED if is_beside else -_CITED)

        return score

    return [scorer(1), scorer(0)]


def _unkeyed(side: list[Traits], indices: range) -> list[int]:
    """Return those of `indices` whose blocks are not front matter."""
    return [n for n in indices if not side[n].block.is_keyed]


def _fits_in_place(evidence: Evidence, i: int, j: int) -> bool:
    a, b = evidence.source[i], evidence.target[j]
    return (a.kind == "heading" and a.shape == b.shape) or evidence(i, j) > _BAR_IN_PLACE


def _pairs_by_place(evidence: Evidence, pairs: Pairs) -> tuple[Pairs, Pairs]:
    """Return more pairs from the gaps between `pairs`: those that their place shows, and mere guesses.

    If both sides have a heading and then a paragraph left in a gap, those pair by place. So they do if only
    the translation has a `<div dir="rtl">` around them.
    """
    source, target = evidence.source, evidence.target

    def guess(i: int, j: int) -> float:
        return -1 if source[i].block.is_container_edge else evidence(i, j) - _BAR_FOR_GUESS

    def are_alike(left: list[int], right: list[int]) -> bool:
        return [source[i].kind for i in left] == [target[j].kind for j in right]

    in_place: Pairs = []
    guesses: Pairs = []
    for these, those in gaps(pairs, len(source), len(target)):
        left, right = _unkeyed(source, these), _unkeyed(target, those)
        prose = [i for i in left if source[i].block.units], [j for j in right if target[j].block.units]
        if are_alike(left, right):
            in_place += zip(left, right, strict=True)
        elif prose[0] and are_alike(*prose):
            in_place += zip(*prose, strict=True)
        else:
            guesses += in_order(left, right, guess)
    return in_place, guesses


def _moved_pairs(evidence: Evidence, body: Pairs, paired: set[int], taken: set[int]) -> dict[int, int]:
    """Return the pairs of prose that are out of order, as in a list that was sorted anew."""

    def loose(side: list[Traits], done: set[int]) -> list[int]:
        return [n for n in _unkeyed(side, range(len(side))) if n not in done and side[n].block.units]

    sources, texts = [i for i, _ in body], [j for _, j in body]

    def gain(i: int, j: int) -> float:
        if (marks := evidence.source[i].marks) and marks == evidence.target[j].marks:
            return evidence(i, j) - _BAR_FOR_GUESS
        is_near = abs(bisect(sources, i) - bisect(texts, j)) <= 1  # one pair at most lies between
        return evidence(i, j) - (_DOUBT if is_near else SURE)

    return best_first(loose(evidence.source, paired), loose(evidence.target, taken), gain)


def _read_gaps(
    evidence: Evidence, body: Pairs, pairs: dict[int, int], asides: set[int]
) -> tuple[set[int], set[int], set[int]]:
    """Return what the unpaired blocks say about the pairs beside them.

    That is the source paragraphs that were joined to the one before, the translated paragraphs that were
    split off the one before, and the source blocks whose partner is in doubt.
    """
    source, target = evidence.source, evidence.target
    joined: set[int] = set()
    split: set[int] = set()
    doubted: set[int] = set()
    for these, those in gaps(body, len(source), len(target)):
        before, after = (these.start - 1, those.start - 1), (these.stop, those.stop)
        may_run_on = bool(these) != bool(those) and before in pairs.items()
        if may_run_on and those:
            lines = range(target[those.start - 1].block.line, target[those.start].block.line)
            may_run_on = asides.isdisjoint(lines)
        if may_run_on and _runs_on(evidence, *before, in_source=bool(these)):
            joined.update(these[:1])
            split.update(those[:1])
            continue
        spare_kinds = {source[i].kind for i in these} | {target[j].kind for j in those}
        for i, j in (before, after):
            if pairs.get(i) != j or source[i].kind not in spare_kinds:
                continue
            beside = these[:1] if i < these.start else these[-1:]
            if evidence(i, j) < _DOUBT or any(_takes_in(evidence, i, j, other) for other in beside):
                doubted.add(i)
    return joined, split, doubted


def _takes_in(evidence: Evidence, i: int, j: int, other: int) -> bool:
    """Return whether translation `j` fits source blocks `i` and `other` together better than `i` alone."""
    first, second = (evidence.source[n] for n in sorted((i, other)))
    both_prose = first.kind == second.kind and bool(first.block.units and second.block.units)
    return both_prose and evidence.score(first + second, evidence.target[j]) > max(evidence(i, j), 0)


def _runs_on(evidence: Evidence, i: int, j: int, *, in_source: bool) -> bool:
    """Return whether the next paragraph on one side belongs to this pair: translators join and split."""
    a, b = evidence.source[i], evidence.target[j]
    following = evidence.source[i + 1] if in_source else evidence.target[j + 1]
    if not (a.block.is_paragraph and b.block.is_paragraph and following.block.continues):
        return False
    together = evidence.score(a + following, b) if in_source else evidence.score(a, b + following)
    return together > max(evidence(i, j), 0) + _JOIN_GAIN


def _in_translators_order(evidence: Evidence) -> list[Block]:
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

"""Keeps a block out of the translation while a person's text in its place may already translate it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from para_bot.document.format import Layout
from para_bot.document.page import Block
from para_bot.sequences import in_order
from para_bot.sync.align.evidence import Evidence
from para_bot.sync.align.model import (
    Added,
    Matched,
    Omitted,
    Row,
    Untranslated,
    is_guess,
    is_unsure,
)

_PLAUSIBLE = -5.0  # log-odds
_LENGTH_FACTOR = 2  # how much longer or shorter a passage may be that a translator gave another structure
_CANDIDATES = 3  # source blocks that the judge is asked about, for each text

Question = tuple[str, str]  # the wording of a source block, and of one that may translate it


class Doubts:
    """Looks at the passages between a page's certain pairs.

    If the page is `adopted`, all of its text is new to the bot; otherwise only what people have just edited.
    """

    def __init__(self, layout: Layout, length_ratio: float, *, adopted: bool) -> None:
        self._layout, self._length_ratio, self._adopted = layout, length_ratio, adopted

    def questions(self, rows: Sequence[Row]) -> Iterator[Question]:
        """Yield the pairs that would settle a doubt if a judge confirmed them."""
        for passage in _passages(rows):
            if not any(map(self._is_fresh, self._loose_texts(passage))):
                continue
            sources = [row.new for row in passage if row.new and row.new.units]
            texts = [
                row for row in self._loose_texts(passage) if len(row.target) == 1 and row.target[0].units
            ]
            evidence = self._evidence(sources, texts)
            for j, row in enumerate(texts):
                # The sources that leave room for every other text's come first.
                low, high = sorted((j, j + len(sources) - len(texts)))
                ranked = sorted(range(len(sources)), key=lambda i: (not low <= i <= high, -evidence(i, j)))
                likely = [sources[i] for i in ranked[:_CANDIDATES] if evidence(i, j) > 2 * _PLAUSIBLE]
                own = [row.new] if row.new and row.new.units and row.new not in likely else []
                yield from ((source.wording, row.target[0].wording) for source in likely + own)

    def resolve(self, rows: Sequence[Row], confirmed: set[Question]) -> list[Row]:
        """Return the rows with the pairs that a judge confirmed, and the blocks still in doubt withheld."""
        settled = [row for passage in _passages(rows) for row in _with_confirmed(passage, confirmed)]
        resolved = [row for passage in _passages(settled) for row in self._withheld(passage)]
        new = [row.new for row in resolved if isinstance(row, Untranslated)]
        if not ((self._adopted or any(map(is_unsure, resolved))) and self._layout.unclosed(new)):
            return resolved
        # Half of a container would tear the page.
        torn = {row for row in resolved if isinstance(row, Untranslated) and row.new.is_container_edge}
        return [Omitted(row.new, row.new) if row.new and row in torn else row for row in resolved]

    def _withheld(self, passage: list[Row]) -> list[Row]:
        texts = self._loose_texts(passage)
        sources = [
            row.new for row in passage if row.new and (isinstance(row, Untranslated) or is_unsure(row))
        ]
        in_doubt = self._may_translate(sources, [row for row in texts if self._is_fresh(row)])
        rows: list[Row] = []
        for row in passage:
            if isinstance(row, Untranslated) and in_doubt:
                row = Omitted(row.new, row.new, edited=True, unsure=True)
            elif isinstance(row, Omitted) and row.unsure and not (texts or row.new.items):
                row = Untranslated(row.new)
            rows.append(row)
        return rows

    def _is_fresh(self, row: Row) -> bool:
        return self._adopted or row.edited

    def _loose_texts(self, passage: list[Row]) -> list[Row]:
        """Return the rows with a text or a code sample of a person's that has no certain source."""
        loose = (row for row in passage if row.by_person and (isinstance(row, Added) or is_guess(row)))
        return [row for row in loose if row.target[0].units or row.target[0].kind == "code"]

    def _may_translate(self, sources: list[Block], texts: list[Row]) -> bool:
        """Return whether one of a person's `texts` may be the translation of one of `sources`.

        On an adopted page a like total length is enough, as where a translator made one paragraph of a list.
        """
        if not (sources and texts):
            return False
        evidence = self._evidence(sources, texts)
        for i, source in enumerate(sources):
            for j, row in enumerate(texts):
                if evidence(i, j) > _PLAUSIBLE and (self._adopted or source.depth == row.target[0].depth):
                    return True
        wanted = self._length_ratio * sum(len(block.wording) for block in sources if block.units)
        spare = sum(len(row.target[0].wording) for row in texts if row.target[0].units and not row.new)
        return self._adopted and wanted / _LENGTH_FACTOR < spare < wanted * _LENGTH_FACTOR

    def _evidence(self, sources: list[Block], rows: list[Row]) -> Evidence:
        return Evidence(sources, [row.target[0] for row in rows], self._layout, self._length_ratio)


def _passages(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Yield each run of rows that have no certain pair, and each other row alone."""

    def is_loose(row: Row) -> bool:
        is_settled = isinstance(row, Matched) and (row.certain or row.joined)
        return not (is_settled or (row.new or row.target[0]).is_keyed)

    for loose, group in groupby(rows, is_loose):
        run = list(group)
        yield from [run] if loose else ([row] for row in run)


def _with_confirmed(passage: list[Row], confirmed: set[Question]) -> list[Row]:
    """Return a passage with the confirmed pairs made certain, and any guess that they cut across undone.

    If text 2 was guessed to translate source 1, and the judge confirms text 1 for source 2, the guess goes.
    """
    sources, texts = [row for row in passage if row.new], [row for row in passage if row.target]

    def is_confirmed(i: int, j: int) -> float:
        new = sources[i].new
        return 1 if new and (new.wording, texts[j].target[0].wording) in confirmed else -1

    if not confirmed or not (pairs := in_order(range(len(sources)), range(len(texts)), is_confirmed)):
        return passage
    rows: list[Row] = []
    i = j = 0
    for next_i, next_j in (*pairs, (len(sources), len(texts))):
        rows += _between(sources[i:next_i], texts[j:next_j], passage)
        if next_i < len(sources) and (new := sources[next_i].new):
            text = texts[next_j]
            if isinstance(text, Matched) and text is sources[next_i]:
                rows.append(replace(text, certain=True))
            else:
                rows.append(Matched(new, new, text.target, by_person=True))
        i, j = next_i + 1, next_j + 1
    return rows


def _between(sources: Sequence[Row], texts: Sequence[Row], passage: list[Row]) -> Iterator[Row]:
    """Yield the rows between two confirmed pairs. A guess stays only if both of its sides are there."""
    for row in passage:
        if row in texts:
            yield row if row in sources or not row.new else Added(row.target, edited=True)
        elif row in sources and row.new:
            yield Untranslated(row.new) if row.target else row

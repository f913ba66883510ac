"""Cuts a page's queries into sections, which are translated side by side.

The cut depends on the text alone, and never on the server: another cut would give other translations.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from para_bot.translate.queries import Query
from para_bot.translate.sizing import BATCH_BYTES, BATCH_QUERIES, size_of

_LEAST_BYTES = 1000  # with less, the prompt around the text would outweigh it
_LAST_SECTIONS = 8  # that the end of a run is spread over, so that a server's slots end together
_OVERSIZE = 1.5  # how much larger a section may be, to keep what stands under one heading together


def cut(queries: Sequence[Query], bytes_to_follow: int = 0) -> list[list[Query]]:
    """The queries in sections. `bytes_to_follow` is about how much text the run has after them.

    A section fills one request where much follows, and half of one where little does. It starts at a heading
    if it can, since only within a section is a query told the translation of the one before it.
    """
    sections: list[list[Query]] = []
    left = bytes_to_follow + _size(queries)
    for _, group in groupby(queries, lambda query: query.page):
        page = list(group)
        most = max(_LEAST_BYTES, min(BATCH_BYTES, left // _LAST_SECTIONS))
        left -= _size(page)
        section: list[Query] = []
        for piece in (piece for passage in _passages(page) for piece in _pieces(passage, most)):
            joined = section + piece
            if not section or piece[0].earlier or _size(joined) > most or len(joined) > BATCH_QUERIES:
                sections.append(section := [])
            section += piece
    return sections


def _passages(page: Sequence[Query]) -> Iterator[list[Query]]:
    """Yield each heading with the queries under it. A revision starts a passage too: it has its old pair."""
    passage: list[Query] = []
    under: tuple[str, ...] = ()
    for query, after in zip(page, (*page[1:], page[-1]), strict=True):
        is_heading = after.headings[:-1] == query.headings
        headings = after.headings if is_heading else query.headings
        if passage and (headings != under or query.earlier):
            yield passage
            passage = []
        passage.append(query)
        under = headings
    yield passage


def _pieces(passage: list[Query], most: int) -> list[list[Query]]:
    """The passage whole, or in pieces of about equal size if it is too long for a section."""
    size = _size(passage)
    share = size if size <= _OVERSIZE * most else size / math.ceil(size / (0.9 * most))
    pieces: list[list[Query]] = [[]]
    filled = 0
    for query in passage:
        if len(pieces[-1]) == BATCH_QUERIES or (filled and filled + size_of(query.text) / 2 > share):
            pieces.append([])
            filled = 0
        pieces[-1].append(query)
        filled += size_of(query.text)
    return pieces


def _size(queries: Sequence[Query]) -> int:
    return sum(size_of(query.text) for query in queries)

"""Source text that stands in a translation. It is work to do, and no person's wording."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from para_bot.document.format import Layout
from para_bot.document.page import Block
from para_bot.results import Note
from para_bot.similarity import adds_words, tokens
from para_bot.sync.align.model import Added, Matched, Row
from para_bot.tags import count_words, strip_tags

_MOSTLY_COPIED = 0.6  # of a page's prose

_WAS_COPY = "This was still in the source language."
_PUT_BACK = "A person put the source text in place of this translation."
_MARK = re.compile(
    r"(?i)\b(?:to[- ]?do|fixme|tbd|wip|xxx)\b|translat|tradu[a-zç]|übersetz|vertal|tłumacz|перев[ео]д"
    r"|перевест|перекла|翻[訳译譯]|[未要待][訳译譯]|번역|çevir|terjemah|ترجم"
)
_ONE_WORD = re.compile("[A-Za-z]{2}")
_LONGEST_MARK = 12  # words


def without_copies(rows: Sequence[Row], layout: Layout, *, has_state: bool) -> tuple[list[Row], list[Note]]:
    """Return the rows with people's copies of the source handed to the bot.

    Someone pastes a new English paragraph into the French page: it is then planned like any text that is not
    translated yet. But one pasted over a current translation may be meant to stay, so it only becomes stale.
    """
    whole = _page_of_copies(rows, has_state=has_state)
    copies = whole or (_pasted(rows, layout) if has_state else _left_untranslated(rows, layout))
    changed: dict[Row, Row] = {}
    notes = []
    for row in copies:
        copy = row.target[0]
        source = row.new if row.new and _copies(copy, row.new) else row.old
        is_marked = copy.wording.strip() != source.wording.strip()
        if not (whole or is_marked) and row.records and row.new and row.old.key == row.new.key:
            changed[row] = replace(row, mismatch=_PUT_BACK)
            continue
        own_words = adds_words(layout.frame_words(copy.frame), layout.frame_words(source.frame))
        if source.key != copy.key or own_words:
            notes.append(Note("replaced", _WAS_COPY, text=copy.body, source=source.body))
        changed[row] = Matched(copy, row.new, row.target, by_person=False)
    return [changed.get(row, row) for row in rows], notes


def is_sentence(block: Block) -> bool:
    """Return whether a block is a sentence, as "Try again." is. "Getting Started" may stay as it is."""
    text = " ".join(strip_tags(unit.plain) for unit in block.units).strip()
    return count_words(text) > (1 if text.endswith(tuple(".!?。！？")) else 5)


def _page_of_copies(rows: Sequence[Row], *, has_state: bool) -> list[Matched]:
    """Return all new copies, labels and quotations too, if they are most of the page.

    Some generators tell people to start a language by copying the source, and a merge may bring it back.
    """
    prose = _prose(rows)
    copies = [row for row in prose if _is_copy(row) and (row.edited or not has_state)]
    is_whole = _length(copies) > _MOSTLY_COPIED * _length(prose) and (len(copies) > 1 or not has_state)
    return copies if is_whole else []


def _left_untranslated(rows: Sequence[Row], layout: Layout) -> list[Matched]:
    """Return the copies in a page that has no state. Tools fill new keys of a file of strings with them."""
    copies = filter(_is_copy, _prose(rows))
    # A message that a program prints may be quoted as it is, with its translation below.
    glossed = {
        row
        for row, below in pairwise(rows)
        if isinstance(below, Added) and below.target[0].is_paragraph and not _is_mark(below.target[0].wording)
    }
    return [
        row
        for row in copies
        if _is_marked(row)
        or (row not in glossed and (row.old.units[0].setting == "string" or _needs_words(row.old, layout)))
    ]


def _pasted(rows: Sequence[Row], layout: Layout) -> list[Matched]:
    """Return the copies that people made since the state was written, even where nothing stood."""
    pasted = []
    for row in _prose(rows):
        was_translated = all(record.status == "done" and record.text for record in row.records)
        differed = not row.records or (was_translated and row.records[0].text != row.target[0].units[0].plain)
        is_work = _is_marked(row) or (differed and (not row.records or _needs_words(row.old, layout)))
        if row.edited and is_work and _is_copy(row):
            pasted.append(row)
    return pasted


def _prose(rows: Sequence[Row]) -> list[Matched]:
    matched = (row for row in rows if isinstance(row, Matched) and not row.joined)
    return [row for row in matched if row.old.units and len(row.target) == 1 and row.target[0].units]


def _is_copy(row: Matched) -> bool:
    return any(source and _copies(row.target[0], source) for source in (row.old, row.new))


def _copies(block: Block, source: Block) -> bool:
    return is_pasted(block.wording, source.wording, is_sentence=is_sentence(source))


def _is_marked(row: Matched) -> bool:
    """Return whether a copy says itself that it is to be translated, as "TODO: Run the server." does."""
    return _is_mark(row.target[0].body) and not _is_mark(row.old.body)


def _needs_words(block: Block, layout: Layout) -> bool:
    return is_sentence(block) and not layout.is_quotation(block)


def _length(rows: list[Matched]) -> int:
    return sum(len(row.old.wording) for row in rows)


def _is_mark(text: str) -> bool:
    """Return whether a text reads like `TODO`, `[to be translated]` or `（未翻訳）`."""
    return bool(_MARK.search(text)) and len(tokens(text)) <= _LONGEST_MARK


def is_pasted(text: str, source: str, *, is_sentence: bool) -> bool:
    """Return whether `text` is `source`, perhaps with a mark before or after it.

    Beside a whole sentence, any word or two is a mark, as in `[EN]`. Beside a label, it may be the label's
    translation, as in `Cache (mémoire)`.
    """
    if text == source:
        return True
    text, source = " ".join(text.split()), " ".join(source.split())
    if not source or source not in text:
        return False
    before, _, after = text.partition(source)
    if _ONE_WORD.match(before[-1:] + source[0]) or _ONE_WORD.match(source[-1] + after):
        return False  # as `Option` in `Optionen`
    rest = f"{before} {after}"
    return _is_mark(rest) or (is_sentence and len(tokens(rest)) <= 2)

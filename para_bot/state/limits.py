"""How large a state may be. A few packed bytes can stand for many, and state is not trusted."""

from collections.abc import Sequence

from msgspec import DecodeError

from para_bot.document.encoding import MAX_PAGE_BYTES, TRANSLATION_GROWTH
from para_bot.document.phrase import Phrase
from para_bot.state.model import BlockRecord, Checkpoint

MAX_BYTES = 16 * MAX_PAGE_BYTES  # of the file, and of what its packs hold
_MAX_VALUES = MAX_PAGE_BYTES  # each takes far more room in memory than in JSON
MAX_RECORDS = MAX_PAGE_BYTES // 10  # of blocks, of units, of fingerprints and of links
_MAX_SOURCE = MAX_PAGE_BYTES * 3 // 2  # it is recorded with its heading ids and adjusted links
_MAX_PARTS = MAX_PAGE_BYTES // 5  # lines, or tags; each costs far more to parse than its characters


def check_size(text: bytes) -> None:
    """Raise `DecodeError` if some JSON is more than any page's state needs."""
    if len(text) > _MAX_VALUES and (
        len(text) > MAX_BYTES or sum(map(text.count, (b",", b"{", b"\n"))) > _MAX_VALUES
    ):
        raise DecodeError("the state is too large")


def check_records(records: Sequence[BlockRecord]) -> Sequence[BlockRecord]:
    """Return the records, or raise `DecodeError` if they hold more than a page and its translation can."""
    units = [unit for record in records for unit in record.units]
    sources = [record.source for record in records]
    bases = [text for unit in units if unit.base for text in _texts_of(unit.base)]
    translations = [text for unit in units for text in (unit.text, unit.corrected)]
    translations += (record.excerpt for record in records)
    labels = [each for record in records for each in record.seen]
    labels += (each for unit in units for each in (*unit.terms, *unit.missed))
    if (
        max(len(records), len(units), len(labels) // 2) > MAX_RECORDS
        or _exceeds(sources, _MAX_SOURCE, "\n")
        or _exceeds(bases, _MAX_SOURCE, "<")
        or _exceeds(translations, TRANSLATION_GROWTH * MAX_PAGE_BYTES, "<")
    ):
        raise DecodeError("the state is too large")
    return records


def check_links(checkpoint: Checkpoint) -> Checkpoint:
    """Return the checkpoint, or raise `DecodeError` if it has more links than a page can."""
    if len(checkpoint.links) > MAX_RECORDS or _exceeds(list(checkpoint.links), _MAX_SOURCE, "/"):
        raise DecodeError("the checkpoint is too large")
    return checkpoint


def _exceeds(texts: Sequence[str], most_chars: int, mark: str) -> bool:
    chars = sum(map(len, texts))
    return chars > most_chars or (chars > _MAX_PARTS and sum(x.count(mark) for x in texts) > _MAX_PARTS)


def _texts_of(phrase: Phrase) -> list[str]:
    inner = (text for tag in phrase.tags.values() for value in tag.values for text in _texts_of(value))
    return [phrase.text, *inner]

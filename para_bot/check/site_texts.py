"""Reads a site's prose and its translations as they stand, with or without state, for finding terms."""

import logging
from collections.abc import Iterator

from para_bot.engine.load import Loader, unit_pairs
from para_bot.engine.scan import Scan
from para_bot.errors import PageError, only_this_page
from para_bot.sync.align.model import Matched, Row, sources_of
from para_bot.translate.pairs import sentence_pairs


def read_texts(scan: Scan) -> tuple[dict[str, list[str]], list[tuple[str, str]]]:
    """Return each chosen page's source texts, and the language's sentences with their translations."""
    loader, languages = Loader(scan), (scan.site.config.source_language, scan.lang)
    skipped = {page.source: page.notes for page in scan.settled if page.action == "skipped"}
    sources: dict[str, list[str]] = {}
    pairs: list[tuple[str, str]] = []
    for path, notes in skipped.items():
        logging.getLogger(__name__).warning("%s: %s", path, " ".join(note.message for note in notes))
    for page in scan.pages:
        if page.source not in scan.chosen or page.source in skipped:
            continue
        try:
            with only_this_page():
                rows = loader.rows(page)
        except PageError as error:
            logging.getLogger(__name__).warning("%s: Skipped: %s.", page.source, error)
            continue
        sources[page.source] = [
            unit.plain for row in rows for block in sources_of(row) for unit in block.units
        ]
        pairs += (
            pair for row in rows for unit in _certain_pairs(row) for pair in sentence_pairs(unit, languages)
        )
    return sources, pairs


def _certain_pairs(row: Row) -> Iterator[tuple[str, str]]:
    """Yield a row's units beside the sources that they were made from, if the pairing is certain."""
    if isinstance(row, Matched) and row.certain and not row.joined and not any(x.base for x in row.records):
        yield from ((source.plain, unit.plain) for source, unit in unit_pairs([row.old], row))

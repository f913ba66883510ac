"""Gathers a language's translations, with what people corrected in them, as precedents for new ones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from para_bot.document.digest import digest, file_digest
from para_bot.document.format import Format
from para_bot.engine.load import Loader, unit_pairs
from para_bot.errors import PageError, passing_over_page
from para_bot.formats import format_for
from para_bot.formats.markdown.syntax import Syntax
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import read_checkpoint, read_state
from para_bot.state.model import BlockRecord, UnitRecord
from para_bot.sync.align.model import Matched, Row
from para_bot.translate.loop import Translator
from para_bot.translate.precedents import Precedent

_MOST_ALIGNED = 200  # pages of each kind that are aligned ahead of their turn, which takes far longer


def teach(translator: Translator, loader: Loader) -> None:
    """Give the translator all of the language's sound translations, the newest edits first."""
    scan = loader.scan
    edited, stateless = _unrecorded(loader)
    fresh: dict[str, tuple[Format, list[Precedent]]] = {}  # by the state that they stand in for
    for page in (*edited[:_MOST_ALIGNED], *stateless[:_MOST_ALIGNED]):
        with passing_over_page():
            fmt = page.format
            fresh[page.state] = fmt, [each for row in loader.rows(page) for each in _of_row(row, fmt)]
    states = dict.fromkeys([*(work.page.state for work in scan.work), *scan.states])
    recorded = _of_states(scan.site.tree, (path for path in states if path not in fresh))
    pages = [*fresh.values(), *recorded]
    formats = {each.source: fmt for fmt, found in pages for each in found}
    precedents = (each for _, found in pages for each in found)
    translator.learn(precedents, lambda source: formats[source].rough_prose(source))


def _unrecorded(loader: Loader) -> tuple[list[PageRef], list[PageRef]]:
    """Return the pages whose translation was edited since its state was written, and those with no state."""
    tree = loader.scan.site.tree
    edited, stateless = [], []
    for work in loader.scan.work:
        page = work.origin._replace(source=work.page.source)
        with suppress(PageError):
            if target := tree.read(page.target, page.target_limit):
                if not (checkpoint := read_checkpoint(tree.read(page.state))):
                    stateless.append(page)
                elif checkpoint.target != file_digest(target):
                    edited.append(page)
    return edited, stateless


def _of_row(row: Row, fmt: Format) -> Iterator[Precedent]:
    """Yield a row's translations. A person's new text counts only if its source has not changed too."""
    if not isinstance(row, Matched) or not row.certain or row.joined:
        return
    if row.records and not row.edited:
        yield from _of_record(BlockRecord(row.old.body, person=row.by_person, units=row.records), fmt)
        return
    if row.new and row.new.key == row.old.key:
        records = {record.key: record for record in row.records}
        for source, unit in unit_pairs([row.old], row):
            record = records.get(digest(source.plain), UnitRecord(""))
            if unit.plain != source.plain and not source.has_forms:
                before = "" if record.base else record.corrected or record.text
                yield Precedent(source.raw, unit.plain, row.by_person, before)


def _of_states(tree: Tree, paths: Iterable[str]) -> Iterator[tuple[Format, list[Precedent]]]:
    for path in paths:
        with suppress(PageError):
            if (state := read_state(tree.read(path), path)) and not state.merged:
                fmt = format_for(state.target, Syntax())
                yield fmt, [each for record in state.records for each in _of_record(record, fmt)]


def _of_record(record: BlockRecord, fmt: Format) -> Iterator[Precedent]:
    """Yield a block's translations that are up to date and have no known fault."""
    sources = fmt.rough_units(record.source) if len(record.units) > 1 else [record.source]
    if len(sources) == len(record.units):
        for source, unit in zip(sources, record.units, strict=True):
            if unit.text and unit.status == "done" and unit.score == 100 and not (unit.base or unit.in_doubt):
                yield Precedent(source, unit.text, record.person or unit.reviewed, unit.corrected)

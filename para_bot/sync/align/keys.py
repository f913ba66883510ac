"""Carries the keys of a translation to those of a new source, where a format's keys are more than names.

An item of a list is named by its place, and a plural has other keys in each language. Once both sides have
the same names for the same things, keyed blocks pair by name.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from para_bot.document.format import Format, Layout, Renamer, Sighting
from para_bot.document.page import Block, Page
from para_bot.sync.align.model import Added, Matched, OldRow, Omitted, Row, Untranslated, is_unsure

_Item = tuple[str, ...]  # the key of a list's item, or of a list


def named_like(translation: Page, source: Page, fmt: Format) -> Page:
    """Return a translation that has no state with its source's keys."""
    rename = fmt.renamer(translation.blocks, map(Sighting, source.blocks), "translation")
    return replace(translation, blocks=tuple(map(rename, translation.blocks))) if rename else translation


def with_new_keys(rows: Sequence[OldRow], source: Page, fmt: Format) -> Sequence[OldRow]:
    """Return the rows with the keys that `source` has for their blocks. It must be `Format.fitted`."""
    rows = _renamed(rows, fmt.renamer(_old_blocks(rows), map(Sighting, source.blocks), "source"))
    in_doubt = {item[:-1] for x in rows if isinstance(x, Omitted) and x.unsure for item in x.new.items}

    def is_loose(row: OldRow) -> bool:
        return isinstance(row, Added) and any(row.edited or x[:-1] in in_doubt for x in row.target[0].items)

    if any(map(is_loose, rows)):
        # People added an item on both sides, or may have made an unsure list as long as its source.
        names = {block.name for block in source.blocks}
        current = (row for row in rows if isinstance(row, Matched | Added))
        blocks = (x.target[0] for x in current if (x.old.name in names if x.old else is_loose(x)))
        rows = _renamed(rows, fmt.renamer(blocks, map(Sighting, source.blocks), "update"))
    old = Page(tuple(_old_blocks(rows)))
    fitted = fmt.fitted(old, list(_targets(rows)))
    return rows if fitted is old else _with_fitted_source(rows, fitted, source)


def with_unsure_items(rows: Sequence[Row], layout: Layout) -> list[Row]:
    """Return the rows with a list's new items withheld while people's unpaired items may translate them."""
    in_source = {item for row in rows if row.new for item in row.new.items}
    translated = {item for block in _targets(rows) for item in block.items}

    def lists_of(block: Block, paired: set[_Item]) -> set[_Item]:
        return {item[:-1] for item in block.items if item not in paired and not layout.has_id(item)}

    added = [row for row in rows if isinstance(row, Added)]
    loose = {each for row in added for each in lists_of(row.target[0], in_source)}
    fresh = {each for row in added if row.edited for each in lists_of(row.target[0], in_source)}

    def resolved(row: Row) -> Row:
        if isinstance(row, Untranslated) and fresh & lists_of(row.new, translated):
            return Omitted(row.new, row.new, edited=True, unsure=True)
        if row.new and row.new.items and is_unsure(row) and not loose & lists_of(row.new, translated):
            return Untranslated(row.new)
        return row

    return list(map(resolved, rows))


def as_in_rows(translation: Page, rows: Sequence[OldRow]) -> Page:
    """Return the translation with the keys that its blocks have in `rows`."""
    keyed = {block.line: block for block in _targets(rows) if block.is_keyed}
    return replace(translation, blocks=tuple(keyed.get(block.line, block) for block in translation.blocks))


def _targets(rows: Sequence[OldRow]) -> Iterable[Block]:
    return (block for row in rows if isinstance(row, Matched | Added) for block in row.target)


def _old_blocks(rows: Sequence[OldRow]) -> list[Block]:
    blocks = (row.new if isinstance(row, Untranslated) else row.old for row in rows)
    return sorted(filter(None, blocks), key=lambda block: block.line)


def _renamed(rows: Sequence[OldRow], rename: Renamer | None) -> Sequence[OldRow]:
    def renamed(row: OldRow, rename: Renamer) -> OldRow:
        match row:
            case Matched():
                return replace(row, old=rename(row.old), target=tuple(map(rename, row.target)))
            case Added():
                return replace(row, target=tuple(map(rename, row.target)))
            case Untranslated():
                return Untranslated(rename(row.new))
        return replace(row, old=rename(row.old))

    return [renamed(row, rename) for row in rows] if rename else rows


def _with_fitted_source(rows: Sequence[OldRow], fitted: Page, source: Page) -> list[OldRow]:
    """Return the rows against their old source as it is fitted to the translation.

    A team's `cups_few` then translates the old `cups_other`, and is revised when that has changed. What a
    person wrote stays current if only the fitting has changed its source.
    """
    was, now = ({block.name: block for block in page.blocks} for page in (fitted, source))
    result: list[OldRow] = []
    for row in rows:
        if isinstance(row, Added) and (old := was.get(row.target[0].name)):
            row = Matched(old, old, row.target, by_person=True, edited=row.edited)
        elif isinstance(row, Matched | Omitted):
            old = was.get(row.old.name)
            is_own = row.by_person and all(block.key != row.old.key for block in row.target)
            is_settled = is_own and all(record.status == "done" for record in row.records)
            if not (old and is_settled and old.key == now.get(old.name, row.old).key):
                old = replace(row.old, line=old.line if old else len(fitted.blocks) + row.old.line)
            row = replace(row, old=old)
        result.append(row)
    return result

"""Applies the rules to a translation that already exists, whoever made it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from msgspec import structs

from para_bot.document.format import Comparable, Embedded, Format
from para_bot.document.page import Block
from para_bot.document.phrase import Phrase, clip, has_prose, join, tag_name
from para_bot.engine.load import unit_pairs
from para_bot.results import Finding
from para_bot.sync.align.model import (
    Added,
    Matched,
    Omitted,
    Row,
    Untranslated,
    is_behind,
    is_unsure,
    joined_of,
    sources_of,
)
from para_bot.tags import PAIR_TAG, TAG

Check = Callable[[str, str], tuple[Finding, ...]]
_AtLine = tuple[int, Finding]  # the line is the translation's
_TAGS = re.compile(rf"(?:{TAG.pattern})(?: (?:{TAG.pattern}))*")


def audit(rows: Sequence[Row], check: Check, fmt: Format) -> list[_AtLine]:
    """Return what is wrong with an aligned translation and is not accepted, in the order of its lines."""
    rows = _with_neighbours_paired(rows)
    return sorted([*_block_findings(rows, check, fmt), *_invented(rows, fmt)], key=lambda found: found[0])


def _is_accepted(row: Row) -> bool:
    is_same = not (row.edited or is_behind(row))
    return is_same and bool(row.records) and all(record.accepted for record in row.records)


def prose_pairs(rows: Sequence[Row], fmt: Format) -> Iterator[tuple[int, Comparable]]:
    """Yield every piece of prose whose translation is not accepted, with its line in the translation."""
    for row in _with_neighbours_paired(rows):
        if isinstance(row, Matched) and not _is_accepted(row):
            pairs = _pair_units(row, fmt, join_any=True) or []
            yield from ((line, pair) for line, pair in pairs if has_prose(pair.source))


def _with_neighbours_paired(rows: Sequence[Row]) -> list[Row]:
    """Return the rows with each untranslated block matched to a new addition beside it that has its units.

    "Run `make` twice." and "Bonjour." are too unlike to be aligned, but side by side they are most likely
    a block and its poor translation, which is just what the rules should see.
    """
    matched: dict[Row, Row] = {}
    taken: set[Row] = set()
    for a, b in pairwise(rows):
        new, added = (b, a) if isinstance(a, Added) else (a, b)
        if not (new.new and (isinstance(new, Untranslated) or is_unsure(new)) and isinstance(added, Added)):
            continue
        is_free = new not in matched and added not in taken
        if is_free and added.edited and new.new.units and len(new.new.units) == len(added.target[0].units):
            matched[new] = Matched(new.new, new.new, added.target, by_person=False, certain=False)
            taken.add(added)
    return [matched.get(row, row) for row in rows if row not in taken]


def _block_findings(rows: Sequence[Row], check: Check, fmt: Format) -> Iterator[_AtLine]:
    # Code that was moved or rewritten has no partner either, so only a shortfall counts.
    in_source = sum(block.kind == "code" for row in rows for block in sources_of(row))
    code_is_lost = in_source > sum(block.kind == "code" for row in rows for block in row.target)
    line = 1
    for row in rows:
        line = row.target[0].line if row.target else line
        if isinstance(row, Added) or (isinstance(row, Omitted) and not row.unsure):
            continue
        source = sources_of(row)[0]
        if not isinstance(row, Matched):
            if source.units:
                yield line, _about(source, "missing", "Line {} of the source has no translation.")
            elif source.kind == "code" and code_is_lost:
                message = "The code block at line {} of the source is not in the translation."
                yield line, _about(source, "missing", message)
        elif source.units and _is_stale(row):
            yield line, _about(source, "stale", "Line {} of the source changed after it was translated.")
        elif source.units and not _is_accepted(row):
            yield from _unit_findings(row, check, fmt)


def _about(source: Block, check: str, message: str) -> Finding:
    return Finding(check, "major", message.format(source.line), clip(source.body))


def _is_stale(row: Matched) -> bool:
    """Return whether a text is behind its source. What a person has just edited may be their update."""
    waits = any(record.base or record.status == "stale" for record in row.records)
    return not row.edited and (waits or is_behind(row))


def _unit_findings(row: Matched, check: Check, fmt: Format) -> Iterator[_AtLine]:
    pairs = _pair_units(row, fmt)
    if pairs is None:
        found, wanted = (sum(len(block.units) for block in side) for side in (row.target, sources_of(row)))
        message = f"It has {found} pieces of text where the source has {wanted}, so it was not checked."
        yield row.target[0].line, Finding("structure", "minor", message)
        return
    for line, pair in pairs:
        for finding in (*check(pair.source, pair.translation), *pair.findings):
            yield line, _spelt_out(finding, pair.phrase)


def _pair_units(row: Matched, fmt: Format, *, join_any: bool = False) -> list[tuple[int, Comparable]] | None:
    """Return a row's units beside their translations, with their lines; None if they do not line up.

    Paragraphs that do not line up are joined into one pair, and with `join_any` so is other text.
    """
    sources = sources_of(row)
    if pairs := unit_pairs(sources, row):
        return [(b.line, fmt.prose.compare(a, a.phrase, b.phrase)) for a, b in pairs]
    units, translated = ([unit for block in side for unit in block.units] for side in (sources, row.target))
    may_join = join_any or all(block.is_paragraph for block in (*sources, *row.target))
    if not (units and translated and may_join):
        return None
    source, translation = (join((unit.phrase for unit in side), " ") for side in (units, translated))
    return [(translated[0].line, fmt.prose.compare(units[0], source, translation))]


def _spelt_out(finding: Finding, source: Phrase) -> Finding:
    """Return the finding with the source's markup in place of the tags, which a reader never sees."""

    def markup(tags: re.Match[str]) -> str:
        names = dict.fromkeys(map(tag_name, tags[0].split()))
        return " and ".join(source.tags[name].excerpt if name in source.tags else "markup" for name in names)

    message = finding.message
    if finding.check == "tags" and PAIR_TAG.fullmatch(finding.quote):  # a pair that was left empty
        message = f"The text of {finding.quote} is lost."
    return structs.replace(
        finding, message=_TAGS.sub(markup, message), quote=_TAGS.sub(markup, finding.quote)
    )


def _invented(rows: Sequence[Row], fmt: Format) -> Iterator[_AtLine]:
    """Yield the HTML and template tags that a block's source lacks, if the page has more than its source.

    A `<kbd>` that a translator added is one. A `<kbd>` that only moved to the next paragraph is not.
    """
    unused_on_page: Counter[str] = Counter()
    added: list[tuple[int, Embedded]] = []
    for row in rows:
        sources = filter(None, (row.old or row.new, *(part.old for part in joined_of(row))))
        unused = Counter(found.name for block in sources for found in fmt.embedded(block))
        for block in row.target:
            for found in fmt.embedded(block):
                unused[found.name] -= 1
                if unused[found.name] < 0 and not _is_accepted(row):
                    added.append((block.line, found))
        unused_on_page.update(unused)
    for line, found in added:
        if unused_on_page[found.name] < 0:
            message = f"The translation has {found.syntax} that the source does not."
            yield line, Finding("markup", "major" if found.active else "minor", message, clip(found.text))

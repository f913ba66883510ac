"""How far a state still describes its pages, after git merged it or other pages took their names."""

from collections import Counter

from msgspec import structs

from para_bot.document.format import Format
from para_bot.document.page import Page
from para_bot.similarity import REPLACED, likeness
from para_bot.state.model import BlockRecord, PageState

_FAIR_PART = 0.25
_TELLING = 5  # blocks; on a shorter page, ordinary edits may leave none as it was


def with_present_fingerprints(state: PageState, target: Page, fmt: Format) -> PageState:
    """Return the state with today's fingerprint for each block that it knows by the former one."""
    seen = {fingerprint for record in state.records for fingerprint in record.seen}
    present = {fmt.fingerprint(block, former=True): block for block in target.blocks}
    renewed = {former: fmt.fingerprint(block) for former, block in present.items() if former in seen}
    records = (
        structs.replace(record, seen=tuple(renewed.get(each, each) for each in record.seen))
        for record in state.records
    )
    return structs.replace(state, records=tuple(records))


def describes(state: PageState, target: Page, fmt: Format) -> bool:
    """Return whether a fair part of the recorded prose is still in the translation."""
    present = {fmt.fingerprint(block, former=each) for block in target.blocks for each in (False, True)}
    found = [present.issuperset(record.seen) for record in state.records if record.units and record.seen]
    return sum(found) >= _FAIR_PART * len(found)


def is_foreign(state: PageState, source: Page, target: Page, fmt: Format) -> bool:
    """Return whether it is another page's state, as when `intro.md` and its translation were replaced."""
    if sum(bool(record.units) for record in state.records) < _TELLING or describes(state, target, fmt):
        return False
    return likeness(state.source, source.text) < REPLACED


def without_leftovers(state: PageState, source: Page, target: Page, fmt: Format) -> PageState:
    """Return a state that git merged with just the records that the pages bear out.

    Git keeps both sides' lines, so a block may have two records, or one though it is gone.
    """
    records = state.records
    unclaimed = Counter(block.body.strip() for block in source.blocks)
    places = _places_in_translation(records, unclaimed, target, fmt)
    unclaimed.subtract(records[n].source.strip() for n in places)
    kept = set(places)
    # Git also doubles records. A double can stand for an edited block only if the translation has one spare.
    is_all_known = sum(len(records[n].seen) for n in places) == len(target.blocks)
    doubled = {(records[n].source, records[n].seen) for n in places if is_all_known}
    # A source block that is still unclaimed was joined, deleted, or edited since the merge.
    for n in sorted(range(len(records)), key=lambda n: bool(records[n].seen)):
        is_double = (records[n].source, records[n].seen) in doubled
        if n not in places and not is_double and unclaimed[records[n].source.strip()] > 0:
            unclaimed[records[n].source.strip()] -= 1
            kept.add(n)
    placed: list[tuple[int, BlockRecord]] = []
    place = -1
    for n in sorted(kept):
        place = places.get(n, place)  # one that the translation does not show stays with the one before it
        placed.append((place, records[n]))
    # Neighbouring lines come out of a merge in any order, but a person may have reordered the page too.
    if all(record.place < 0 for _, record in placed):
        placed.sort(key=lambda pair: pair[0])
    return PageState(state.target, tuple(record for _, record in placed))


def _places_in_translation(
    records: tuple[BlockRecord, ...], sources: Counter[str], target: Page, fmt: Format
) -> dict[int, int]:
    """Return the index of the first block of each record that the translation shows.

    A block goes to one record only, and records whose source is in `sources` choose first. If the source has
    "Example" once and a merge left two records of it, the second chooses last, so that it does not take an
    equal block that a person added.
    """
    free: dict[str, list[int]] = {}
    for j in reversed(range(len(target.blocks))):
        free.setdefault(fmt.fingerprint(target.blocks[j]), []).append(j)
    places: dict[int, int] = {}

    def claim(n: int) -> bool:
        seen = records[n].seen
        if seen and all(len(free.get(fingerprint, ())) >= seen.count(fingerprint) for fingerprint in seen):
            places[n] = min(free[fingerprint].pop() for fingerprint in seen)
        return n in places

    unclaimed, others, doubles = sources.copy(), [], []
    for n, record in enumerate(records):
        source = record.source.strip()
        if source not in sources:
            others.append(n)
        elif not unclaimed[source]:
            doubles.append(n)
        elif claim(n):
            unclaimed[source] -= 1
    for n in others + doubles:
        claim(n)
    return places

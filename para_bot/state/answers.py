"""What a person's answer does to the records, and how it knows the units that the person saw."""

from collections import Counter

from msgspec import structs

from para_bot.state.codec import read_checkpoint
from para_bot.state.model import BlockRecord, PageState, UnitRecord

Wording = tuple[str, ...]  # stands for a unit's source with its translation, wherever that is


def wording(block: BlockRecord, unit: UnitRecord) -> Wording:
    """Return a unit's wording. It stays the same when a link in it is given another target."""
    return (unit.key, unit.text) if unit.text else (unit.key, *block.seen)


def wordings(state: PageState | None) -> Counter[Wording]:
    return Counter(wording(block, unit) for block in (state.records if state else ()) for unit in block.units)


def has_findings(unit: UnitRecord) -> bool:
    """Return whether a unit has a text that a person can take as right. A pending one has none."""
    return unit.status == "stale" or (unit.status == "done" and (unit.score < 100 or unit.in_doubt))


def accepted(unit: UnitRecord, *, reviewed: bool = False) -> UnitRecord:
    """Return the record of a text that is taken as right. Its findings go, so nothing can count them."""
    return structs.replace(
        unit,
        status="done",
        base=None,
        score=100,
        missed=(),
        in_doubt=False,
        unsure=(),
        risk=0 if unit.in_doubt else unit.risk,
        accepted=True,
        reviewed=reviewed or unit.reviewed,
        keeps_reviewed=unit.keeps_reviewed and not reviewed,
    )


def with_sure_pairing(block: BlockRecord) -> BlockRecord:
    """Return the record with a guessed pairing taken as right, and a withheld block as left out."""
    return structs.replace(block, link="" if block.seen else "deleted") if block.link == "unsure" else block


def records_approval(old_state: bytes | None, new_state: bytes | None) -> bool:
    """Return whether a page's new state has the same source as its old one, and more reviewed units."""
    old, new = read_checkpoint(old_state), read_checkpoint(new_state)
    return bool(old and new and old.source == new.source and old.totals.reviewed < new.totals.reviewed)

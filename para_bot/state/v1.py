"""Format 1 of a page's state, in JSON lines: a header, a line for each block, and the checkpoint.

The structs here are what users have committed, so their fields, order and defaults must not change.
They are converted to `state.model` by field name. This format is only read.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, convert, field, json

from para_bot.state.model import BlockRecord, Checkpoint


class StoredHeader(Struct):
    """The first line, which format 2 has too."""

    format: int
    source: str
    target: str


class StoredTag(Struct, omit_defaults=True):
    open: str
    close: str = ""
    kind: str = ""
    values: tuple["StoredPhrase", ...] = ()
    ordered: bool = False
    label: str = ""


class StoredPhrase(Struct, omit_defaults=True):
    text: str
    tags: dict[str, StoredTag] = {}


class StoredUnit(Struct, omit_defaults=True):
    key: str
    text: str = ""
    status: Literal["done", "pending", "todo"] = "done"
    score: int = 100
    # The key `judged` in old files is from a judge that was never calibrated, so it does not count.
    judged: bool = field(default=False, name="screened")
    terms: tuple[str, ...] = ()
    base: StoredPhrase | None = None
    stamp: str = ""
    tries: int = 0
    missed: tuple[str, ...] = ()
    in_doubt: bool = False
    awaits_judge: bool = False


class StoredBlock(Struct, omit_defaults=True):
    source: str = ""
    seen: tuple[str, ...] = ()
    person: bool = False
    link: Literal["", "deleted", "joined", "unsure", "missing"] = ""
    units: tuple[StoredUnit, ...] = ()
    excerpt: str = ""
    place: int = -1


class StoredTotals(Struct):
    units: int = 0
    machine: int = 0
    human: int = 0
    pending: int = 0
    todo: int = 0
    below_threshold: int = 0
    not_judged: int = 0
    words: int = 0
    points: int = 0
    other_doubts: int = 0


class StoredCheckpoint(Struct, omit_defaults=True):
    source: str
    target: str
    settings: str
    totals: StoredTotals
    stamp: str = ""
    glossary: str = ""
    terms: str = ""
    links: dict[str, str] = {}
    screened: bool = False  # the units that `totals` counts as judged were read by a calibrated judge
    awaits_judge: bool = False


class _LastLine(Struct):
    checkpoint: StoredCheckpoint = field(name="seal")


def decode_checkpoint(line: bytes) -> Checkpoint:
    stored = json.decode(line, type=_LastLine).checkpoint
    if not stored.screened:
        stored.totals.not_judged = stored.totals.machine
    return convert(stored, Checkpoint, from_attributes=True)


def decode_records(lines: Iterable[bytes]) -> list[BlockRecord]:
    blocks = [json.decode(line, type=StoredBlock) for line in lines]
    return convert(blocks, list[BlockRecord], from_attributes=True)

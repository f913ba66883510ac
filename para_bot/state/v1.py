"""Format 1 of a page's state, in JSON lines: a header, a line for each block, and the checkpoint.

The structs here are what users have committed, so their fields, order and defaults must not change.
They are converted to and from `state.model` by field name.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, convert, field, json

from para_bot.state.model import BlockRecord, Checkpoint, PageState

_CHECKPOINT_START = b'{"seal"'


class StoredHeader(Struct):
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
    status: Literal["done", "pending", "todo", "stale"] = "done"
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
    corrected: str = ""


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
    stale: int = 0
    unsure: int = 0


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


def decode_target(first_line: bytes) -> str:
    return json.decode(first_line, type=StoredHeader).target


def decode_checkpoint(data: bytes) -> Checkpoint | None:
    """Return the checkpoint on the last line; None if there are two, as git merged two versions."""
    if data.count(b"\n" + _CHECKPOINT_START) > 1:
        return None
    stored = json.decode(data[data.rfind(b"\n", 0, -1) + 1 :], type=_LastLine).checkpoint
    if not stored.screened:
        stored.totals.not_judged = stored.totals.machine
    return convert(stored, Checkpoint, from_attributes=True)


def decode_state(data: bytes, target: str) -> PageState | None:
    """Return the state; None if the file was cut short, and so has no checkpoint."""
    lines = [line for line in data.splitlines()[1:] if line.strip()]
    blocks = [json.decode(line, type=StoredBlock) for line in lines if not line.startswith(_CHECKPOINT_START)]
    if not (checkpoints := len(lines) - len(blocks)):
        return None
    return PageState(target, convert(blocks, tuple[BlockRecord, ...], from_attributes=True), checkpoints > 1)


def encode_state(source: str, target: str, records: Sequence[BlockRecord], checkpoint: Checkpoint) -> bytes:
    blocks = convert(records, list[StoredBlock], from_attributes=True)
    stored = convert(checkpoint, StoredCheckpoint, from_attributes=True)
    stored.screened = stored.totals.not_judged < stored.totals.machine
    return json.Encoder().encode_lines([StoredHeader(1, source, target), *blocks, _LastLine(stored)])

"""Format 2 of a page's state, in JSON lines: a header, a number for each block, packs, and the checkpoint.

The packs hold the records. The numbers are hashes of the records, and are there for git: it merges them
line by line, and so tells which records of both sides' packs still count.

A pack is a run of records as a JSON object of columns, in gzip, in base64: sources, translations and hashes
compress best apart. A long page has several packs, so most outlast an edit. The header names the source and
the target in plain text, for `git grep`. The checkpoint is stored as `seal`; two of them show a merge.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import DecodeError, Struct, field, json, structs, to_builtins

from para_bot.state.limits import MAX_BYTES
from para_bot.state.model import BlockRecord, Checkpoint
from para_bot.state.packs import compress, decompress, has_unknown_fields, pack, records_in, unpack
from para_bot.state.v1 import StoredHeader

_NUMBERS = 1_000_000
# The least source text in a pack of a long page. Short packs compress less; long ones make edits costly.
_PACK_CHARS = 6000


class _LastLine(Struct):
    checkpoint: Checkpoint = field(name="seal")
    packed_links: bytes = b""  # in place of the checkpoint's `links`, where that is shorter


def encode_state(source: str, target: str, records: Sequence[BlockRecord], checkpoint: Checkpoint) -> bytes:
    numbers = [b"%d" % _number(_spelt(record)) for record in records]
    packs = [pack(run) for run in _runs(records)]
    last_line = _last_line(checkpoint, packs)
    return b"\n".join([json.encode(StoredHeader(2, source, target)), *numbers, *packs, last_line, b""])


def decode_checkpoint(line: bytes) -> Checkpoint:
    stored = json.decode(line, type=_LastLine)
    if not stored.packed_links:
        return stored.checkpoint
    [links] = decompress([stored.packed_links])
    return structs.replace(stored.checkpoint, links=json.decode(links, type=dict[str, str]))


def decode_records(lines: Sequence[bytes]) -> list[BlockRecord]:
    """Return the records of a state that is as it was written."""
    packs = [line for line in lines if not line.isdigit()]
    records = [record for columns in unpack(packs) for record in records_in(columns)]
    if len(records) != len(lines) - len(packs):
        raise DecodeError("a line is missing")
    return records


def decode_merged(versions: Sequence[Sequence[bytes]]) -> list[list[BlockRecord]]:
    """Return the records that each version's numbers name, given the lines that git kept of them.

    A number that names none is left over from a conflict. One that names two by chance yields both.
    """
    named: defaultdict[int, dict[bytes, BlockRecord]] = defaultdict(dict)
    for columns in unpack(line for lines in versions for line in lines if not line.isdigit()):
        if has_unknown_fields(columns):
            raise DecodeError("the records' numbers cannot be worked out")
        for record in records_in(columns):
            spelt = _spelt(record)
            named[_number(spelt)][spelt] = record
    decoded: list[list[BlockRecord]] = []
    room = MAX_BYTES  # repeated numbers could make much of one record
    for lines in versions:
        decoded.append([])
        for line in filter(bytes.isdigit, lines):
            found = named[json.decode(line, type=int)]
            if (room := room - sum(map(len, found))) < 0:
                raise DecodeError("the state is too large")
            decoded[-1] += found.values()
    return decoded


def _last_line(checkpoint: Checkpoint, packs: Sequence[bytes]) -> bytes:
    stored = to_builtins(checkpoint)
    stored["totals"] = {name: count for name, count in stored["totals"].items() if count}
    # With `sum`, states that differ have last lines that differ, so git cannot merge them unnoticed.
    plain = {"seal": stored, "sum": _number(b"".join(packs))}
    packed = plain | {
        "seal": {name: value for name, value in stored.items() if name != "links"},
        "packed_links": compress([json.encode(checkpoint.links)]),
    }
    return min(json.encode(plain), json.encode(packed), key=len)


def _spelt(record: BlockRecord) -> bytes:
    """Return a record as JSON that a new field with a default does not change."""
    return json.encode(record, order="sorted")


def _number(data: bytes) -> int:
    return zlib.crc32(data) % _NUMBERS


def _runs(records: Sequence[BlockRecord]) -> Iterator[Sequence[BlockRecord]]:
    """Yield the records of each pack. Where a pack ends depends on the source's text, not on a count.

    So a new paragraph changes one pack, and does not shift all that follow.
    """
    start, taken, left = 0, 0, sum(len(record.source) for record in records)
    for end, record in enumerate(records, 1):
        chars = len(record.source)
        taken, left = taken + chars, left - chars
        if min(taken, left) >= _PACK_CHARS and zlib.crc32(record.source.encode()) % _PACK_CHARS < chars:
            yield records[start:end]
            start, taken = end, 0
    if records:
        yield records[start:]

"""A *pack* is a run of records as one line: a JSON object of columns, in gzip, in a base64 string.

There is a column for each field of `BlockRecord` and of `UnitRecord`, unless all of its values are the
default. Sources, translations and hashes use different characters, so they compress best apart.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any, NamedTuple

from msgspec import NODEFAULT, DecodeError, Raw, Struct, json, structs

from para_bot.state.limits import MAX_BYTES, MAX_RECORDS, check_size
from para_bot.state.model import BlockRecord, UnitRecord

_GZIP = 31  # zlib's `wbits` for it
_MEMORY_LEVEL = 6  # the default's tables take longer to set up than a pack takes to compress
_LONG_PIECE = 200  # bytes; from here on, a code table of its own saves more than it costs
_UNIT = "unit."  # how the names of the units' columns start
_COUNTS = "units"  # this column says how many of the units each block has


class _Field(NamedTuple):
    name: str
    default: object
    decoder: json.Decoder[list[Any]]


def _fields(kind: type[Struct], prefix: str = "") -> dict[str, _Field]:
    """Return the fields of a kind of record, by the names of their columns."""
    fields = {}
    for field in structs.fields(kind):
        stored: Any = int if prefix + field.name == _COUNTS else field.type
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        fields[prefix + field.name] = _Field(field.name, default, json.Decoder(list[stored]))
    return fields


_BLOCK_FIELDS, _UNIT_FIELDS = _fields(BlockRecord), _fields(UnitRecord, _UNIT)
Columns = Mapping[str, Raw]


def pack(records: Sequence[BlockRecord]) -> bytes:
    """Return the line for some records."""
    units = [unit for record in records for unit in record.units]
    columns = dict(_columns_of(records, _BLOCK_FIELDS)) | dict(_columns_of(units, _UNIT_FIELDS))
    columns[_COUNTS] = [len(record.units) for record in records]
    first, *rest = (json.encode(name) + b":" + json.encode(values) for name, values in columns.items())
    return json.encode(compress([b"{" + first, *(b"," + column for column in rest), b"}"]))


def unpack(lines: Iterable[bytes]) -> list[Columns]:
    """Return the columns of each of a state's packs."""
    texts = decompress(json.decode(line, type=bytes) for line in lines)
    return [json.decode(text, type=dict[str, Raw]) for text in texts]


def compress(pieces: Iterable[bytes]) -> bytes:
    """Return the pieces as one gzip stream, in which each long one ends its code table."""
    compressor, packed = zlib.compressobj(wbits=_GZIP, memLevel=_MEMORY_LEVEL), b""
    for piece in pieces:
        packed += compressor.compress(piece)
        if len(piece) >= _LONG_PIECE:
            packed += compressor.flush(zlib.Z_BLOCK)
    return packed + compressor.flush()


def decompress(streams: Iterable[bytes]) -> list[bytes]:
    """Return what each gzip stream holds, if all of it fits a state. Raises `DecodeError` or `zlib.error`."""
    texts, room = [], MAX_BYTES
    for stream in streams:
        decompressor = zlib.decompressobj(_GZIP)
        texts.append(decompressor.decompress(stream, room + 1))
        room -= len(texts[-1])
        if room < 0 or not decompressor.eof:
            raise DecodeError("a pack is too large, or was cut short")
    check_size(b"".join(texts))
    return texts


def has_unknown_fields(columns: Columns) -> bool:
    """Return whether a later release stored something that `records_in` leaves out."""
    return bool(columns.keys() - _BLOCK_FIELDS.keys() - _UNIT_FIELDS.keys())


def records_in(columns: Columns) -> list[BlockRecord]:
    counts = json.decode(columns.get(_COUNTS, b""), type=list[int])
    if min(counts, default=0) < 0 or max(len(counts), sum(counts)) > MAX_RECORDS:
        raise DecodeError("a page cannot have that many blocks or units")
    unit_values = _values_in(columns, _UNIT_FIELDS, sum(counts))
    units = map(UnitRecord, *unit_values.values())
    block_values = _values_in(columns, _BLOCK_FIELDS, len(counts))
    block_values[_COUNTS] = [tuple(islice(units, count)) for count in counts]
    return list(map(BlockRecord, *block_values.values()))


def _columns_of(records: Sequence[Struct], fields: Mapping[str, _Field]) -> Iterator[tuple[str, list[Any]]]:
    for column, field in fields.items():
        values = [getattr(record, field.name) for record in records]
        if values.count(field.default) < len(values):
            yield column, values


def _values_in(columns: Columns, fields: Mapping[str, _Field], count: int) -> dict[str, Iterable[Any]]:
    """Return `count` values for each field, in the order of the fields."""
    values: dict[str, Iterable[Any]] = {}
    for column, field in fields.items():
        if column not in columns and field.default is not NODEFAULT:
            values[column] = repeat(field.default, count)
            continue
        values[column] = stored = field.decoder.decode(columns.get(column, b"[]"))
        if len(stored) != count:
            raise DecodeError(f"the column {column} has the wrong length")
    return values

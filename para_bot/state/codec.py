"""Reads and writes a page's state. This is the one module that chooses among the stored formats.

A state that cannot be read counts as missing, and its translation is then adopted afresh. `name` is what
an error calls the state.
"""

import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice

from msgspec import DecodeError, Struct, convert, json

from para_bot.errors import UsageError
from para_bot.formats import is_strings, is_translatable
from para_bot.sequences import equal_runs
from para_bot.state import v1, v2
from para_bot.state.limits import MAX_BYTES, MAX_RECORDS, check_links, check_records, check_size
from para_bot.state.model import BlockRecord, Checkpoint, PageState
from para_bot.state.packs import decompress

FORMAT = 2
_HEADER_START, _CHECKPOINT_START = b'{"format"', b'{"seal"'
_HEADERS = (_HEADER_START, BOM_UTF8 + _HEADER_START)
HEADER_PATTERN = '{"format":[0-9]'  # makes `git grep` find the header of each page's state
_SETTINGS = (".para", ".git", ".forgejo")  # how the paths of the bot's and the forge's own files start
_RECIPES = ("recipe", "outlasted")
_DAMAGE = (DecodeError, UnicodeDecodeError, RecursionError, zlib.error)
_MOST_VERSIONS = 16  # that git merged into one file with no run between
encode_state = v2.encode_state


class _AnyHeader(Struct):
    format: int


def read_target(data: bytes | None, name: str) -> str | None:
    """Return the translated page that a state names in its first line, if that is a safe path to a page.

    Raises `UsageError` if a later release wrote the state, or a version that git merged into it.
    """
    data = data or b""
    try:
        headers = [_first_line(data), *islice(_later_headers(data), _MOST_VERSIONS)]
        if (version := max(map(_format_of, headers))) > FORMAT:
            raise UsageError(
                f"{name} has format {version}, and this Para bot reads up to {FORMAT}. Upgrade Para bot."
            )
        target = json.decode(headers[0], type=v1.StoredHeader).target
    except _DAMAGE:
        return None
    is_unsafe = {"", ".", "..", ".git"} & set(target.split("/")) or "\\" in target or "\0" in target
    is_setting = is_strings(target) and target.startswith(_SETTINGS)
    return target if is_translatable(target) and not (is_unsafe or is_setting) else None


def read_checkpoint(data: bytes | None) -> Checkpoint | None:
    """Return a state's checkpoint, without the cost of reading its records; None if git merged two."""
    data = data or b""
    last_line = data.find(b"\n" + _CHECKPOINT_START) + 1
    with suppress(*_DAMAGE):  # also raised if more lines follow
        check_size(data)
        decode = v1.decode_checkpoint if _format_of(_first_line(data)) < 2 else v2.decode_checkpoint
        return check_links(decode(data[last_line:]))
    return None


def read_state(data: bytes | None, name: str) -> PageState | None:
    if data and (target := read_target(data, name)):
        with suppress(*_DAMAGE):
            check_size(data)
            return _decode_state(data, target)
    return None


def recorded_target(first_line: bytes, name: str) -> str | None:
    """Return what `read_target` does, for a line that `git grep` found."""
    return read_target(first_line + b"\n", name)


def recorded_source(data: bytes | None, name: str) -> str:
    """Return the source text that a state was written for, or "" if there is no valid state."""
    state = read_state(data, name)
    return state.source if state else ""


def held_text(data: bytes, name: str) -> tuple[list[str], bool]:
    """Return each text in a state of any format, and whether all of its lines could be read.

    It goes by lines, and so also shows records that a merge or damage has made void.
    """
    read_target(data, name)  # refuses a newer format
    texts: dict[str, None] = {}
    is_whole, room = 0 < len(data) <= MAX_BYTES, MAX_BYTES
    for line in filter(None, map(bytes.strip, data.removeprefix(BOM_UTF8).splitlines())):
        try:
            check_size(line)
            value = json.decode(line.removeprefix(BOM_UTF8))
            is_last = isinstance(value, dict) and "packed_links" in value
            if isinstance(value, str) or is_last:
                packed = convert(value.pop("packed_links") if is_last else value, bytes)
                [unpacked] = decompress([packed])
                if (room := room - len(unpacked)) < 0:
                    return list(texts), False
                value = [value, {"links": json.decode(unpacked)}] if is_last else json.decode(unpacked)
            texts |= dict.fromkeys(_texts_in(value))
        except _DAMAGE:
            is_whole = False
    return list(texts), is_whole


def _texts_in(value: object) -> Iterator[str]:
    """Yield the strings in some JSON, less the digests, which a scanner would take for secrets."""
    if isinstance(value, str):
        yield value
    for item in value if isinstance(value, list) else ():
        yield from _texts_in(item)
    for name, inner in value.items() if isinstance(value, dict) else ():
        if name == "seal":
            yield from _texts_in({"links": inner.get("links")} if isinstance(inner, dict) else inner)
        elif name == "links" and isinstance(inner, dict):
            yield from _texts_in([*inner, *inner.values()])
        elif name.removeprefix("unit.") not in ("key", "seen", "stamp", "status", "link", *_RECIPES):
            yield from _texts_in(inner)


def _first_line(data: bytes) -> bytes:
    return data[: data.find(b"\n")].removeprefix(BOM_UTF8)


def _later_headers(data: bytes) -> Iterator[bytes]:
    """Yield the headers that a merge left below the first line."""
    end = data.find(b"\n")
    while end >= 0 and (start := data.find(_HEADER_START + b":", end)) >= 0:
        end = data.find(b"\n", start)
        if data.endswith((b"\n", BOM_UTF8), 0, start):
            yield data[start:end]


def _format_of(header: bytes) -> int:
    return json.decode(header, type=_AnyHeader).format


def _decode_state(data: bytes, target: str) -> PageState:
    versions: list[tuple[int, list[bytes]]] = []  # the format of each, and the lines of its records
    checkpoints = 0
    for line in filter(None, map(bytes.strip, data.splitlines())):
        if not versions or line.startswith(_HEADERS):
            versions.append((_format_of(line.removeprefix(BOM_UTF8)), []))
        elif line.startswith(_CHECKPOINT_START):
            checkpoints += 1
        else:
            versions[-1][1].append(line)
    if not checkpoints or len(versions) > _MOST_VERSIONS:
        raise DecodeError("the state was cut short, or is no state")
    if sum(len(lines) for _, lines in versions) > MAX_RECORDS:
        raise DecodeError("the state is too large")
    if checkpoints == len(versions) == 1:
        [(version, lines)] = versions
        decode = v1.decode_records if version < 2 else v2.decode_records
        return PageState(target, tuple(check_records(decode(lines))))
    decoded = v2.decode_merged([lines for version, lines in versions if version == 2])
    decoded += [v1.decode_records(lines) for version, lines in versions if version < 2]
    records = reduce(_interleaved, map(check_records, decoded))
    return PageState(target, tuple(check_records(records)), merged=True)


def _interleaved(one: Sequence[BlockRecord], other: Sequence[BlockRecord]) -> list[BlockRecord]:
    """Return the records of two versions that git kept whole, in order, with those that they share once."""
    records: list[BlockRecord] = []
    after_i = after_j = 0
    for i, j in equal_runs(list(map(repr, one)), list(map(repr, other))):
        records += (*one[after_i:i], *other[after_j : j + 1])
        after_i, after_j = i + 1, j + 1
    return [*records, *one[after_i:], *other[after_j:]]

"""Encodes the files beside the pages' states: copied images, the judge's test, a redo, quotes and logs.

All of them can be made again or done without, so what cannot be read counts as missing.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from para_bot.results import Calibration, Probe

# By the copy's path: its original, and its digest when copied. A merge may have left several digests.
ImageCopies = Mapping[str, tuple[str, ...]]
_STRING = rb'\s*"(?:[^"\\\n]|\\.){0,4096}"\s*'
_IMAGE_ENTRY = re.compile(rb"(?<=[{,\s])%b:\s*\[%b(?:,%b)+\]" % (_STRING[3:], _STRING, _STRING))
_T = TypeVar("_T")


class JudgeRecord(Struct, frozen=True, omit_defaults=True):
    """How a chat judge did in its test, and how sure of their words the translating models usually are.

    A record with a verdict and no calibration is from an earlier release.
    """

    judge: str = ""
    stamp: str = ""
    verdict: Probe = "not run"
    calibration: Calibration | None = None
    answers: tuple[tuple[float | None, float | None], ...] = ()  # to the test, as far as it has got
    surprises: dict[str, tuple[float, ...]] = {}  # by translating model: those of its first sentences here

    @property
    def outcome(self) -> Calibration | None:
        """The result of the judge's test. Its counts are 0 if only the verdict was recorded."""
        if self.calibration or self.verdict == "not run":
            return self.calibration
        return Calibration(self.verdict == "passed", 0.0, spoilt=0, caught=0, good=0, false_alarms=0)


class RedoRequest(Struct, frozen=True, omit_defaults=True):
    """That someone asked to have the outdated text redone with `recipe`, which is not finished."""

    recipe: str
    pages: tuple[str, ...] = ()  # source pages; all if empty


def decode_redo(data: bytes | None) -> RedoRequest | None:
    return _decode(data, RedoRequest)


def encode_redo(request: RedoRequest) -> bytes:
    return json.encode(request) + b"\n"


def decode_judge(data: bytes | None) -> JudgeRecord:
    """Return the record. Of two that git merged, the last counts."""
    return _decode(data, JudgeRecord) or next(
        decode_lines(data, JudgeRecord, newest_first=True), JudgeRecord()
    )


def encode_judge(record: JudgeRecord) -> bytes:
    return json.encode(record) + b"\n"


def decode_images(data: bytes | None) -> ImageCopies:
    """Return the copies. Once git has merged two lists, a comma may be missing, or a copy be named twice."""
    copies: dict[str, tuple[str, ...]] = {}
    for entry in _IMAGE_ENTRY.findall(data or b""):
        for copy, (original, *digests) in (
            _decode(b"{%b}" % entry, dict[str, tuple[str, ...]]) or {}
        ).items():
            copies[copy] = tuple(dict.fromkeys((*copies.get(copy, (original,)), *digests)))
    return copies


def encode_images(copies: ImageCopies) -> bytes:
    """Return JSON with one copy on each line, which keeps diffs small."""
    lines = (json.encode(copy) + b": " + json.encode(copies[copy]) for copy in sorted(copies))
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def encode_line(record: Struct) -> bytes:
    """Return a line to append. It starts with the line break, in case a kill cut the last one short."""
    return b"\n" + json.encode(record)


def encode_log_line(record: Mapping[str, object], time: datetime | None = None) -> bytes:
    """Return a line to append to a log. It starts with its time, by default the present."""
    return json.encode({"time": (time or datetime.now(UTC)).isoformat(timespec="seconds"), **record}) + b"\n"


def decode_lines(data: bytes | None, kind: type[_T], *, newest_first: bool = False) -> Iterator[_T]:
    """Yield the records of a log, or the kept quotes."""
    lines = (data or b"").splitlines()
    for line in reversed(lines) if newest_first else lines:
        if (record := _decode(line, kind)) is not None:
            yield record


def _decode(data: bytes | None, kind: type[_T]) -> _T | None:
    with suppress(DecodeError, UnicodeDecodeError):
        return json.decode(data or b"", type=kind)
    return None

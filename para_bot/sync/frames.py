"""The Markdown around a block's prose, when both the source and the translation have their own."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from para_bot.markdown import Block
from para_bot.markdown.page import splice

Frame = tuple[str, ...]

PREFIX = re.compile(r"[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)*")  # what the containers put before a block
_UNIT = "\0"
_TOKEN = re.compile(r"""([ \t]*)([^\s\0"'|<>()\[\]{}=]+|[^ \t])""")  # a path or an id is one token
_PIPE = re.compile(r"(?<!\\)\|")


def prefix_of(text: str) -> str:
    found = PREFIX.match(text)
    assert found
    return found[0]


def words_of(frame: Frame) -> list[str]:
    """What a frame says, whatever its spacing and its list's numbers."""
    return [word for _, word in _tokens(frame)]


def _tokens(frame: Frame) -> list[tuple[str, str]]:
    return _TOKEN.findall(_UNIT.join(frame)[len(prefix_of(frame[0])) :])


def merge_frames(old: Frame, new: Frame, theirs: Frame) -> tuple[Frame, bool]:
    """The source's change, made in the translation's frame; and whether something of that frame is lost."""
    if old == new:
        return theirs, False
    if old == theirs:
        return new, False
    was, now, own = map(_tokens, (old, new, theirs))
    changes, edits = _differences(was, now), _differences(was, own)
    clashes = [edit for edit in edits if any(_overlap(edit[0], change[0]) for change in changes)]
    spelt = [(span, [word for _, word in tokens]) for span, tokens in changes]
    lost = any(
        (span, words := [word for _, word in tokens]) not in spelt and any(map(str.isalnum, "".join(words)))
        for span, tokens in clashes
    )
    merged = list(was)
    for side in (now, own):  # the translation's spacing wins
        for i, j, size in _matcher(was, side).get_matching_blocks():
            for n in range(size):
                merged[i + n] = merged[i + n] if side[j + n] == was[i + n] else side[j + n]
    applied = changes + [edit for edit in edits if edit not in clashes]
    for span, tokens in sorted(applied, key=lambda each: (each[0].start, each[0].stop), reverse=True):
        merged[span.start : span.stop] = tokens
    prefix = prefix_of(theirs[0] if prefix_of(old[0]) == prefix_of(new[0]) else new[0])
    frame = tuple((prefix + "".join(space + word for space, word in merged)).split(_UNIT))
    return (frame, lost) if len(frame) == len(new) else (new, has_own_words(old, theirs))


def has_own_words(old: Frame, theirs: Frame) -> bool:
    return [w for w in words_of(theirs) if any(map(str.isalnum, w))] != [
        w for w in words_of(old) if any(map(str.isalnum, w))
    ]


def _matcher(a: list[tuple[str, str]], b: list[tuple[str, str]]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [word for _, word in a], [word for _, word in b], autojunk=len(b) > 2000)


def _differences(
    a: list[tuple[str, str]], b: list[tuple[str, str]]
) -> list[tuple[range, list[tuple[str, str]]]]:
    steps = _matcher(a, b).get_opcodes()
    return [(range(i, end), b[j:stop]) for step, i, end, j, stop in steps if step != "equal"]


def _overlap(a: range, b: range) -> bool:
    return (a.start < b.stop and b.start < a.stop) or (a.start, a.stop) == (b.start, b.stop)


def fold_own_cells(row: Block, old: Block) -> Block:
    """A translated row, with the prose in cells where the source has none as a part of its frame."""
    wanted, columns = _columns(old), _columns(row)
    if not set(wanted) < set(columns):
        return row
    texts = [_UNIT if column in wanted else unit.raw for column, unit in zip(columns, row.units, strict=True)]
    units = tuple(unit for column, unit in zip(columns, row.units, strict=True) if column in wanted)
    return replace(row, frame=tuple(splice(row.frame, texts).split(_UNIT)), units=units)


def _columns(row: Block) -> list[int]:
    pieces = [row.frame[0].lstrip(" \t>").removeprefix("|"), *row.frame[1:]]
    return list(accumulate(len(_PIPE.findall(piece)) for piece in pieces[:-1]))

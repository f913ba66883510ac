"""Merges the Markdown around a block's prose, when both the source and the translation changed it."""

import re
from typing import NamedTuple

from para_bot.document.format import Placement
from para_bot.document.page import Block, Frame
from para_bot.formats.markdown.dialect import SWITCHER_MARK
from para_bot.formats.markdown.layout.tables import merge_divider
from para_bot.sequences import equal_runs, gaps
from para_bot.similarity import adds_words

PREFIX = re.compile(r"[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)*")  # what the containers put before a block
_UNIT = "\0"
_TOKEN = re.compile(r"""([ \t]*)([^\s\0"'|<>()\[\]{}=]+|[^ \t])""")  # a path or an id is one token
_BEFORE_VALUE = re.compile(r"""\w(?:=["']|: ["']?)\Z""")

_Token = tuple[str, str]  # the space before a word, and the word


class _Edit(NamedTuple):
    span: range  # of the old frame's tokens
    tokens: list[_Token]  # what takes their place


def prefix_of(text: str) -> str:
    """Return the indentation, quote marks and bullets that a text starts with."""
    found = PREFIX.match(text)
    assert found
    return found[0]


def frame_words(frame: Frame) -> list[str]:
    """Return what a frame says, whatever its spacing and its list's numbers."""
    return _words(_tokens(frame))


def merge_frame(old: Block, new: Block, target: Block) -> tuple[Frame, bool]:
    """Return the frame of `target` with the source's change made in it, and whether words of it were lost."""
    underlined = any(block.heading and block.frame[-1].count("\n") > 1 for block in (old, new, target))
    # A switcher that gets the mark has all of its links changed.
    is_taken_over = SWITCHER_MARK in new.body and SWITCHER_MARK not in old.body
    if old.frame != new.frame and (underlined or is_taken_over or not old.kind == new.kind == target.kind):
        return _replaced(old.frame, new.frame, target.frame)
    if new.kind == "divider":
        return merge_divider(old, new, target), False
    if old.frame == new.frame:
        return target.frame, False
    if old.frame == target.frame:
        return new.frame, False
    return _three_way(old.frame, new.frame, target.frame)


def keeps_frame(placement: Placement, parsed: Block) -> bool:
    """Return whether a block that was written, and parsed again, has the frame that it was given."""
    frame = placement.frame
    if parsed.frame == frame or not placement.texts:
        return True
    if parsed.kind == "row" and placement.by_person and len(parsed.frame) > len(frame):
        return True  # a person's own cells
    # A unit of one letter, such as Spanish "o", is no longer seen as one.
    fewer_units = len(parsed.frame) < len(frame) and parsed.frame[0].startswith(frame[0])
    as_deep = any(block and block.depth == parsed.depth for block in (placement.new, *placement.target))
    return fewer_units and as_deep and (parsed.kind != "marker" or _lacks_only_values(placement, parsed))


def _lacks_only_values(placement: Placement, parsed: Block) -> bool:
    """Return whether a marker's units read back as written, less values that no longer look like prose.

    `step="Save your work"` is read as a unit, and its German, `step="Arbeit speichern"`, is not.
    """
    seen = {unit.raw for unit in parsed.units}
    unseen = (n for n, text in enumerate(placement.texts) if text not in seen)
    return seen <= set(placement.texts) and all(_BEFORE_VALUE.search(placement.frame[n]) for n in unseen)


def _replaced(old: Frame, new: Frame, own: Frame) -> tuple[Frame, bool]:
    """Return the source's new frame, and whether the translation's had words of its own that are lost."""
    return new, adds_words(frame_words(own), frame_words(old))


def _three_way(old: Frame, new: Frame, own: Frame) -> tuple[Frame, bool]:
    """Return both sides' edits made in `old`, word by word. Where they clash, the source's wins."""
    base = _tokens(old)
    source_edits, source_spacing = _diff(base, _tokens(new))
    own_edits, own_spacing = _diff(base, _tokens(own))
    spacing = source_spacing | own_spacing
    merged = [spacing.get(n, token) for n, token in enumerate(base)]
    made = [(edit.span, _words(edit.tokens)) for edit in source_edits]
    applied, lost = list(source_edits), False
    for edit in own_edits:
        if not any(_overlap(edit.span, other.span) for other in source_edits):
            applied.append(edit)
        elif (edit.span, _words(edit.tokens)) not in made:
            lost |= adds_words(_words(edit.tokens))
    for span, tokens in sorted(applied, key=lambda edit: (edit.span.start, edit.span.stop), reverse=True):
        merged[span.start : span.stop] = tokens
    prefix = prefix_of(own[0] if prefix_of(old[0]) == prefix_of(new[0]) else new[0])
    frame = tuple((prefix + "".join(space + word for space, word in merged)).split(_UNIT))
    is_whole = len(frame) == len(new) and _unpaired(frame) in (_unpaired(new), _unpaired(own))
    return (frame, lost) if is_whole else _replaced(old, new, own)


def _unpaired(frame: Frame) -> list[int]:
    """Return how many brackets of each kind are left open. Two edits of a link can cut one away."""
    text = "".join(frame)
    return [text.count(opener) - text.count(closer) for opener, closer in ("[]", "()", "{}")]


def _diff(base: list[_Token], changed: list[_Token]) -> tuple[list[_Edit], dict[int, _Token]]:
    """Return the edits to the words of `base`, and by index the tokens that only changed their spacing."""
    same = equal_runs(_words(base), _words(changed))
    edits = [_Edit(span, changed[to.start : to.stop]) for span, to in gaps(same, len(base), len(changed))]
    return edits, {i: changed[j] for i, j in same if changed[j] != base[i]}


def _tokens(frame: Frame) -> list[_Token]:
    return _TOKEN.findall(_UNIT.join(frame)[len(prefix_of(frame[0])) :])


def _words(tokens: list[_Token]) -> list[str]:
    return [word for _, word in tokens]


def _overlap(a: range, b: range) -> bool:
    return (a.start < b.stop and b.start < a.stop) or (a.start, a.stop) == (b.start, b.stop)

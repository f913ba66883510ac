"""A file of strings as a `Format`: one keyed block for each value, with a unit if that is prose."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import ClassVar

from para_bot.document.digest import digest
from para_bot.document.encoding import Encoding
from para_bot.document.format import (
    ContentsItem,
    Embedded,
    Landmarks,
    Layout,
    LeftOpen,
    MergedSample,
    Placement,
    Prose,
    Relink,
)
from para_bot.document.page import Block, Frame, Page, Unit
from para_bot.document.phrase import Phrase
from para_bot.formats.keyed.nodes import ID_KEYS, Key, Notation, dotted, is_item
from para_bot.formats.markdown.dialects import Syntax
from para_bot.formats.markdown.rough import rough_prose
from para_bot.formats.strings.encoding import decode_strings, split_line
from para_bot.formats.strings.placeholders import mask
from para_bot.formats.strings.prose import StringsProse, escaped

_NO_VALUE = ('""', '=""', '="null"', '="~"')


class StringsLayout:
    """The encoding puts each value in its place, so there is next to nothing to arrange."""

    def landmarks(self, block: Block) -> Landmarks:
        return Landmarks(block.kind, block.name, frozenset())

    def comment_text(self, block: Block) -> str:
        return ""

    def is_quotation(self, block: Block) -> bool:
        return False

    def frame_words(self, frame: Frame) -> list[str]:
        value = "".join(frame).partition("\t")[2].strip()
        return [] if value in _NO_VALUE else value.split()

    def fits_between(self, before: Block, after: Block, block: Block) -> bool:
        return True

    def misplaced(self, blocks: Sequence[Block]) -> set[int]:
        return set()

    def fold_own_units(self, target: Block, old: Block) -> Block:
        return target

    def has_same_places(self, source: Block, target: Block) -> bool:
        return len(source.units) == len(target.units)

    def merge_sample(self, old: Block, new: Block, target: Block) -> MergedSample:
        return MergedSample(new.body, lost=target.body != old.body, was_current=target.body == new.body)

    def merge_frame(self, old: Block, new: Block, target: Block) -> tuple[Frame, bool]:
        if old.frame == new.frame:
            return target.frame, False
        return new.frame, not old.units and target.body != old.body

    def reindent(self, old: Block, new: Block, text: str) -> str | None:
        return text if old.body == new.body else None

    def fit(self, placements: Sequence[Placement]) -> list[Placement]:
        return list(placements)

    def gap(self, previous: Placement | None, placement: Placement, *, spaced: bool) -> str:
        return ""

    def keeps_frame(self, placement: Placement, parsed: Block) -> bool:
        return True

    def unclosed(self, blocks: Sequence[Block]) -> set[str]:
        return set()


@dataclass(frozen=True, slots=True)
class Strings:
    notation: Notation
    syntax: Syntax
    prose: ClassVar[Prose] = StringsProse()
    layout: ClassVar[Layout] = StringsLayout()
    rough_prose = staticmethod(rough_prose)  # strings hold Markdown and HTML too

    def decode(self, data: bytes, limit: int) -> tuple[str, Encoding]:
        return decode_strings(data, limit, self.notation)

    def parse(self, text: str) -> Page:
        return Page(tuple(self._block(line, n) for n, line in enumerate(text.split("\n")[:-1], 1)))

    def localise(self, text: str, relink: Relink, *, anchors: bool, toc: bool) -> Page:
        return self.parse(text)

    def fingerprint(self, block: Block, *, former: bool = False) -> str:
        del former  # it has never changed
        return digest(block.body)

    def contents(self, page: Page) -> Mapping[int, ContentsItem]:
        return {}

    def embedded(self, block: Block) -> Iterator[Embedded]:
        return iter(())

    def left_open(self, text: str, source: str) -> Iterator[LeftOpen]:
        return iter(())

    def rough_units(self, body: str) -> list[str]:
        return []

    def _block(self, line: str, number: int) -> Block:
        (key, value), name, body = split_line(line), line.partition("\t")[0], f"{line}\n"
        string: str = json.loads(value) if value.startswith('"') and self._is_wanted(key) else ""
        items = tuple(key[:n] for n in range(1, len(key)) if is_item(key[n - 1]))
        if not _has_prose(phrase := mask(string.strip(), self.syntax.protect)):
            return Block("front", 0, "", body, number, (body,), name=name, items=items)
        before, prose, after = map(escaped, string.partition(string.strip()))
        unit = Unit(phrase, prose, number, "string", self.syntax.protect)
        frame = f'{name}\t"{before}', f'{after}"\n'
        return Block("front", 0, "", body, number, frame, (unit,), name=name, items=items)

    def _is_wanted(self, key: Key) -> bool:
        if key[-1] in ID_KEYS and len(key) > 1 and is_item(key[-2]):
            return False
        return is_chosen(dotted(key), self.syntax.keys)


JSON, YAML, TOML = partial(Strings, "json"), partial(Strings, "yaml"), partial(Strings, "toml")


def is_chosen(key: str, keys: tuple[str, ...]) -> bool:
    """Return whether the config's `keys` choose a dotted key for translation."""
    return not keys or bool(_pattern(keys).search(key))


def _has_prose(phrase: Phrase) -> bool:
    return phrase.has_prose or any(value.has_prose for tag in phrase.tags.values() for value in tag.values)


@cache
def _pattern(keys: tuple[str, ...]) -> re.Pattern[str]:
    """Return the pattern for a dotted key that has one of `keys` among its steps."""
    choices = "|".join(re.escape(key).replace(r"\*", "[^.]*") for key in keys)
    return re.compile(rf"(?:^|\.)(?:{choices})(?:\.|$)", re.I)

"""A file of strings as a `Format`: one keyed block for each value, with a unit if that is prose."""

import json
import re
from dataclasses import dataclass
from functools import cache, partial
from typing import ClassVar

from para_bot.document.encoding import Encoding
from para_bot.document.format import (
    Format,
    Layout,
    Placement,
    Prose,
)
from para_bot.document.page import Block, Frame, Page, Unit
from para_bot.document.phrase import Phrase
from para_bot.formats.keyed.nodes import ID_KEYS, Key, Notation, dotted, is_item
from para_bot.formats.markdown.rough import rough_prose
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.strings.encoding import decode_strings, split_line
from para_bot.formats.strings.placeholders import mask
from para_bot.formats.strings.prose import StringsProse, escaped

_NO_VALUE = ('""', '=""', '="null"', '="~"')


class StringsLayout(Layout):
    """The encoding puts each value in its place, so there is next to nothing to arrange."""

    def frame_words(self, frame: Frame) -> list[str]:
        value = "".join(frame).partition("\t")[2].strip()
        return [] if value in _NO_VALUE else value.split()

    def gap(self, previous: Placement | None, placement: Placement, *, spaced: bool) -> str:
        return ""


@dataclass(frozen=True, slots=True)
class Strings(Format):
    notation: Notation
    syntax: Syntax
    prose: ClassVar[Prose] = StringsProse()
    layout: ClassVar[Layout] = StringsLayout()
    rough_prose = staticmethod(rough_prose)  # strings hold Markdown and HTML too

    def decode(self, data: bytes, limit: int) -> tuple[str, Encoding]:
        return decode_strings(data, limit, self.notation)

    def parse(self, text: str) -> Page:
        return Page(tuple(self._block(line, n) for n, line in enumerate(text.split("\n")[:-1], 1)))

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

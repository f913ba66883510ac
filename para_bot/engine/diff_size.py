"""Foretells how much a page adds to a pull request's diff.

The figure rests on the source and the base alone, so it is the same before and after the page is translated.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from para_bot.document.page import Block
from para_bot.engine.load import Loader
from para_bot.languages import length_ratio, profile
from para_bot.site.pages import PageRef
from para_bot.state.codec import read_state

_STATE_GROWTH = 1.6  # a state's bytes for each of its source's, at most
_CONTEXT = 3  # the lines that a diff shows on each side of a change
_BYTES_PER_LETTER = {"Latn": 1.1, "Cyrl": 1.9, "Grek": 1.9, "Arab": 1.9, "Hebr": 1.9, "Armn": 1.9}  # else 3


class Size(NamedTuple):
    """A file's part of a diff."""

    bytes: int = 0
    lines: int = 0


_HEADER = Size(400, 6)  # what a diff says about a file, and a state about its page
Diff = dict[str, Size]  # by path


def _size(texts: Iterable[bytes]) -> Size:
    data = b"".join(texts)
    return Size(_HEADER.bytes + len(data), _HEADER.lines + data.count(b"\n"))


class DiffSizer:
    """Sizes the changes to one language's files. `on_base` reads a file as the base has it."""

    def __init__(self, loader: Loader, on_base: Callable[[str], bytes | None]) -> None:
        self._loader, self._tree, self._on_base = loader, loader.scan.site.tree, on_base
        languages = loader.scan.site.config.source_language, loader.scan.lang
        source, target = (_BYTES_PER_LETTER.get(profile(each).script, 3) for each in languages)
        self._growth = max(1.2, length_ratio(*languages) * target / source)  # code does not shrink

    def of_file(self, path: str, original: str = "") -> Size:
        """Return the size of a file that is added or deleted whole, or is copied from `original`."""
        data = self._tree.read(original) if original else self._on_base(path)
        return _HEADER if not data or b"\0" in data[:8000] else _size([data])  # as git tells a binary

    def of_page(self, page: PageRef, origin: PageRef) -> Diff:
        """Return the files that bringing a page up to date changes. Raises `PageError`."""
        source, links = self._loader.source(page, page.decode_source(page.read_source())[0])
        state = read_state(self._on_base(origin.state), origin.state)
        records = state.records if state else ()
        done = {record.source for record in records if all(unit.status == "done" for unit in record.units)}
        texts = [block.gap + block.body for block in source.blocks]
        changed = [number for number, text in enumerate(texts) if text not in done]
        near = {number + step for number in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
        shown: list[Block] = [block for number, block in enumerate(source.blocks) if number in near]
        removed = {record.source for record in records} - set(texts)
        size = _size(text.encode() for text in (*(block.gap + block.body for block in shown), *removed))
        diff = {
            page.target: Size(round(size.bytes * self._growth), size.lines),
            page.state: Size(round(size.bytes * _STATE_GROWTH), _HEADER.lines + len(shown) + len(removed)),
        }
        for original, copy in (link.image for link in links.values() if link.image):
            if self._on_base(copy) is None:
                diff[copy] = self.of_file(copy, original)
        return diff

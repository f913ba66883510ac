"""Foretells how much a page adds to a pull request's diff.

The figure rests on the source and the base alone, so it is the same before and after the page is translated.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from para_bot.engine.options import Instalment
from para_bot.engine.parse import localise
from para_bot.engine.scan import Scan
from para_bot.formats import is_page
from para_bot.languages import length_ratio, profile
from para_bot.site.images import DOWNLOADS, IMAGES
from para_bot.site.pages import PageRef
from para_bot.state.codec import encode_state, read_checkpoint, read_state
from para_bot.state.model import BlockRecord
from para_bot.state.recipes import count_outdated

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
    """Sizes the changes to one language's files."""

    def __init__(self, scan: Scan, instalment: Instalment) -> None:
        self._scan, self._tree, self._instalment = scan, scan.site.tree, instalment
        languages = scan.site.config.source_language, scan.lang
        source, target = (_BYTES_PER_LETTER.get(profile(each).script, 3) for each in languages)
        self._growth = max(1.2, length_ratio(*languages) * target / source)  # code does not shrink

    def _on_base(self, path: str) -> bytes | None:
        return self._instalment.on_base(path) if path in self._instalment.changed else self._tree.read(path)

    def of_file(self, path: str) -> Size:
        """Return the size of a file that is deleted, or whose change is not known."""
        return _size([self._on_base(path) or b""]) if _is_text(path) else _HEADER

    def of_page(self, page: PageRef, origin: PageRef) -> Diff:
        """Return the files that bringing a page up to date changes. Raises `PageError`."""
        source, links = localise(self._scan, page, page.decode_source(page.read_source())[0])
        saved = self._on_base(origin.state) or b""
        state, checkpoint = read_state(saved, origin.state), read_checkpoint(saved)
        texts = [block.gap + block.body for block in source.blocks]
        records = state.records if state else ()
        recipe, is_redone = self._scan.conditions.recipe, page.source in self._scan.redo.sources
        outdated = {each.source for each in records if is_redone and count_outdated([each], recipe)}
        shown = _shown(texts, records, outdated)
        size = _size(map(str.encode, shown))
        state_size = Size(round(size.bytes * _STATE_GROWTH), _HEADER.lines + len(shown))
        if (
            state
            and checkpoint
            and encode_state(origin.source, state.target, state.records, checkpoint) != saved
        ):
            state_size = _size([saved, saved])  # it is written anew, in the present format
        diff = {page.target: Size(round(size.bytes * self._growth), size.lines), page.state: state_size}
        for original, copy in (link.image for link in links.values() if link.image):
            if copy in self._instalment.changed or not self._tree.exists(copy):
                content = page.section.source_tree.read(original) if _is_text(copy) else None
                diff[copy] = _size([content or b""])
        return diff


def _is_text(path: str) -> bool:
    """Return whether a diff shows the file's content. It goes by name, as reading may mean a download."""
    name = path.lower()
    return is_page(path) or name.endswith((".svg", ".csv")) or not name.endswith(IMAGES + DOWNLOADS)


def _shown(blocks: list[str], records: Sequence[BlockRecord], outdated: set[str]) -> list[str]:
    """Return the source of the blocks that a diff shows: the changed ones, those around them, and the old."""
    done = {record.source for record in records if all(unit.status == "done" for unit in record.units)}
    changed = (number for number, block in enumerate(blocks) if block not in done or block in outdated)
    near = {number + step for number in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
    removed = outdated | ({record.source for record in records} - set(blocks))
    return [*(block for number, block in enumerate(blocks) if number in near), *removed]

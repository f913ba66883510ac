"""Finds the source that a translation without a state was made from."""

from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from para_bot.document.page import Block, Page
from para_bot.engine.earlier import Past
from para_bot.engine.parse import parse_source, parse_translation
from para_bot.engine.pins import find_pin
from para_bot.engine.scan import Scan
from para_bot.errors import PageError
from para_bot.similarity import is_touch_up, without_numbers
from para_bot.site.pages import PageRef
from para_bot.sync.align import align, reworded_blocks
from para_bot.sync.align.model import Matched, Untranslated, Version, is_behind
from para_bot.sync.plan.gist import gist

if TYPE_CHECKING:
    from para_bot.site.history import Edition

# So many editions of a translation are looked at, and the oldest is taken to have been current. If that one
# changed no prose, the search goes further back.
_EDITIONS, _MOST_EDITIONS = 10, 100


class Base(NamedTuple):
    """A source file, with the translation that was current for it, if that is not the present one."""

    source: bytes
    translation: bytes | None = None
    is_stated: bool = False


class Bases:
    """Finds the bases of one scan's pages. `made_from` is the source's revision that the command names."""

    def __init__(self, scan: Scan, past: Past, length_ratio: float, made_from: str) -> None:
        self._past = past
        self._scan, self._length_ratio, self._made_from = scan, length_ratio, made_from
        self._from_git = lru_cache(1)(self._last_caught_up)
        self.cut_off: set[PageRef] = set()  # pages whose base lies beyond the end of a shallow clone

    def with_base(self, page: PageRef, translation: Page) -> Version:
        """Return a translation with the source that it was made from, if that is known."""
        with suppress(PageError):
            if base := self.find(page, translation):
                at_base = parse_translation(page, base.translation) if base.translation else None
                source = parse_source(self._scan, page, base.source)
                return Version(translation, None, source, at_base, base.is_stated)
        return Version(translation)

    def find(self, page: PageRef, translation: Page) -> Base | None:
        """Return the base that the command names, else that which the front matter names, else git's."""
        history, pin = self._past.of(page), find_pin(self._scan.site.config, translation)
        for revision in filter(None, (self._made_from, pin and pin.commit)):
            if source := history.source_at(revision):
                return Base(source, is_stated=True)
        return self._from_git(page)

    def _last_caught_up(self, page: PageRef) -> Base | None:
        """Return the source and the translation of the last commit that brought the one up to the other.

        If the source changed in May and a typo of the translation was mended in June, that is not June's
        commit: the translation still answers the source from before May.
        """
        history = self._past.of(page)
        editions = history.editions(page.target, _MOST_EDITIONS)
        saved = dict(zip(editions, history.translations_in(editions), strict=True))
        translation = cache(lambda edition: parse_translation(page, saved[edition]))
        # These are only compared with each other, so their links and ids can stay as they are.
        parsed = cache(lambda source: page.format.parse(page.decode_source(source)[0]))
        base = b""
        caught_up: Edition | None = None
        start = max(0, len(editions) - _EDITIONS)
        while start and not _reworded_prose(translation(editions[start]), translation(editions[start - 1])):
            start -= 1
        editions = editions[start:]
        if editions and self._past.is_cut_off(editions[0].commit):
            self.cut_off.add(page)
            return None
        for edition, sources in zip(editions, history.sources_beside(editions), strict=True):
            # Some teams merge the source's commits and then translate; others work ahead. A whole new text
            # would answer either source, so it gets the one that it fits better, and else the merged one.
            if sources[1:] and (not caught_up or _is_rewritten(translation(caught_up), translation(edition))):
                sources = [
                    min(sources[::-1], key=lambda each: _distance(page, parsed(each), translation(edition)))
                ]
            for source in sources[: sources.index(base)] if base in sources else sources:
                before = Version(translation(caught_up), base=parsed(base)) if caught_up else None
                if not before or _catches_up(
                    page, self._length_ratio, parsed(source), before, translation(edition)
                ):
                    base, caught_up = source, edition
                    break
            if sources == [base]:
                caught_up = edition
        return Base(base, saved[caught_up]) if caught_up else None


def _is_rewritten(before: Page, after: Page) -> bool:
    return 2 * len(reworded_blocks(after, before)) > sum(bool(block.units) for block in after.blocks)


def _distance(page: PageRef, source: Page, translation: Page) -> int:
    """Return in how many blocks, ids, links and code spans a translation differs from a source."""
    marks = page.format.layout.landmarks
    theirs, ours = (
        Counter(sign for block in each.blocks for sign in (block.kind, *marks(block).marks))
        for each in (source, translation)
    )
    return (theirs - ours).total() + (ours - theirs).total()


def _reworded_prose(page: Page, other: Page) -> set[int]:
    return reworded_blocks(page, other) & {block.line for block in page.blocks if block.units}


def _catches_up(page: PageRef, length_ratio: float, source: Page, before: Version, after: Page) -> bool:
    """Return whether the edits of a translation answer at least half of what its source gained and lost.

    With three paragraphs reworded in the source, a commit that rewords two of their translations does.
    One that only changes `v1.2` to `v1.3` on both pages does not: a key, code, a link or a number takes no
    translator, so it shows nothing about the rest.
    """
    alignment = align(source, before, page.format, length_ratio, keep_copies=True)
    reworded, present = _reworded_prose(before.page, after), {block.key for block in after.blocks}
    rows = (row for row in (*alignment.rows, *alignment.removed) if isinstance(row, Matched))
    behind = [row for row in rows if is_behind(row) and not _is_cosmetic(row.old, row.new)]
    prose = [row for row in behind if row.old.units and not _has_same_words(row.old, row.new)]
    answered = [row for row in prose if row.target[0].line in reworded]
    settings_missed = sum(row.target[0].key in present for row in behind if row not in prose)

    old_keys = {block.key for block in before.base.blocks} if before.base else set()
    new = [row.new for row in alignment.rows if isinstance(row, Untranslated) and row.new.key not in old_keys]
    new_prose = sum(bool(block.units) for block in new)
    gained = len(_reworded_prose(after, before.page)) - len(reworded) + sum(not row.new for row in answered)
    inserted = min(new_prose, max(0, gained))
    settings_gained = sum(not x.units for x in after.blocks) - sum(not x.units for x in before.page.blocks)
    settings_missed += max(0, len(new) - new_prose - max(0, settings_gained))
    return 2 * (len(answered) + inserted) >= len(prose) + new_prose + settings_missed


def _has_same_words(old: Block, new: Block | None) -> bool:
    return bool(new and is_touch_up(without_numbers(old.wording), without_numbers(new.wording)))


def _is_cosmetic(old: Block, new: Block | None) -> bool:
    return bool(new and gist(old.body) == gist(new.body))

"""Markdown as a `Format`: which function answers each of its questions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from para_bot.document.encoding import Encoding, decode
from para_bot.document.format import ContentsItem, Embedded, Format, Layout, LeftOpen, Prose, Relink
from para_bot.document.page import Block, Page
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.compare import comparable
from para_bot.formats.markdown.dialect import Dialect
from para_bot.formats.markdown.fingerprint import fingerprint
from para_bot.formats.markdown.inline.embedded import embedded
from para_bot.formats.markdown.inline.entities import prose_entities
from para_bot.formats.markdown.layout import code_samples, containers, frames, gaps, indents, tables
from para_bot.formats.markdown.layout.landmarks import block_landmarks, comment_text, is_quotation
from para_bot.formats.markdown.localise import localise
from para_bot.formats.markdown.notices import cut_notice
from para_bot.formats.markdown.rough import rough_cells, rough_prose
from para_bot.formats.markdown.syntax import Syntax
from para_bot.formats.markdown.toc import contents_items
from para_bot.formats.markdown.write import misfit, place_unit, wrap_unit, write_unit


class MarkdownProse(Prose):
    write = staticmethod(write_unit)
    wrap = staticmethod(wrap_unit)
    misfit = staticmethod(misfit)
    place = staticmethod(place_unit)
    characters = staticmethod(prose_entities)
    compare = staticmethod(comparable)


class MarkdownLayout(Layout):
    landmarks = staticmethod(block_landmarks)
    comment_text = staticmethod(comment_text)
    is_quotation = staticmethod(is_quotation)
    frame_words = staticmethod(frames.frame_words)
    fits_between = staticmethod(containers.fits_between)
    misplaced = staticmethod(tables.rows_without_table)
    fold_own_units = staticmethod(tables.fold_own_cells)
    has_same_places = staticmethod(tables.has_same_places)
    merge_sample = staticmethod(code_samples.merge_sample)
    merge_frame = staticmethod(frames.merge_frame)
    reindent = staticmethod(indents.reindent)
    fit = staticmethod(indents.fit)
    gap = staticmethod(gaps.gap_before)
    keeps_frame = staticmethod(frames.keeps_frame)
    unclosed = staticmethod(containers.unclosed)


@dataclass(frozen=True, slots=True)
class Markdown(Format):
    syntax: Syntax
    prose: ClassVar[Prose] = MarkdownProse()
    layout: ClassVar[Layout] = MarkdownLayout()
    fingerprint = staticmethod(fingerprint)
    rough_prose = staticmethod(rough_prose)
    rough_units = staticmethod(rough_cells)

    @property
    def dialect(self) -> Dialect:
        return self.syntax.spec

    def decode(self, data: bytes, limit: int) -> tuple[str, Encoding]:
        saved, encoding = decode(data, limit)
        text, notice = cut_notice(saved)
        return text, replace(encoding, notice=notice) if notice else encoding

    def parse(self, text: str) -> Page:
        return parse(text, self.syntax)

    def localise(self, text: str, relink: Relink, *, anchors: bool, toc: bool) -> Page:
        return localise(text, self.parse, self.dialect, relink, anchors=anchors, toc=toc)

    def contents(self, page: Page) -> Mapping[int, ContentsItem]:
        return contents_items(page, self.dialect)

    def embedded(self, block: Block) -> Iterator[Embedded]:
        return embedded(block, self.syntax)

    def left_open(self, text: str, source: str) -> Iterator[LeftOpen]:
        return containers.left_open(text, source, self.parse)

"""What a block has that translating does not change much."""

import re
from functools import lru_cache

from msgspec import Struct, structs

from para_bot.document.format import Layout
from para_bot.document.page import Block, Kind
from para_bot.similarity import stems

_PUNCTUATION = str.maketrans("。：？؟！…（«„“「", '.:??!.(""""', "\u200e\u200f\u202b\u202c")
_SYMBOL = re.compile("[0-9]+|[\u2190-\u2bff\U0001f000-\U0001faff]")
_SENTENCE_END = re.compile(r"[.?!](?![A-Za-z0-9.])")


class Traits(Struct, frozen=True):
    block: Block
    kind: Kind  # as a reader sees it
    shape: str
    marks: frozenset[str]  # code, link targets, ids, numbers and emoji
    words: frozenset[str]  # see `stems`
    length: int
    ending: str
    counts: tuple[int, ...]  # of sentences, brackets and tags

    @classmethod
    def of(cls, block: Block, layout: Layout) -> "Traits":
        prose = block.wording
        kind, shape, marks = layout.landmarks(block)
        symbols, words, ending, sentences, brackets = _of_prose(prose)
        tags = sum(tag.kind != "char" for unit in block.units for tag in unit.phrase.tags.values())
        return cls(
            block, kind, shape, marks | symbols, words, len(prose), ending, (sentences, brackets, tags)
        )

    def __add__(self, other: "Traits") -> "Traits":
        """Return the traits of two paragraphs read as one."""
        return structs.replace(
            self,
            marks=self.marks | other.marks,
            words=self.words | other.words,
            length=self.length + other.length,
            ending=other.ending,
            counts=tuple(a + b for a, b in zip(self.counts, other.counts, strict=True)),
        )


@lru_cache(maxsize=2048)  # a page's versions share most of their blocks
def _of_prose(prose: str) -> tuple[frozenset[str], frozenset[str], str, int, int]:
    """Return a text's symbols, stems and last punctuation, and its numbers of sentences and brackets."""
    plain = prose.translate(_PUNCTUATION).rstrip()
    ending = plain[-1:] if plain[-1:] in ".:?!" else ""
    sentences, brackets = len(_SENTENCE_END.findall(plain)), plain.count("(") + ('"' in plain)
    return frozenset(_SYMBOL.findall(prose)), stems(prose), ending, sentences, brackets

"""The source as some teams keep it: in comments, each beside its translation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from para_bot.document.format import Format
from para_bot.document.page import Block, Page
from para_bot.errors import PageError
from para_bot.sequences import match
from para_bot.similarity import ALIKE, likeness, tokens


class Citation(Struct, frozen=True):
    """A block of the source, as a comment in the translation has it."""

    comment: Block
    text: Block

    def is_of(self, source: Block) -> bool:
        """Return whether it has the words of `source`, and not those of another version."""
        return tokens(self.text.wording) == tokens(source.wording)


Citations = Mapping[int, Citation]  # by the line of the source block


def find_citations(source: Sequence[Block], target: Sequence[Block], fmt: Format) -> Citations:
    """Return the citation of each block of prose in `source` that a comment in `target` holds."""
    shared = {block.key for block in source}
    citations: list[Citation] = []
    for comment in target:
        if (text := fmt.layout.comment_text(comment)) and comment.key not in shared:
            with suppress(PageError):
                citations += [Citation(comment, block) for block in _prose(fmt.parse(text))]
    if not citations:
        return {}
    prose = _prose(Page(tuple(source)))

    def alike(i: int, j: int) -> float:
        return likeness(prose[i].wording, citations[j].text.wording) - ALIKE

    pairs = match(
        [block.wording for block in prose], [cited.text.wording for cited in citations], alike, alike
    )
    return {prose[i].line: citations[j] for i, j in pairs.items()}


def _prose(page: Page) -> list[Block]:
    return [block for block in page.blocks if block.units and not block.is_keyed]

"""The source as some teams keep it: in comments, each beside its translation."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from para_bot.document.format import Format
from para_bot.document.page import Block, Page
from para_bot.errors import PageError
from para_bot.sequences import match
from para_bot.similarity import ALIKE, likeness, tokens


@dataclass(frozen=True, slots=True)
class Quote:
    """A block of the source, as a comment in the translation has it."""

    comment: Block
    text: Block

    def is_of(self, source: Block) -> bool:
        """Return whether it has the words of `source`, and not those of another version."""
        return tokens(self.text.wording) == tokens(source.wording)


Quotes = Mapping[int, Quote]  # by the line of the source block


def find_quotes(source: Sequence[Block], target: Sequence[Block], fmt: Format) -> Quotes:
    """Return the quote of each block of prose in `source` that a comment in `target` holds."""
    shared = {block.key for block in source}
    quotes: list[Quote] = []
    for comment in target:
        if (text := fmt.layout.comment_text(comment)) and comment.key not in shared:
            with suppress(PageError):
                quotes += [Quote(comment, block) for block in _prose(fmt.parse(text))]
    if not quotes:
        return {}
    prose = _prose(Page(tuple(source)))

    def alike(i: int, j: int) -> float:
        return likeness(prose[i].wording, quotes[j].text.wording) - ALIKE

    pairs = match([block.wording for block in prose], [quote.text.wording for quote in quotes], alike, alike)
    return {prose[i].line: quotes[j] for i, j in pairs.items()}


def _prose(page: Page) -> list[Block]:
    return [block for block in page.blocks if block.units and not block.is_keyed]

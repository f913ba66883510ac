"""A judge says whether a translation means the same as its source.

`chat.py` asks a chat model. `para_bot.entailment` has the default judge, which needs no server.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from para_bot.translate.pairs import TextPair


class Judge(Protocol):
    """Reads pairs of a source and its translation."""

    @property
    def name(self) -> str: ...

    def odds(self, pairs: Sequence["TextPair"], languages: tuple[str, str]) -> Sequence[float | None]:
        """For each pair, the log-odds that its two texts say the same, above the judge's cut-off.

        So a pair under 0 is in doubt. It is None where the judge gave no answer.
        """

    def source_words(self, pair: "TextPair", words: Sequence[str]) -> Sequence[str]:
        """For each word of the pair's translation, the source's word that it stands for; empty if unknown."""

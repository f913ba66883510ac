"""Whether to take the second try at a sound translation that had a wording which a reviewer corrected.

That try has a foreign word in its source, and a small model may answer with a sentence about the word.
"""

from collections.abc import Sequence

from para_bot.sentences import split_sentences
from para_bot.similarity import ALIKE, changed_words, tokens
from para_bot.tags import strip_tags
from para_bot.translate.precedents import Correction

_ARTICLES = 2  # the old wording's and the new one's


def only_corrects(corrections: Sequence[Correction], tries: tuple[str, str], lang: str) -> bool:
    """Whether the second of two tries makes some of the corrections, and changes little else."""
    made = [each for each in corrections if each.is_made_in(tries[1])]
    firsts, seconds = (split_sentences(text, lang) for text in tries)
    pairs = zip(firsts, seconds, strict=True) if len(firsts) == len(seconds) else [tries]
    return bool(made) and all(_is_alike(strip_tags(a), strip_tags(b), made) for a, b in pairs)


def _is_alike(first: str, second: str, made: Sequence[Correction]) -> bool:
    """Whether two sentences are much the same, apart from the corrected words."""
    wordings = [f"{each.old} {each.new}" for each in made if each.is_followed_by(second)]
    needed = sum(len(tokens(wording)) + _ARTICLES for wording in wordings)
    size = len(tokens(first)) + len(tokens(second))
    return changed_words(first, second) - needed <= (1 - ALIKE) * size

"""Meaning errors that no rule can see, planted in good translations to test a judge."""

import re
from collections.abc import Sequence

from para_bot.languages import base_language
from para_bot.tags import strip_tags
from para_bot.translate.pairs import TextPair

_OPPOSITES = {
    "before": "after", "after": "before", "first": "last", "always": "never", "never": "always",
    "same": "opposite", "with": "without", "without": "with", "automatically": "manually",
}  # fmt: skip
_TURNING_WORD = re.compile(
    rf"\b(?:({'|'.join(_OPPOSITES)})|( not)|(?:can|will|is|are|should|must)\b(?! not))(?![\w'’])"
)


def reverse(english: str) -> str:
    """The sentence with its meaning turned round, or as it is if no word allows that."""

    def turn(found: re.Match[str]) -> str:
        if found[1] or found[2]:
            return _OPPOSITES.get(found[1], "")
        return "cannot" if found[0] == "can" else f"{found[0]} not"

    return _TURNING_WORD.sub(turn, english, count=1)


def plant(pairs: Sequence[TextPair], source_lang: str) -> list[tuple[TextPair, bool]]:
    """The pairs with every second one spoilt, each with whether it is.

    An English source has its meaning reversed under the translation. Otherwise, the translation's second half
    is replaced by another's.
    """
    cases = []
    for number, (source, target) in enumerate(pairs):
        if number % 2 == 0:
            cases.append(((source, target), False))
        elif base_language(source_lang) == "en" and reverse(source) != source:
            cases.append(((reverse(source), target), True))
        else:
            own, other = strip_tags(target), strip_tags(pairs[(number + len(pairs) // 2) % len(pairs)][1])
            spliced = own[: _middle(own)] + other[_middle(other) :]
            if spliced != own:
                cases.append(((strip_tags(source), spliced), True))
    return cases


def _middle(text: str) -> int:
    return text.rfind(" ", 0, len(text) // 2) + 1 or len(text) // 2

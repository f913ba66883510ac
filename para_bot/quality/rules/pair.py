"""What a rule is given, and what it gives back."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from para_bot.findings import Severity
from para_bot.languages import profile
from para_bot.quality.glossary import Terms
from para_bot.tags import strip_tags

_COMPACT = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+")  # Han, kana, Hangul


class Pair:
    """A source and its translation, with what several rules need worked out once."""

    def __init__(
        self,
        source: str,
        target: str,
        source_lang: str,
        target_lang: str,
        terms: Terms,
        complete: bool,
        vocabulary: frozenset[str] = frozenset(),
    ) -> None:
        self.source, self.target = source, target
        self.source_lang, self.target_lang = source_lang, target_lang
        self.terms, self.complete = terms, complete
        self.vocabulary = vocabulary  # words that are known to be no names
        self.source_prose, self.target_prose = strip_tags(source), strip_tags(target)
        self.source_size = _size(self.source_prose, source_lang)
        self.target_size = _size(self.target_prose, target_lang)
        self.proportion = self.target_size / max(self.source_size, 1)  # 1 for a typical translation


def _size(prose: str, lang: str) -> float:
    """The length that the text would have in English. Latin names in Chinese text count as they are."""
    length = profile(lang).length
    if length > 0.6:
        return len(prose) / length
    others = len(_COMPACT.sub("", prose))
    return others + (len(prose) - others) / length


class Fault(NamedTuple):
    severity: Severity
    message: str  # read by a reviewer and by the corrector
    quote: str = ""


Faults = Iterator[Fault]


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    description: str
    faults: Callable[[Pair], Faults]

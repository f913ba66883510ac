"""Tests a judge on planted errors, and on what the model really wrote."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import structs

from para_bot.evaluate.planting import plant
from para_bot.evaluate.results import JudgeResult
from para_bot.results import Finding
from para_bot.tags import count_words
from para_bot.translate.loop import Translator
from para_bot.translate.pairs import TextPair
from para_bot.translate.queries import Query

_PAIRS = 40
_LEAST_WORDS = 6  # a shorter text has too little meaning to spoil
Verdict = Sequence[Finding] | None
OnPlanted = dict[tuple[str, tuple[TextPair, ...]], JudgeResult]  # by the judge's name and the good pairs


@dataclass
class Contender:
    """A judge under test. `new_loop` gives a loop that has it as judge, and remembers no verdict.

    The trials of several models share `on_planted`, so that a judge reads the same planted pairs only once.
    """

    name: str
    new_loop: Callable[[], Translator]
    on_planted: OnPlanted
    error: str = ""

    def measure(
        self, good: Sequence[TextPair], origin: str, own: Sequence[tuple[Query, str]], source_lang: str
    ) -> JudgeResult | None:
        """Its record on `good` pairs, of which half get spoilt, and on `own`; None if the run has ended."""
        pairs = tuple(pair for pair in good if count_words(pair[0]) >= _LEAST_WORDS)[:_PAIRS]
        result = self.on_planted.get((self.name, pairs)) or self._read_planted(pairs, origin, source_lang)
        if not result:
            return None
        self.on_planted[self.name, pairs] = result
        loop = self.new_loop()
        started = time.monotonic()
        verdicts = loop.review(own)
        seconds = max(0, time.monotonic() - started - loop.spent("test").busy_seconds / max(1, loop.width))
        self.error = loop.error
        if loop.halted:
            return None
        return structs.replace(
            result,
            own=len(verdicts) - verdicts.count(None),
            own_doubted=sum(any(each.severity == "major" for each in found or ()) for found in verdicts),
            seconds=round(seconds, 2),
            usage=loop.spent("rereading"),
        )

    def _read_planted(self, pairs: Sequence[TextPair], origin: str, source_lang: str) -> JudgeResult | None:
        loop, cases = self.new_loop(), plant(pairs, source_lang)
        verdicts = loop.review([(Query(source), translation) for (source, translation), _ in cases])
        self.error = loop.error
        if loop.halted:
            return None
        read = [(verdict, is_spoilt) for verdict, (_, is_spoilt) in zip(verdicts, cases, strict=True)]
        return JudgeResult(
            self.name,
            origin,
            *_tally([verdict for verdict, is_spoilt in read if is_spoilt]),
            *_tally([verdict for verdict, is_spoilt in read if not is_spoilt]),
            verdicts.count(None),
            loop.calibration,
        )


def _tally(verdicts: Sequence[Verdict]) -> tuple[int, int]:
    """How many verdicts there are, and how many have a finding."""
    return len(verdicts), sum(map(bool, verdicts))

"""Reads candidates sentence by sentence, and gives each a risk and, if that is high, a doubt."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from para_bot.results import ENTAILMENT, Finding
from para_bot.translate import risk
from para_bot.translate.candidates import Candidate, Doubt, is_copy
from para_bot.translate.confidence import Confidence, Unsureness
from para_bot.translate.judge import Judge
from para_bot.translate.pairs import TextPair, readable, short_pairs
from para_bot.translate.queries import Query
from para_bot.translate.surprise import of_pieces

DOUBT = "The judge doubts that this says the same as the source."


@dataclass(frozen=True, slots=True)
class Reading:
    """What is known of one sentence of a candidate."""

    pair: TextPair  # as the judge reads it
    judged: float | None  # the judge's odds; None if it gave no answer
    unsureness: Unsureness | None  # None unless a model wrote it in this run, and told its confidence
    odds: float  # that it is right, by both; under 0 it is in doubt


class Validator:
    """Joins a judge's odds with the translator's confidence."""

    def __init__(self, judge: Judge, confidence: Confidence, languages: tuple[str, str]) -> None:
        self.judge, self._confidence, self._languages = judge, confidence, languages
        self._odds: dict[TextPair, float | None] = {}  # a further candidate often repeats a sentence

    def read(self, candidates: Sequence[tuple[Query, Candidate]]) -> None:
        """Fill in the candidates' odds and doubts. A candidate has the odds of its worst sentence."""
        for (_, candidate), readings in zip(candidates, self.readings(candidates), strict=True):
            doubted = [each for each in readings if each.odds < 0]
            candidate.seen, candidate.sentences = True, len(readings)
            if doubted or all(each.judged is not None for each in readings):
                candidate.odds = min(each.odds for each in readings)
            if doubted:
                candidate.doubt = _doubt(doubted, self.unsure_words(doubted), is_whole=len(readings) == 1)

    def unsure_words(self, readings: Sequence[Reading]) -> dict[str, str]:
        """The words that the model was unsure of, each with the source's word if the judge can tell it."""
        found: dict[str, str] = {}
        for each in readings:
            if words := each.unsureness and each.unsureness.words:
                found.update(zip(words, self.judge.source_words(each.pair, words), strict=True))
        return found

    def readings(self, candidates: Sequence[tuple[Query, Candidate]]) -> list[list[Reading]]:
        """The sentences of each candidate."""
        sentences = [self._sentences(*each) for each in candidates]
        if new := self._unread_among(pair for each in sentences for pair, _ in each):
            self.hear(new, self.judge.odds(new, self._languages))
        return [[self._reading(*sentence) for sentence in each] for each in sentences]

    def unread(self, candidates: Sequence[tuple[Query, Candidate]]) -> list[TextPair]:
        """The candidates' pairs that the judge has yet to read."""
        return self._unread_among(pair for each in candidates for pair, _ in self._sentences(*each))

    def _unread_among(self, pairs: Iterable[TextPair]) -> list[TextPair]:
        """Each new pair once. A copy, such as a name, is for the rules to judge."""
        return [pair for pair in dict.fromkeys(pairs) if pair not in self._odds and not is_copy(*pair)]

    def hear(self, pairs: Sequence[TextPair], odds: Sequence[float | None]) -> None:
        """Take in the judge's odds, for a caller that has asked it so as not to wait in `read`."""
        self._odds.update(zip(pairs, odds, strict=True))

    def _sentences(self, query: Query, candidate: Candidate) -> list[tuple[TextPair, Unsureness | None]]:
        tagged = list(short_pairs((query.text, candidate.text), self._languages))
        surprises = of_pieces(candidate.surprise, candidate.text, (text for _, text in tagged))
        return [
            (
                (readable(source, query.code), readable(text, query.code)),
                self._confidence.unsureness(candidate.model, text, surprise),
            )
            for (source, text), surprise in zip(tagged, surprises, strict=True)
        ]

    def _reading(self, pair: TextPair, unsureness: Unsureness | None) -> Reading:
        if is_copy(*pair):
            return Reading(pair, math.inf, None, math.inf)
        judged = self._odds[pair]
        level = unsureness.level if unsureness else None
        odds = risk.odds_of_being_right(judged, level, by_entailment=self.judge.name == ENTAILMENT)
        return Reading(pair, judged, unsureness, odds)


def _doubt(doubted: Sequence[Reading], words: Mapping[str, str], *, is_whole: bool) -> Doubt:
    """The doubt about a candidate, which quotes its worst sentence unless that is all of it."""
    worst = min(doubted, key=lambda each: each.odds)
    by_judge = worst.judged is not None and worst.judged < 0
    named = (f"“{word}” for “{source}”" if source else f"“{word}”" for word, source in words.items())
    unsure = f"The model was unsure of {', '.join(named)}." if words else ""
    finding = Finding(
        "judge:meaning",
        "major",
        f"{DOUBT} {unsure}".strip() if by_judge or not unsure else unsure,
        "" if is_whole else worst.pair[1],
        risk=risk.percent(worst.odds),
        unsure=tuple(words),
        unsure_of=tuple(words.values()),
    )
    return Doubt(worst.pair, finding, frozenset(each.pair[0] for each in doubted), by_judge)

"""A query on its way through the loop: its candidates, which of them wins, and the answer at the end."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from para_bot.quality.glossary import Term
from para_bot.quality.rules import Checker
from para_bot.quality.score import score
from para_bot.sentences import split_sentences
from para_bot.tags import strip_tags
from para_bot.translate import risk
from para_bot.translate.candidates import Candidate, examine, is_copy
from para_bot.translate.precedents import Correction
from para_bot.translate.queries import Answer, CandidateRecord, Query

_CONTEXT_CHARS = 240
# The ranks of candidates, which count before any score.
_UNUSABLE, _REJECTED, _USABLE = range(3)


@dataclass(slots=True, eq=False)
class QueryState:
    """All that the loop knows of one query so far. The steps and the judge change it in place."""

    query: Query
    terms: tuple[Term, ...]
    previous: "QueryState | None" = None  # the query before it in the same section
    corrections: tuple[Correction, ...] = ()  # those of reviewers that concern it
    candidates: list[Candidate] = field(default_factory=list)
    parts: list["QueryState"] = field(default_factory=list)  # if it is too long, these stand in for it
    last_part_of: "QueryState | None" = None  # the whole query, if this is its last part
    first: str = ""  # its first translation. Later ones come at no fixed time, so they are no context
    rounds: int = 0  # of correction, so far
    second_looks: int = 0  # the rounds that only the judge's doubt called for
    edited: Candidate | None = None  # what the corrector last tried to edit
    edits: list[bool] = field(default_factory=list)  # whether this round's edit of a fault changed anything
    reminded: bool = False  # it has had its one round for `relapses`
    finished: bool = False  # no more attempts: they repeat themselves, or are used up

    @property
    def best(self) -> Candidate | None:
        return self._best_of(self.candidates)

    @property
    def is_only_doubted(self) -> bool:
        """Whether nothing but a doubt speaks against the best candidate."""
        best = self.best
        return bool(best and best.doubt and not best.faults and best.text != self.query.rejected)

    @property
    def judge_doubts(self) -> bool:
        """Whether the judge alone would doubt the best candidate."""
        best = self.best
        return bool(best and best.doubt and best.doubt.by_judge)

    @property
    def relapses(self) -> tuple[Correction, ...]:
        """The corrections whose old wording the best candidate has."""
        best = self.best if self.corrections else None
        return tuple(each for each in self.corrections if best and each.is_undone_by(best.text))

    def _best_of(self, candidates: Iterable[Candidate]) -> Candidate | None:
        best = None
        for candidate in candidates:
            if best is None or self._beats(candidate, best):
                best = candidate
        return best

    def _beats(self, challenger: Candidate, best_so_far: Candidate) -> bool:
        """Whether the challenger is better than the best so far.

        A tie changes nothing, and a judged candidate yields only to a judged one. Mending a fault is not
        worth a new doubt, nor is ending a doubt worth a new fault.
        """
        if self._rank(challenger) != self._rank(best_so_far):
            return self._rank(challenger) > self._rank(best_so_far)
        gain = self._followed(challenger) - self._followed(best_so_far)
        if gain and challenger.rule_score == best_so_far.rule_score:
            return gain > 0  # a reviewer outranks the judge
        if best_so_far.judged > challenger.judged or best_so_far.is_surer_than(challenger):
            return False
        if score(challenger.faults) != score(best_so_far.faults):
            return score(challenger.faults) > score(best_so_far.faults)
        return challenger.is_surer_than(best_so_far) and not self._dodges_doubt(challenger, best_so_far)

    def _followed(self, candidate: Candidate) -> int:
        return sum(each.is_followed_by(candidate.text) for each in self.corrections)

    def _dodges_doubt(self, challenger: Candidate, best_so_far: Candidate) -> bool:
        """Whether the challenger only copies the source, drops a sentence, or spoils one that was right."""
        if is_copy(self.query.text, challenger.text) or 0 < challenger.sentences < best_so_far.sentences:
            return True
        if not (challenger.doubt and best_so_far.doubt) or challenger.sentences != best_so_far.sentences:
            return False
        return not challenger.doubt.sources <= best_so_far.doubt.sources

    def _rank(self, candidate: Candidate) -> int:
        if not candidate.ships:
            return _UNUSABLE
        return _REJECTED if candidate.text == self.query.rejected else _USABLE

    def is_good(self, threshold: int) -> bool:
        """Whether the best candidate is usable and reaches `threshold`, so that no more work is needed."""
        best = self.best
        return best is not None and self._rank(best) == _USABLE and best.score >= threshold

    def next_to_judge(self) -> Candidate | None:
        """The next candidate that would win if the judge were sure of it."""
        best = self.best
        if best is None or not best.ships:
            return None
        if not best.seen:
            return best
        for candidate in reversed(self.candidates):
            if not candidate.seen:
                approved = replace(candidate, odds=math.inf)
                if self._best_of(approved if c is candidate else c for c in self.candidates) is approved:
                    return candidate
        return None

    def add(self, candidate: Candidate) -> None:
        """Keep the candidate, unless it only repeats an earlier one."""
        if not any(old.text == candidate.text and old.ships == candidate.ships for old in self.candidates):
            self.candidates.append(candidate)

    def leaves(self) -> list["QueryState"]:
        """The states that are really translated: this one, or else its smallest parts in order."""
        return [leaf for part in self.parts for leaf in part.leaves()] if self.parts else [self]

    def shipped(self) -> str:
        """The usable translation so far; empty if there is none."""
        return " ".join([best.text for leaf in self.leaves() if (best := leaf.best) and best.ships])

    def preceding(self, lang: str) -> str:
        """The last two translated sentences before the query, as context for the model."""
        texts = []
        state = self
        for _ in range(2):
            if state.query.before or not state.previous:
                texts.append(state.query.before)
                break
            state = state.previous
            texts.append(state.first)
        found = [s.strip() for text in reversed(texts) if text for s in split_sentences(text, lang)]
        return strip_tags(" ".join(found[-2:]))[-_CONTEXT_CHARS:]


def to_answer(state: QueryState, checker: Checker, gap: str) -> Answer:
    """The answer for a query: its best candidate, or those of its parts joined with `gap`."""
    leaves = state.leaves()
    attempts = tuple(CandidateRecord(c.text, c.score, c.findings) for leaf in leaves for c in leaf.candidates)
    bests = []
    for leaf in leaves:
        best = leaf.best
        if best is None or not (best.ships or leaf.finished):
            return Answer("todo", attempts=attempts)
        bests.append(best)
    best = _joined(state.query, bests, checker, gap) if state.parts else bests[0]
    status: Literal["done", "pending"] = "done" if best.ships else "pending"
    chance = 0 if best.odds is None else risk.percent(best.odds)
    doubted = any(each.doubt and each.doubt.by_judge for each in bests)
    return Answer(
        status, best.text, best.score, best.findings, best.judged, attempts, risk=chance, judge_doubts=doubted
    )


def _joined(query: Query, parts: list[Candidate], checker: Checker, gap: str) -> Candidate:
    """One candidate made of the parts. It is checked again as a whole, and keeps the parts' findings."""
    whole = examine(checker, query, gap.join(part.text for part in parts))
    found = [*whole.faults, *(finding for part in parts for finding in part.findings)]
    odds = [part.odds for part in parts if part.judged and part.odds is not None]
    return Candidate(
        whole.text, tuple(dict.fromkeys(found)), odds=min(odds) if len(odds) == len(parts) else None
    )

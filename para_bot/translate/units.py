"""A job on its way through the loop: its candidates, and which of them wins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from para_bot.findings import Finding
from para_bot.quality.glossary import Term
from para_bot.quality.rules import Checker
from para_bot.quality.score import score
from para_bot.sentences import split_sentences
from para_bot.tags import strip_tags
from para_bot.translate.jobs import Attempt, Job, Outcome

_CONTEXT_CHARS = 240


@dataclass(slots=True)
class Candidate:
    text: str
    findings: tuple[Finding, ...]
    judged: bool = False
    seen: bool = False  # the judge has had its turn, readable or not

    @property
    def score(self) -> int:
        return score(self.findings) if self.findings else 100

    @property
    def ships(self) -> bool:
        return all(finding.severity != "critical" for finding in self.findings)


def words(text: str) -> list[str]:
    """The wording, without tags, punctuation and case."""
    return re.findall(r"\w+", strip_tags(text).casefold())


def examine(checker: Checker, job: Job, text: str, *, complete: bool = True) -> Candidate:
    """The rules' word on a translation, and then the page's."""
    candidate = Candidate(text, checker.check(job.text, text, complete=complete, vocabulary=job.vocabulary))
    if candidate.ships and not (complete and text.strip()):  # no switch lets lost text through
        candidate.findings += (Finding("structure", "critical", "The reply is empty or was cut off."),)
    if candidate.ships and job.misfit and (fault := job.misfit(text)):
        candidate.findings += (Finding("structure", "critical", fault),)
    return candidate


@dataclass(slots=True, eq=False)
class Unit:
    job: Job
    terms: tuple[Term, ...]
    previous: "Unit | None" = None  # on the same page
    candidates: list[Candidate] = field(default_factory=list)
    parts: list["Unit"] = field(default_factory=list)  # if it is too long, these stand in for it
    closes: "Unit | None" = None  # the whole unit, if this is its last part
    rounds: int = 0
    edited: Candidate | None = None  # what the corrector last tried to edit
    spent: bool = False  # no more attempts: they repeat themselves, or are used up

    @property
    def best(self) -> Candidate | None:
        best = None
        for candidate in self.candidates:
            if best is None or self.beats(candidate, best):
                best = candidate
        return best

    def beats(self, challenger: Candidate, holder: Candidate) -> bool:
        """A tie keeps the holder, and a judged holder yields only to a judged challenger."""
        if self._standing(challenger) != self._standing(holder):
            return self._standing(challenger) > self._standing(holder)
        return challenger.judged >= holder.judged and challenger.score > holder.score

    def _standing(self, candidate: Candidate) -> int:
        return 0 if not candidate.ships else 1 if candidate.text == self.job.rejected else 2

    def is_good(self, threshold: int) -> bool:
        best = self.best
        return best is not None and self._standing(best) == 2 and best.score >= threshold

    def to_judge(self) -> Candidate | None:
        """The next candidate that could win if the judge finds nothing. Judging only lowers a score."""
        best = self.best
        if best is None or not best.ships:
            return None
        if not best.seen:
            return best
        hopeful = (c for c in self.candidates if not c.seen and self.beats(replace(c, judged=True), best))
        return next(hopeful, None)

    def add(self, candidate: Candidate) -> bool:
        """False if it only repeats an earlier one."""
        if any(old.text == candidate.text and old.ships == candidate.ships for old in self.candidates):
            return False
        self.candidates.append(candidate)
        return True

    def leaves(self) -> Iterator["Unit"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    def shipped(self) -> str:
        bests = (leaf.best for leaf in self.leaves())
        return " ".join(best.text for best in bests if best and best.ships)

    def preceding(self, lang: str) -> str:
        """The last two translated sentences before it."""
        texts = []
        unit = self
        for _ in range(2):
            if unit.job.before or not unit.previous:
                texts.append(unit.job.before)
                break
            unit = unit.previous
            texts.append(unit.shipped())
        found = [s.strip() for text in reversed(texts) if text for s in split_sentences(text, lang)]
        return strip_tags(" ".join(found[-2:]))[-_CONTEXT_CHARS:]


def outcome(unit: Unit, checker: Checker, gap: str) -> Outcome:
    """`gap` goes between the translations of a long unit's parts."""
    leaves = list(unit.leaves()) if unit.parts else [unit]
    attempts = tuple(Attempt(c.text, c.score, c.findings) for leaf in leaves for c in leaf.candidates)
    bests = [best for leaf in leaves if (best := leaf.best) and (best.ships or leaf.spent)]
    if len(bests) < len(leaves):
        return Outcome("todo", attempts=attempts)
    best = _joined(unit.job, bests, checker, gap) if unit.parts else bests[0]
    return Outcome(
        "done" if best.ships else "pending", best.text, best.score, best.findings, best.judged, attempts
    )


def _joined(job: Job, parts: list[Candidate], checker: Checker, gap: str) -> Candidate:
    whole = examine(checker, job, gap.join(part.text for part in parts))
    found = [*whole.findings, *(finding for part in parts for finding in part.findings)]
    return Candidate(whole.text, tuple(dict.fromkeys(found)), all(part.judged for part in parts))

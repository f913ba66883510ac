"""A candidate is one attempt at a query, with what the rules and the judge found in it."""

import re
from dataclasses import dataclass

from para_bot.quality.rules import Checker
from para_bot.quality.score import score
from para_bot.results import Finding
from para_bot.tags import strip_tags
from para_bot.translate.queries import Query
from para_bot.translate.surprise import Surprise

_LOOSE = re.compile(r"[\s.,:;!?。，、：；！？]")
# The log-odds by which the judge must prefer a candidate to a doubted one. Less is noise, and would
# trade right translations for wrong ones.
_MARGIN = 1.0


@dataclass(frozen=True, slots=True)
class Doubt:
    """The judge's suspicion that a candidate does not say the same as its source."""

    sentence: tuple[str, str]  # the source and translation that the judge likes least, as it read them
    finding: Finding
    sources: frozenset[str]  # every source sentence whose translation is in doubt
    by_judge: bool = True  # false if the judge alone would pass it, and the translator was unsure
    reasoned: bool = False  # the finding says what is wrong


@dataclass(slots=True, eq=False)
class Candidate:
    """One attempt at a query. The validator fills in the fields from `seen` on."""

    text: str
    faults: tuple[Finding, ...]  # all findings but the doubt
    model: str = ""  # that wrote it
    surprise: Surprise = ()
    seen: bool = False  # the judge has had its turn, whether or not it gave an answer
    odds: float | None = None  # the judge's log-odds that it says the same as its source
    sentences: int = 0  # how many pieces the judge read it in
    doubt: Doubt | None = None
    explained: bool = False  # the judge has been asked for findings
    lacks_findings: bool = False  # the repository's own prompt has got no readable reply about it

    @property
    def judged(self) -> bool:
        """Whether the judge has given a verdict that counts."""
        return self.odds is not None and bool(self.doubt or not self.lacks_findings)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.faults, self.doubt.finding) if self.doubt else self.faults

    @property
    def score(self) -> int:
        return score(self.findings)

    @property
    def rule_score(self) -> int:
        """The score without the judge's findings."""
        return score([finding for finding in self.faults if not finding.by_judge])

    @property
    def ships(self) -> bool:
        """Whether it may be written to the page, which only a critical fault prevents."""
        return not self.faults or all(finding.severity != "critical" for finding in self.faults)

    def is_surer_than(self, other: "Candidate") -> bool:
        """Whether the judge doubts `other`, and clearly prefers this one."""
        if not other.doubt or self.odds is None or other.odds is None:
            return False
        return self.odds >= other.odds + _MARGIN


def words(text: str) -> list[str]:
    """The words of a text, without tags, punctuation and letter case."""
    return re.findall(r"\w+", strip_tags(text).casefold())


def is_copy(source: str, translation: str) -> bool:
    """Whether the two differ only in tags, letter case, spaces and the marks that end a clause."""
    source, translation = (_LOOSE.sub("", strip_tags(text).casefold()) for text in (source, translation))
    return source == translation


def examine(checker: Checker, query: Query, text: str, *, complete: bool = True) -> Candidate:
    """A candidate for `text`, with the faults that the rules find and any harm to the page's syntax."""
    candidate = Candidate(
        text, checker.check(query.text, text, complete=complete, vocabulary=query.vocabulary)
    )
    if candidate.ships and not (complete and text.strip()):  # no switch lets lost text through
        candidate.faults += (Finding("structure", "critical", "The reply is empty or was cut off."),)
    if candidate.ships and query.misfit and (fault := query.misfit(text)):
        candidate.faults += (Finding("structure", "critical", fault),)
    return candidate

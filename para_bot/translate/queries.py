"""What goes into the loop, and what comes out. All text is tagged as `para_bot.tags` describes."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from para_bot.document.surroundings import Surroundings
from para_bot.results import Finding


class Query(Struct, frozen=True):
    """A text to translate, with its context: a unit, or the changed sentences of one, on a single line."""

    text: str
    page: str = ""  # neighbouring queries of one page may share a request
    title: str = ""
    headings: tuple[str, ...] = ()
    before: str = ""  # the translated prose just before it; empty if that is the previous query's
    earlier: tuple[str, str] | None = None  # the old source and its translation, to revise
    instruction: str = ""  # from a reviewer
    rejected: str = ""  # a translation that someone asked to have redone
    attempt: int = 0  # earlier runs that tried it; varies the sampling, so a retry is a real one
    # Puts a candidate into its page's syntax, and says what would break; "" if nothing.
    misfit: Callable[[str], str] | None = None
    vocabulary: frozenset[str] = frozenset()  # for a heading, its page's `ordinary_words`
    code: Mapping[str, str] = {}  # the inline code behind tags, for the judge
    surroundings: Surroundings | None = None
    number: str = ""  # that this form of a plural is for, if the text does not show it


class CandidateRecord(Struct, frozen=True):
    """The lasting record of one candidate, for the log and for `para-bot eval`."""

    text: str
    score: int
    findings: tuple[Finding, ...]


class Answer(Struct, frozen=True):
    """The loop's result for one query.

    It is `done` if its text may be written to the page, `pending` if every candidate broke a critical rule,
    and `todo` if the run ended first.
    """

    status: Literal["done", "pending", "todo"]
    text: str = ""  # the best candidate, which for `pending` must not ship
    score: int = 0
    findings: tuple[Finding, ...] = ()
    judged: bool = False
    attempts: tuple[CandidateRecord, ...] = ()
    awaits_judge: bool = False  # the run ended before the judge could read it
    risk: int = 0  # of an error of meaning in its worst sentence, in percent; 0 if it was not judged
    judge_doubts: bool = False  # the judge would doubt it even without the translator's confidence

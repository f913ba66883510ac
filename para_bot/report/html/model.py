"""What the HTML report shows."""

from dataclasses import dataclass
from typing import Literal

from para_bot.document.phrase import Phrase
from para_bot.results import Finding, Probe, Totals

# What is amiss with a unit. `flagged` is under the threshold for a rule's finding, and `waiting` is work
# for the next run.
Trouble = Literal["", "in doubt", "flagged", "pending", "stale", "unsure", "waiting"]
# Who stands behind its translation; nobody, if it has none.
Reader = Literal["", "unread", "accepted", "reviewed", "person"]


@dataclass(frozen=True, slots=True)
class Side:
    """A unit's source or its translation."""

    text: Phrase | None = None
    before: Phrase | None = None  # as it was at the commit that the report compares with, if that differs


@dataclass(frozen=True, slots=True)
class UnitView:
    line: int  # in the translated page
    source: Side
    target: Side
    is_heading: bool = False
    trouble: Trouble = ""
    reader: Reader = ""
    is_changed: bool = False  # new or reworded since that commit
    risk: int = 0
    unsure: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, slots=True)
class PageView:
    target: str
    units: tuple[UnitView, ...]
    totals: Totals
    problem: str = ""  # why it cannot be shown


@dataclass(frozen=True, slots=True)
class LanguageView:
    source_language: str
    language: str
    pages: tuple[PageView, ...]
    missing: int  # pages that have no translation yet
    probe: Probe
    against: str  # the name of the commit that changes count from
    pull_url: str = ""  # if the pages are a pull request's

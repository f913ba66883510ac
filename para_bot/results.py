"""What a run found and did. Field names are the JSON output's, so they are kept."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct, structs

ENTAILMENT = "mDeBERTa-v3 entailment"  # the default judge's name
SERVER_FAULT = "server"  # the `check` of a finding that the model server could not answer a text
Severity = Literal["minor", "major", "critical"]
Action = Literal["unchanged", "created", "updated", "adopted", "renamed", "deleted", "skipped"]
Probe = Literal["passed", "failed", "not run"]
NoteKind = Literal[
    "replaced",  # the source changed under a person's text; `text` is what they had written
    "removed",  # the source of a person's text is gone; `text` is what they had written
    "kept",  # the source changed, and a person's text or deletion was left as it is
    "unmatched",  # a block of an adopted page that has no source, or is still in the source language
    "page",  # about the whole page: why it was skipped, where it came from
]


class Finding(Struct, frozen=True, omit_defaults=True):
    """A fault that a rule or the judge found in a translation."""

    check: str  # a rule's id, or `judge:<category>`
    severity: Severity
    message: str
    quote: str = ""
    risk: int = 0  # of a doubt: the estimated chance, in percent, of an error of meaning
    unsure: tuple[str, ...] = ()  # of a doubt: the words of the translation that the model was unsure of
    unsure_of: tuple[str, ...] = ()  # the source's word for each of those; empty where it is not known

    @property
    def by_judge(self) -> bool:
        return self.check.startswith("judge:")

    @property
    def is_doubt(self) -> bool:
        """Whether it is a major one of the judge's, and so a doubt rather than a broken rule."""
        return self.by_judge and self.severity == "major"


class Calibration(Struct, frozen=True):
    """How a judge did on translations that are known to be good or spoilt, at the cut-off that they set."""

    passed: bool  # false if it cannot tell the two apart; its verdicts are then not asked for
    cutoff: float  # a translation whose log-odds of being right are lower is in doubt
    spoilt: int
    caught: int
    good: int
    false_alarms: int


def probe_of(calibration: Calibration | None) -> Probe:
    """Return the outcome of a chat judge's test, in the word that the state and the reports use."""
    if calibration is None:
        return "not run"
    return "passed" if calibration.passed else "failed"


class Usage(Struct, frozen=True):
    """What some requests to a model cost."""

    requests: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    busy_seconds: float = 0.0  # as the model server counts them

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.prompt_tokens + other.prompt_tokens,
            self.output_tokens + other.output_tokens,
            self.busy_seconds + other.busy_seconds,
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(*(getattr(self, name) - getattr(other, name) for name in self.__struct_fields__))


class Totals(Struct, frozen=True):
    """The standing of units. `units` is the sum of `machine`, `human`, `pending`, `todo` and `unsure`."""

    units: int = 0
    machine: int = 0
    human: int = 0
    pending: int = 0  # every attempt broke a critical rule
    todo: int = 0  # new or stale, and not reached yet
    below_threshold: int = 0
    not_judged: int = 0
    words: int = 0  # source words of the machine, revised and pending units
    points: int = 0  # the sum of score times source words
    # Units in doubt that `below_threshold` leaves out: they pass a low threshold, or are a person's.
    other_doubts: int = 0
    stale: int = 0  # a person's units that do not say what their source says now, and wait for a person
    unsure: int = 0  # units that were not inserted, since a person's text nearby may translate them
    revised: int = 0  # those of `human` in which the model has rewritten sentences
    reviewed: int = 0  # those of `by_model` that a person has read and approved as they stand
    # Those of `machine` that another model, style or prompt made, and that no person has accepted.
    outdated: int = 0
    low_doubts: int = 0  # those of `below_threshold` that are in doubt

    @property
    def by_model(self) -> int:
        """The units that hold words of the model's, and so need a judge."""
        return self.machine + self.revised

    @property
    def unread(self) -> int:
        """The units with words of the model's that no person has approved. What people wrote is read."""
        return self.by_model - self.reviewed

    @property
    def is_mostly_unread(self) -> bool:
        return 2 * self.unread > self.machine + self.human

    @property
    def score(self) -> float | None:
        """The mean score, weighted by source words. Text that only people wrote has none."""
        return self.points * 10 // self.words / 10 if self.words else None

    @property
    def has_findings(self) -> bool:
        """Whether a unit falls short in a way that a person can accept."""
        return bool(self.below_threshold or self.other_doubts or self.stale or self.unsure)

    @property
    def clean(self) -> bool:
        return not (self.pending or self.todo or self.below_threshold or self.stale or self.unsure)

    def __add__(self, other: "Totals") -> "Totals":
        return Totals.of((self, other))

    @staticmethod
    def of(parts: Iterable["Totals"]) -> "Totals":
        """Return the sum of some totals."""
        return Totals(*map(sum, zip(*map(structs.astuple, parts), strict=True)))


class Flagged(Struct, frozen=True):
    """A unit with findings. `source` and `target` are Markdown, as the pages have it."""

    line: int  # in the translated page
    source: str
    target: str  # if no attempt could be used, the best one
    score: int
    pending: bool
    findings: tuple[Finding, ...]

    @property
    def refused(self) -> bool:
        """Whether no attempt could be used.

        A unit that was only asked for again keeps its translation, and so is refused without being pending.
        """
        return self.pending or any(finding.severity == "critical" for finding in self.findings)

    @property
    def in_doubt(self) -> bool:
        """Whether it is in the page although the judge doubts its meaning."""
        return not self.refused and any(finding.is_doubt for finding in self.findings)

    @property
    def risk(self) -> int:
        return max((finding.risk for finding in self.findings), default=0)

    def label(self, threshold: int) -> str:
        """A word or two on how the unit stands; empty if it passes.

        Its score is not shown, as a judge may not have read it.
        """
        if self.refused:
            return "pending" if self.pending else "unchanged"
        if self.in_doubt:
            return "in doubt"
        return f"under {threshold}" if self.score < threshold else ""


class Note(Struct, frozen=True):
    """Something that a reviewer must be told. `text` may be the only copy of a person's words."""

    kind: NoteKind
    message: str
    line: int = 0  # in the translated page; 0 for the page as a whole
    text: str = ""
    source: str = ""


class Change(Struct, frozen=True, omit_defaults=True):
    """What became of a unit whose source changed, on a page that was translated before. All is Markdown."""

    line: int  # in the translated page; for a removed unit, 0
    before: str  # the old source; empty for a new unit
    after: str  # the new source; empty for a removed unit
    target: str  # the translation as it stands now
    stale: bool = False  # `target` is a person's, and was left although it translates `before`
    proposal: str = ""  # for a stale unit, the model's revision of `target`
    suggestion: str = ""  # the page's lines from `line` to `last_line`, with `proposal` in place
    last_line: int = 0


class Tried(Struct, frozen=True, array_like=True):
    """A unit that a run wrote or tried to write. The key lets two runs that both tried it count it once."""

    key: str  # a digest of its source's Markdown
    totals: Totals  # of this unit alone


class PageResult(Struct, frozen=True, dict=True):
    """What a run did to one page. Only `totals` is about the whole page as it stands."""

    source: str
    target: str
    action: Action
    totals: Totals = Totals()
    translated: int = 0  # units written by the model
    reused: int = 0  # units filled or patched with no request
    flagged: tuple[Flagged, ...] = ()
    notes: tuple[Note, ...] = ()
    tried: tuple[Tried, ...] = ()  # the JSON output has `update_totals` in its place
    changes: tuple[Change, ...] = ()
    redone: int = 0  # units that were outdated, and no longer are
    kept: int = 0  # those of them whose text stays, since the new one was worse

    @cached_property
    def update_totals(self) -> Totals:
        """The standing of just the units that this run wrote or tried."""
        return Totals.of(unit.totals for unit in self.tried)


class AcceptedPage(Struct, frozen=True):
    """What an acceptance did to one page."""

    target: str
    totals: Totals  # as the page stands afterwards
    accepted: int = 0  # units whose findings were settled
    reviewed: int = 0  # units that became `reviewed`
    refused: str = ""  # why nothing of the page can be accepted


class TermUse(Struct, frozen=True):
    """How often a run's translations obeyed and missed one glossary term."""

    term: str
    translation: str
    used: int
    missed: int


class DoubtedTerm(Struct, frozen=True):
    """One wording that a run gave a term that recurs, and that the model was unsure of."""

    term: str
    translation: str
    sentences: int  # that have both
    doubted: int  # those of them in which the model was unsure of the wording


class Gap(Struct, frozen=True):
    """Something that a reader of a translated site still sees in the source language."""

    what: str
    remedy: str
    where: tuple[str, ...] = ()  # files, or places in them


class LanguageResult(Struct, frozen=True):
    """What a run did for one language. Every report is made from this."""

    language: str
    pages: tuple[PageResult, ...] = ()  # every selected page, changed or not
    images: tuple[str, ...] = ()  # copied, updated or removed
    model: str = ""
    judge: str = ""  # empty when the judge is off
    threshold: int = 85
    rules_off: tuple[str, ...] = ()
    terms: tuple[TermUse, ...] = ()
    usage: Usage = Usage()
    seconds: float = 0.0
    stopped: str = ""  # why work was left: a limit or a signal
    error: str = ""  # the model server failed; what was finished is kept
    calibration: Calibration | None = None  # a chat judge's test, if it has taken one
    gaps: tuple[Gap, ...] = ()  # looked for only for a language's first review
    waiting: int = 0  # pages that are left for a later instalment, and so are not among `pages`
    only_adopts: bool = False  # its pull request adds the state of existing translations, and changes none
    doubted_terms: tuple[DoubtedTerm, ...] = ()

    @property
    def probe(self) -> Probe:
        return probe_of(self.calibration)

    @property
    def totals(self) -> Totals:
        return Totals.of(page.totals for page in self.pages)

    @property
    def update_totals(self) -> Totals:
        return Totals.of(page.update_totals for page in self.pages)

    @property
    def clean(self) -> bool:
        skipped = any(page.action == "skipped" for page in self.pages)
        return self.totals.clean and not (skipped or self.stopped or self.error or self.waiting)

"""Decides when a person may be shown a score or a tick: only if the meaning was checked."""

from dataclasses import dataclass

from para_bot.report.layout import count
from para_bot.results import Probe, Totals


@dataclass(frozen=True)
class ScoreMark:
    """What may be said of some units: a number only if a judge read all that the model wrote."""

    totals: Totals
    probe: Probe = "not run"

    @property
    def not_judged(self) -> int:
        """How many of the model's units have no verdict; all of them if the judge failed its test."""
        return self.totals.by_model if self.probe == "failed" else self.totals.not_judged

    @property
    def judged(self) -> int:
        return self.totals.by_model - self.not_judged

    @property
    def score(self) -> float | None:
        """The number to show, if there is one."""
        return self.totals.score if self.judged and not self.not_judged else None

    @property
    def words(self) -> str:
        """The score or what takes its place, for the middle of a sentence."""
        if self.score is not None:
            return f"score {self.score:g}"
        if not self.not_judged:
            return "no score"
        if not self.judged:
            return "meaning not checked"
        return f"meaning checked in {self.judged:,} of {count(self.totals.by_model, 'unit')}"

    @property
    def title(self) -> str:
        """The score or what takes its place, for a heading."""
        return self.words if self.score is None else f"{self.score:g} / 100"

    @property
    def cell(self) -> str:
        """The score or what takes its place, for a table's column of scores."""
        if self.score is not None:
            return f"{self.score:g}"
        if not self.not_judged:
            return "-"
        return "partly checked" if self.judged else "not checked"

    @property
    def earns_tick(self) -> bool:
        """Whether the units have a score, and none falls short in any way or is in doubt."""
        return self.score is not None and self.totals.clean and not self.totals.other_doubts

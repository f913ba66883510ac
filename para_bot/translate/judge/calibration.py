"""Works out from a judge's test whether it tells good translations from spoilt ones, and at what odds."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, Protocol

from para_bot.results import Calibration

METHOD = 1  # raise it when a change here or in `screen` outdates the stored calibrations
FIRST_TESTS = 8  # a judge that these show to be blind is not asked about the rest
_LEAST_SEEN = 3  # of the first tests, in which the spoilt translation must do worse than the good one
_LEAST_CAUGHT = 0.6
_MOST_FALSE_ALARMS = 0.2


class CaseOdds(NamedTuple):
    """The judge's log-odds for a good translation and for its spoilt twin; None where it gave none."""

    good: float | None
    spoilt: float | None


class CalibrationStore(Protocol):
    """Keeps a judge's answers to its test between runs. A stamp changes with all that could change them."""

    def load(self, stamp: str) -> tuple[list[CaseOdds], Calibration | None]:
        """The answers so far, in order, and the result unless the test was cut short."""

    def save(self, judge: str, stamp: str, odds: Sequence[CaseOdds], result: Calibration | None) -> None: ...


def sees_anything(odds: Sequence[CaseOdds]) -> bool:
    """Whether the judge preferred the good translation often enough for the test to go on."""
    seen = sum(good is not None and spoilt is not None and spoilt < good for good, spoilt in odds)
    return seen >= _LEAST_SEEN


def calibrate(odds: Sequence[CaseOdds]) -> Calibration:
    """The cut-off that the odds set, and the judge's record at it. Missing odds count as a mistake."""
    good = [each.good for each in odds if each.good is not None]
    spoilt = [each.spoilt for each in odds if each.spoilt is not None]
    # Means, as they are steady over so few pairs, where the best cut-off for just these would not be.
    cutoff = round((fmean(good) + fmean(spoilt)) / 2, 2) if sees_anything(odds) else 0.0
    caught = sum(each < cutoff for each in spoilt)
    false_alarms = len(odds) - sum(each >= cutoff for each in good)
    passed = (
        len(odds) > FIRST_TESTS
        and caught >= _LEAST_CAUGHT * len(odds)
        and false_alarms <= _MOST_FALSE_ALARMS * len(odds)
    )
    return Calibration(passed, cutoff, len(odds), caught, len(odds), false_alarms)

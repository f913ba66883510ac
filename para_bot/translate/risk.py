"""One risk for a sentence, from the judge's odds and the translator's confidence.

The weights are from a logistic regression on the tuning half of `benchmarks/real_errors.jsonl`.
"""

import math

ENTAILMENT_WEIGHT = 0.15  # a chat judge's odds made the ranking worse, so they count only where it doubts
_UNSURENESS_WEIGHT = 1.0
_BIAS = 0.5


def odds_of_being_right(judged: float | None, weight: float, unsureness: float | None) -> float:
    """The log-odds that a sentence has no error of meaning. Under 0 it is in doubt."""
    alone = math.inf if judged is None else judged
    if unsureness is None:
        return alone
    return min(alone, _BIAS + weight * (judged or 0) - _UNSURENESS_WEIGHT * unsureness)


def percent(odds: float) -> int:
    """The chance of an error that the odds of being right leave."""
    return round(50 * (1 - math.tanh(odds / 2)))

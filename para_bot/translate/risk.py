"""One risk for a sentence, from the judge's odds and the translator's confidence.

The weights are those of a logistic regression on the tuning half of `benchmarks/real_errors/`, whose
`--fit` prints them.
"""

import math

_BASE, _PER_UNSURENESS, _PER_ENTAILMENT = 2.66, 1.75, 0.22
# A chat judge's odds made the ranking worse, so a good sentence's entailment stands in for them.
_USUAL_ENTAILMENT = 5.5
# A model can be sure of a reversed meaning. This far under its cut-off, entailment needs no second signal.
_PLAIN_ERROR = 2.0


def odds_of_being_right(judged: float | None, unsureness: float | None, *, by_entailment: bool) -> float:
    """The log-odds that a sentence has no error of meaning. Under 0 it is in doubt."""
    alone = math.inf if judged is None else judged
    if unsureness is None:
        return alone
    entailment = alone if by_entailment else _USUAL_ENTAILMENT
    together = _BASE + _PER_ENTAILMENT * entailment - _PER_UNSURENESS * unsureness
    return min(together, alone + _PLAIN_ERROR if by_entailment else alone)


def percent(odds: float) -> int:
    """The chance of an error that such odds leave."""
    return round(50 * (1 - math.tanh(odds / 2)))

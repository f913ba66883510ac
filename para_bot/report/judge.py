"""How far the judge can be believed, in words."""

from para_bot.report.text import code_span
from para_bot.results import ENTAILMENT, Calibration, LanguageResult

_FAILED = "failed its test, so its verdicts do not count"
_SENTENCES = "built-in test sentences with plain errors"
_SUBTLE = "a small model as judge finds far fewer of the errors that models really make"
_ON_REAL_ERRORS = (  # from `python -m benchmarks.real_errors`
    "Measured on two small models' real translations, they found 36% of the errors of meaning "
    "(25% on a server that gives no log-probabilities), and doubted 4% of the good sentences. "
    "So most errors are not listed here."
)


def judge_in_review(result: LanguageResult) -> str:
    """The judge and how it did in its test, as Markdown."""
    if not result.judge:
        return "off."
    name, calibration = code_span(result.judge), result.calibration
    if result.judge == ENTAILMENT:
        return f"{name}, with the translating model's own confidence. {_ON_REAL_ERRORS}"
    if calibration and calibration.good:
        test = f"{name} {rates(calibration)}. These are {_SENTENCES}"
        return f"{test}; {_SUBTLE}." if calibration.passed else f"{test}. **It failed, so it was not used.**"
    if result.probe == "passed":
        return f"{name} passed on {_SENTENCES}; {_SUBTLE}."
    return f"{name} {_FAILED if result.probe == 'failed' else 'was not tested in this run'}."


def judge_in_terminal(result: LanguageResult) -> str:
    """How the judge did in its test, as one plain line.

    It is empty unless the run asked a model something or the judge failed its test.
    """
    name, calibration = f"the judge {result.judge}", result.calibration
    if result.judge and calibration and calibration.good and result.usage.requests:
        consequence = "" if calibration.passed else ", so it was not used"
        return f"in its test, {name} {rates(calibration)}{consequence}."
    return f"{name} {_FAILED}." if result.judge and result.probe == "failed" else ""


def rates(calibration: Calibration) -> str:
    """The catch rate and the false-alarm rate with their counts, to follow the judge's name."""
    caught = _share(calibration.caught, calibration.spoilt, "spoilt translations")
    return f"caught {caught} and doubted {_share(calibration.false_alarms, calibration.good, 'good ones')}"


def _share(part: int, whole: int, things: str) -> str:
    return f"{part:,} of {whole:,} {things}" + (f" ({part / whole:.0%})" if whole else "")

"""Results to render, built from values."""

from para_bot.results import Calibration, Finding, Flagged, LanguageResult, PageResult, Totals, Tried

GOOD = Totals(units=4, machine=4, words=40, points=4000)
SHARP = Calibration(True, 0.0, spoilt=32, caught=29, good=32, false_alarms=1)
BLIND = Calibration(False, 0.0, spoilt=32, caught=3, good=32, false_alarms=2)
UNCOUNTED = {  # as in a state that holds a judge's verdict and no counts
    "passed": Calibration(True, 0.0, 0, 0, 0, 0),
    "failed": Calibration(False, 0.0, 0, 0, 0, 0),
    "not run": None,
}


def page(name="a", totals=GOOD, action="created", update=None, **fields):
    """The run tried all of its units, unless `update` says which."""
    tried = (Tried("key", update or totals),) if action != "unchanged" else ()
    return PageResult(f"en/{name}.md", f"fr/{name}.md", action, totals, **{"tried": tried} | fields)


def result(*pages, **fields):
    return LanguageResult(
        "fr", pages or (page(),), **{"model": "m", "judge": "j", "calibration": UNCOUNTED["passed"]} | fields
    )


def flagged(score, source="Source", check="numbers", severity="major", text="A number is missing."):
    return Flagged(3, source, "Cible", score, score == 0, (Finding(check, severity, text),))


def doubted(source="Source"):
    return flagged(75, source, "judge:meaning", text="The meaning may differ.")

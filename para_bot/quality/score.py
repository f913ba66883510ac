"""A unit's score, computed from its findings and never asked of a model."""

from collections.abc import Iterable

from para_bot.results import Finding, Severity

PENALTIES: dict[Severity, int] = {"minor": 5, "major": 25, "critical": 100}


def score(findings: Iterable[Finding]) -> int:
    """100, less each finding's penalty, down to 0."""
    return max(0, 100 - sum(PENALTIES[finding.severity] for finding in findings))


def with_risk(points: int, risk: int) -> int:
    """A score less its share of a major finding's penalty, for a `risk` in percent that raised no doubt."""
    return max(0, points - PENALTIES["major"] * risk // 100)

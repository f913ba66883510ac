"""How a chat judge is asked what is wrong with a translation, and how its findings are read."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from para_bot.results import Finding
from para_bot.translate.pairs import TextPair

CATEGORIES = ("meaning", "omission", "addition", "term", "grammar", "style")
TOKENS_PER_FINDING = 120
_QUOTE_MARKS = str.maketrans("’‘“”", "''\"\"", "`")
_OF_THE_SOURCE = ("judge:meaning", "judge:omission", "judge:term")  # these may quote the source

_EXAMPLE_PROBLEM = "Days, not hours."
# Without an example, a small judge writes at length, in indented JSON.
EXAMPLE = (
    "An example in German:\nS1: It takes two hours.\nT1: Es dauert zwei Tage.",
    f'{{"findings":[{{"quote":"Tage","problem":"{_EXAMPLE_PROBLEM}","category":"meaning","severity":"major"}}]}}',
)


class _ReportedFinding(msgspec.Struct):
    quote: str
    severity: str = ""
    problem: str = ""
    category: str = ""


def schema(most: int) -> Mapping[str, Any]:
    """The JSON schema of a reply with up to `most` findings."""
    fields = {
        "quote": {"type": "string", "maxLength": 100},
        "problem": {"type": "string", "maxLength": 160},
        "category": {"type": "string", "enum": list(CATEGORIES)},
        "severity": {"type": "string", "enum": ["minor", "major"]},
    }
    return _object({"findings": {"type": "array", "items": _object(fields), "maxItems": most}})


def _object(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def show(pair: TextPair) -> str:
    """The pair as text with one line for each side, so that no text can pose as the other."""
    return "\n".join(f"{side}1: {' '.join(text.split())}" for side, text in zip("ST", pair, strict=True))


def read(reply: str, pair: TextPair) -> list[Finding] | None:
    """The findings whose quote is really there, each quote once; None if the reply is unreadable."""
    if (listed := _reported_findings(reply)) is None:
        return None
    source, translation = map(_fold, pair)
    found: dict[str, Finding] = {}
    for reported in listed:
        quote, finding = _fold(reported.quote).strip("\"'«». …"), _finding(reported)
        grounded = quote in translation or (finding.check in _OF_THE_SOURCE and quote in source)
        if not (quote and grounded) or _is_parroted(reported, source):
            continue
        if quote not in found or finding.severity == "major":
            found[quote] = finding
    return list(found.values())


def _is_parroted(reported: _ReportedFinding, source: str) -> bool:
    """Whether the finding is the example's own, which a small judge copies onto other text."""
    return reported.problem == _EXAMPLE_PROBLEM and "hour" not in source


def _reported_findings(reply: str) -> list[_ReportedFinding] | None:
    try:
        value = _parse(reply)
        listed = value.get("findings") if isinstance(value, dict) else value
        return msgspec.convert(listed, list[_ReportedFinding], strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None


def _parse(reply: str) -> object:
    try:
        return json.loads(reply)
    except ValueError:
        import json_repair

        return json_repair.loads(reply)


def _fold(text: str) -> str:
    return " ".join(text.translate(_QUOTE_MARKS).casefold().split())


def _finding(reported: _ReportedFinding) -> Finding:
    category = reported.category.lower() if reported.category.lower() in CATEGORIES else "other"
    return Finding(
        f"judge:{category}",
        "minor" if reported.severity.lower() == "minor" else "major",
        _one_line(reported.problem)[:300] or f"The judge found an error of the kind “{category}”.",
        _one_line(reported.quote),
    )


def _one_line(text: str) -> str:
    """The text on one line, without the half characters that a JSON escape can spell."""
    return " ".join(text.encode(errors="replace").decode().split())

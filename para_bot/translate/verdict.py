"""What the judge is shown, and how its answer is read."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from para_bot.findings import Finding
from para_bot.tags import PAIR_TAG, strip_tags
from para_bot.translate import wire

CATEGORIES = ("meaning", "omission", "addition", "term", "grammar", "style")
TOKENS_PER_FINDING = 120
_QUOTE_MARKS = str.maketrans("’‘“”", "''\"\"")
_OF_THE_SOURCE = ("judge:meaning", "judge:omission", "judge:term")  # these may quote the source
_NONE_FOUND = re.compile(r"findings[\"']?\s*:\s*\[\s*\]|\A[`\s]*+(?:json)?\s*\[\s*\][`\s]*\Z")
Pair = tuple[str, str]

_EXAMPLE_PROBLEM = "Days, not hours."
# Without an example, a small judge lists every unit, in indented JSON. It shares nothing with the probe.
EXAMPLE = (
    "An example in German:\nS1: Close the window.\nT1: Schließen Sie das Fenster.\n"
    "S2: It takes two hours.\nT2: Es dauert zwei Tage.\nS3: Try again.\nT3: Versuchen Sie es erneut.",
    f'{{"findings":[{{"unit":2,"quote":"Tage","problem":"{_EXAMPLE_PROBLEM}",'
    '"category":"meaning","severity":"major"}]}',
)


class _Entry(msgspec.Struct):
    quote: str
    severity: str
    problem: str = ""
    category: str = ""
    unit: int = 0


def most_findings(count: int) -> int:
    return 3 + count // 2


def schema(count: int) -> Mapping[str, Any]:
    fields = {
        "unit": {"type": "integer"},
        "quote": {"type": "string", "maxLength": 100},
        "problem": {"type": "string", "maxLength": 160},
        "category": {"type": "string", "enum": list(CATEGORIES)},
        "severity": {"type": "string", "enum": ["minor", "major"]},
    }
    return _object(
        {"findings": {"type": "array", "items": _object(fields), "maxItems": most_findings(count)}}
    )


def _object(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def show(pairs: Sequence[Pair]) -> str:
    """One line for each side, so that no text can pose as another unit."""
    return "\n".join(
        f"{side}{number}: {' '.join(wire.show(PAIR_TAG.sub('', text)).split())}"
        for number, pair in enumerate(pairs, 1)
        for side, text in zip("ST", pair, strict=True)
    )


def read(reply: str, pairs: Sequence[Pair]) -> list[tuple[Finding, ...]] | None:
    """The findings of each pair; None if the verdict is unreadable or cannot be trusted for all."""
    entries = _entries(reply)
    if entries is None or (len(pairs) > 1 and len(entries) >= most_findings(len(pairs))):
        return None  # a full list may have had no room for the later pairs
    found: list[dict[str, Finding]] = [{} for _ in pairs]
    for entry in entries:
        quote = _fold(entry.quote).strip("\"'«». …")
        holders = [n for n, pair in enumerate(pairs) if quote and any(quote in _fold(text) for text in pair)]
        number = entry.unit - 1 if len(pairs) > 1 else 0
        if holders and number not in holders:
            return None  # the judge has lost its place
        finding = _finding(entry)
        grounded = holders and (finding.check in _OF_THE_SOURCE or quote in _fold(pairs[number][1]))
        if not grounded or _is_parroted(entry, pairs[number][0].lower()):
            continue
        if quote not in found[number] or finding.severity == "major":
            found[number][quote] = finding
    return [tuple(findings.values()) for findings in found]


def _is_parroted(entry: _Entry, source: str) -> bool:
    """A small judge copies the example's finding onto any text that speaks of days."""
    return entry.problem == _EXAMPLE_PROBLEM and "day" in source and "hour" not in source


def _entries(reply: str) -> list[_Entry] | None:
    try:
        value = _parse(reply)
        listed = value.get("findings") if isinstance(value, dict) else value
        entries = msgspec.convert(listed, list[_Entry], strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return None
    # Repair closes a list that was only opened, and finds one in prose. Neither says "no errors".
    return entries if entries or _NONE_FOUND.search(reply) else None


def _parse(reply: str) -> object:
    try:
        return json.loads(reply)
    except ValueError:
        import json_repair

        return json_repair.loads(reply)


def _prose(text: str) -> str:
    return strip_tags(re.sub(r"`?\bx\d+\b`|`x\d+\b", " ", text))


def _fold(text: str) -> str:
    return _prose(text).translate(_QUOTE_MARKS).casefold()


def _finding(entry: _Entry) -> Finding:
    category = entry.category.lower() if entry.category.lower() in CATEGORIES else "other"
    return Finding(
        f"judge:{category}",
        "minor" if entry.severity.lower() == "minor" else "major",
        " ".join(entry.problem.split())[:300] or f"The judge found an error of the kind “{category}”.",
        _prose(entry.quote),
    )

"""A run's result as a review. It claims nothing that was not checked."""

import re
from collections import Counter

from para_bot.findings import Finding, Severity
from para_bot.report import standing
from para_bot.report.layout import Section, count, fit, join, row, size, table_head
from para_bot.report.result import Flagged, LanguageResult, Note
from para_bot.report.standing import Link, place
from para_bot.report.text import code_block, code_span, in_words, prose

REVIEW_BYTES = 58_000  # a forge takes 65,536 characters, and the hidden marker needs some
IN_SUMMARY = "See the run's job summary."
_SEVERITIES: tuple[Severity, ...] = ("critical", "major", "minor")
_PROBES = {
    "passed": "It passed a short test on planted errors.",
    "failed": "**It failed a short test on planted errors:** its silence proves nothing.",
    "not run": "It was not tested on planted errors in this run.",
}


def render_review(
    result: LanguageResult, *, limit: int = REVIEW_BYTES, link: Link | None = None, rest: str = IN_SUMMARY
) -> str:
    """Markdown of at most `limit` bytes. People's replaced text is the last thing to be cut."""
    top = join(standing.headline(result), standing.verdict(result), standing.totals_table(result))
    bottom = _checked(result)
    changed = [page for page in result.pages if page.action != "unchanged"]
    notes = [(page.target, note) for page in result.pages for note in page.notes]
    sections = [
        Section("People's text that changed", [_note(*x, link) for x in notes if holds_lost_text(x[1])], 0.8),
        standing.pages_table("Pages in this update", changed, result.threshold, link, changes=True),
        _kinds(result),
        _terms(result),
        Section("Notes", [_note(*x, link) for x in notes if not holds_lost_text(x[1])], 0.25),
        _findings(result, link),
    ]
    people, pages, kinds, terms, other, findings = fit(sections, limit - size(top + bottom) - 8, rest)
    return join(top, people, findings, other, pages, kinds, terms, bottom) + "\n"


def holds_lost_text(note: Note) -> bool:
    return note.kind in ("replaced", "removed")


def worst_first(result: LanguageResult) -> list[tuple[str, Flagged]]:
    units = [(page.target, unit) for page in result.pages for unit in page.flagged]
    return sorted(units, key=lambda pair: (not pair[1].pending, pair[1].score, pair[0], pair[1].line))


def render_inline(unit: Flagged) -> str:
    """For the line itself, where the diff already shows the page."""
    lead = "**Pending:** no attempt could be used." if unit.pending else f"**Score {unit.score}**"
    if unit.refused and not unit.pending:
        lead = "**Unchanged:** no new attempt could be used."
    label, text = ("Rejected attempt", unit.target) if unit.refused else ("Source", unit.source)
    return join(lead, _bullets(unit), f"**{label}:** {_passage(text)}" if text else "")


def _clip(text: str, length: int = 1200) -> str:
    return text if len(text) <= length else f"{text[:length]} […]"


def _passage(text: str, *, cell: bool = False) -> str:
    """A unit, to be read. Long link targets are shortened, as they would push a table off the screen."""
    return prose(_clip(re.sub(r"(\]\([^\s)]{16})[^\s)]{8,}", r"\1…", text)), cell=cell) or "*none*"


def _bullets(unit: Flagged) -> str:
    def bullet(finding: Finding) -> str:
        said = finding.quote and f'"{finding.quote}"' in finding.message
        quote = f" → {code_span(_clip(finding.quote, 200))}" if finding.quote and not said else ""
        message = prose(_clip(in_words(finding.message), 400))
        return f"- **{finding.severity.title()}** ({code_span(finding.check)}): {message}{quote}"

    findings = sorted(unit.findings, key=lambda finding: _SEVERITIES.index(finding.severity))
    more = [f"- and {len(findings) - 8} more"] if len(findings) > 8 else []
    return "\n".join([*map(bullet, findings[:8]), *more])


def _findings(result: LanguageResult, link: Link | None) -> Section:
    def block(path: str, unit: Flagged) -> str:
        head = table_head("Source", "Rejected attempt" if unit.refused else "Translation", text_columns=2)
        texts = row(_passage(unit.source, cell=True), _passage(unit.target, cell=True))
        return join(f"#### {place(path, unit.line, link)} · {unit.label}", _bullets(unit), f"{head}\n{texts}")

    units = worst_first(result)
    lead = ""
    if any(unit.pending for _, unit in units):
        lead = "Where a unit is *pending*, the page keeps its earlier translation or the source text."
    return Section(
        f"Findings in {count(len(units), 'unit')}, worst first", [block(*x) for x in units], lead=lead
    )


def _note(path: str, note: Note, link: Link | None) -> str:
    lead = f"{place(path, note.line, link if note.line else None)}: {prose(_clip(note.message))}"
    source = f"**Source:** {_passage(note.source)}" if note.source else ""
    text = note.text if holds_lost_text(note) else _clip(note.text)
    # A span wraps and a block does not, but only a block keeps the lines as they were.
    quoted = code_block(text) if "\n" in text.strip() else f"> {code_span(text)}"
    return join(lead, quoted if text else "", source)


def _kinds(result: LanguageResult) -> Section:
    found = [finding for _, unit in worst_first(result) for finding in unit.findings]
    counts = Counter((finding.check, finding.severity) for finding in found)
    rows = [
        row(code_span(check, cell=True), *(counts[check, severity] for severity in _SEVERITIES))
        for check, _ in Counter(finding.check for finding in found).most_common()
    ]
    return Section("Findings by kind", rows, 0.15, table_head("Check", *map(str.title, _SEVERITIES)))


def _terms(result: LanguageResult) -> Section:
    rows = [
        row(code_span(x.term, cell=True), code_span(x.translation or "–", cell=True), x.used, x.missed)
        for x in sorted(result.terms, key=lambda use: (-use.missed, -use.used, use.term))
    ]
    head = table_head("Term", "Translation", "Used", "Missed", text_columns=2)
    return Section("Glossary terms", rows, 0.15, head)


def _checked(result: LanguageResult) -> str:
    translated = sum(page.translated for page in result.pages)
    reused = sum(page.reused for page in result.pages)
    usage = result.usage
    off = f" Switched off: {', '.join(map(code_span, result.rules_off))}." if result.rules_off else ""
    judge = (
        f"{code_span(result.judge)}. {_PROBES[result.probe]}"
        if result.judge
        else "off. Meaning is unchecked."
    )
    lines = [
        f"**Model:** {code_span(result.model)} translated {count(translated, 'unit')}."
        + f" {reused:,} more needed no request." * bool(reused),
        f"**Rules:** run on every unit that the model wrote; they check form, not meaning.{off}",
        f"**Judge:** {judge}",
        "**Score:** the mean of the model's units (paragraphs, headings, items and cells), weighted by "
        "source words. A pending unit counts as 0, and people's text is not scored.",
        f"**Cost:** {usage.tokens:,} tokens ({usage.prompt_tokens:,} in, {usage.output_tokens:,} out) "
        f"in {count(usage.requests, 'request')} and {result.seconds:,.0f} s.",
    ]
    if result.images:
        lines.append(f"**Images:** {len(result.images):,} copied, updated or removed, and not translated.")
    return "### What was checked\n\n" + "\n".join(f"- {line}" for line in lines)

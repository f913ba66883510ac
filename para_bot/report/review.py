"""A run's result as a review. It claims nothing that was not checked."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from para_bot.languages import language_name
from para_bot.report.changes import SOURCE_COLUMNS, changes_section, stale_section
from para_bot.report.gaps import gap_markdown
from para_bot.report.groups import (
    GROUPS,
    OTHER,
    Group,
    Placed,
    flagged_units,
    group_of,
    once_each,
    with_repeats,
)
from para_bot.report.judge import judge_in_review
from para_bot.report.layout import ReportSection, count, fit, join, row, size, table_head
from para_bot.report.mark import ScoreMark
from para_bot.report.tables import LineUrl, pages_table, place, totals_table
from para_bot.report.terms import DOUBTED, DOUBTED_IN_REVIEW, doubted_terms, glossary_command
from para_bot.report.text import clip, code_block, code_span, in_words, passage, prose
from para_bot.report.verdict import is_in_update, update_totals, update_verdict
from para_bot.report.word_diff import marked, with_words_marked
from para_bot.results import Finding, Flagged, LanguageResult, Note, Severity

REVIEW_BYTES = 58_000  # a forge takes 65,536 characters, and the hidden marker needs some
IN_SUMMARY = "See the run's job summary."
PULL_REQUEST = "The whole pull request"
_BYTES_PER_PLACE = 1_900  # of the limit: a review names 30 places of one finding, and a job summary hundreds
_SEVERITIES: tuple[Severity, ...] = ("critical", "major", "minor")


class SourceCommit(NamedTuple):
    """A commit whose source pages an update follows."""

    id: str
    url: str


def render_review(
    result: LanguageResult,
    *,
    limit: int = REVIEW_BYTES,
    link: LineUrl | None = None,
    sources: Sequence[SourceCommit] = (),
    report_url: str = "",
    is_shared: bool = False,
    rest: str = IN_SUMMARY,
    whole: str = PULL_REQUEST,
) -> str:
    """The review of one update, as Markdown of at most `limit` bytes.

    It counts the units that the run wrote or tried. One line, led by `whole`, is about all of the pages.
    People's replaced text is the last thing to be cut, and `rest` says where to find what was.
    If the pull request `is_shared` with other languages, a command to copy names its language.
    """
    totals = update_totals(result)
    mark = ScoreMark(totals, result.probe)
    changed = [page for page in result.pages if is_in_update(page)]
    title = "existing pages adopted" if result.only_adopts else mark.title
    commits = ", ".join(f"[{code_span(commit.id[:7])}]({commit.url})" for commit in sources)
    top = join(
        f"## {language_name(result.language)} translation, this update: {title}",
        update_verdict(result, whole),
        f"It follows the source at {commits}." if commits else "",
        f"[Read it beside its source]({report_url}), in the report that the run leaves when it ends."
        * bool(report_url),
        totals_table(result, totals, len(changed)) if len(changed) > 1 else "",
    )
    bottom = "" if result.only_adopts and not result.usage.requests else _checked(result, mark)
    notes = [(page.target, note) for page in result.pages for note in page.notes]
    lost_texts = [_note(path, note, link) for path, note in notes if holds_lost_text(note)]
    remarks = _remarks([(path, note) for path, note in notes if not holds_lost_text(note)], link, limit)
    stale, changes = stale_section(result, link), changes_section(result, link)
    groups = [group_of(unit) for _, unit in flagged_units(result)]
    # A group of findings leaves room for the sections after it, if there are any.
    shares = [1.0 if groups[-1:] == [x] and not (stale.items or changes.items) else 0.7 for x in GROUPS]
    sections = [
        ReportSection("People's text that changed", lost_texts, 0.8),
        pages_table(result, changed, link),
        _kinds(result),
        _terms(result),
        _terms_to_settle(result, is_shared=is_shared),
        ReportSection("Notes", remarks, 0.25),
        ReportSection("What readers will still see untranslated", list(map(gap_markdown, result.gaps)), 0.15),
        *(_findings(result, group, link, share, limit) for group, share in zip(GROUPS, shares, strict=True)),
        stale,
        changes,
    ]
    texts = fit(sections, limit - size(top + bottom) - 8, rest)
    people, pages, kinds, terms, unsure, other_notes, gaps, doubted, pending, other, proposals, table = texts
    to_read = unsure, doubted, pending, proposals, people, other, table
    return join(top, *to_read, other_notes, gaps, pages, kinds, terms, bottom) + "\n"


def holds_lost_text(note: Note) -> bool:
    return note.kind in ("replaced", "removed")


def render_inline(unit: Flagged, others: Sequence[Placed] = ()) -> str:
    """The comment on a flagged unit's own line. It omits the translation, which the diff shows."""
    lead = ""
    if unit.in_doubt:
        lead = "**In doubt:** this needs a reader."
    elif unit.pending:
        lead = "**Pending:** no attempt could be used."
    elif unit.refused:
        lead = "**Unchanged:** no new attempt could be used."
    label, text = ("Rejected attempt", unit.target) if unit.refused else ("Source", unit.source)
    also = _also([(path, other.line) for path, other in others], None, REVIEW_BYTES)
    answer = "If all of these are right, reply `/accept`." if others else "If it is right, reply `/accept`."
    if unit.refused:
        answer = "Write the translation on this branch, or reply `/retranslate`."
    quoted = f"**{label}:** {passage(text)}" if text else ""
    return join(lead, _bullets(unit), quoted, also, answer)


def _also(places: Sequence[tuple[str, int]], link: LineUrl | None, limit: int) -> str:
    """The further places, each a path and a line, of something that is listed once."""
    most = limit // _BYTES_PER_PLACE
    names = ", ".join(place(path, line, link if line else None) for path, line in sorted(places)[:most])
    more = f" and {len(places) - most:,} more" if places[most:] else ""
    return f"**The same in {len(places):,} more places:** {names}{more}." if places else ""


def _bullets(unit: Flagged) -> str:
    def bullet(finding: Finding) -> str:
        said = finding.quote and f'"{finding.quote}"' in finding.message
        quote = f" → {code_span(clip(finding.quote, 200))}" if finding.quote and not said else ""
        message = prose(clip(in_words(finding.message), 400))
        return f"- **{finding.severity.title()}** ({code_span(finding.check)}): {message}{quote}"

    findings = sorted(unit.findings, key=lambda finding: _SEVERITIES.index(finding.severity))
    more = [f"- and {len(findings) - 8} more"] if len(findings) > 8 else []
    return "\n".join([*map(bullet, findings[:8]), *more])


def _findings(
    result: LanguageResult, group: Group, link: LineUrl | None, share: float, limit: int
) -> ReportSection:
    earlier = {(page.target, x.after): x.before for page in result.pages for x in page.changes if x.after}

    def block(path: str, unit: Flagged, others: list[Placed]) -> str:
        cells = {"Source": passage(unit.source, cell=True)} if unit.source else {}
        if before := earlier.get((path, unit.source)):
            cells = dict(zip(SOURCE_COLUMNS, marked(before, unit.source), strict=True))
        unsure = (word for finding in unit.findings for word in finding.unsure)
        cells["Rejected attempt" if unit.refused else "Translation"] = with_words_marked(unit.target, unsure)
        head, texts = table_head(*cells, text_columns=len(cells)), row(*cells.values())
        label = unit.label(result.threshold) if group == OTHER else f"risk {unit.risk}%" * bool(unit.risk)
        title = " · ".join(filter(None, (place(path, unit.line, link), label)))
        also = _also([(where, other.line) for where, other in others], link, limit)
        return join(f"#### {title}", _bullets(unit), f"{head}\n{texts}", also)

    units = [(path, unit) for path, unit in flagged_units(result) if group_of(unit) == group]
    blocks = [block(*first, others) for first, others in with_repeats(units)]
    title = f"{group.title}: {count(len(units), 'unit')}"
    return ReportSection(title, blocks, share, lead=group.meaning)


def _remarks(notes: Sequence[tuple[str, Note]], link: LineUrl | None, limit: int) -> list[str]:
    return [
        join(_note(*first, link), _also([(path, note.line) for path, note in others], link, limit))
        for first, others in once_each(notes, lambda x: (x[1].message, x[1].text, x[1].source))
    ]


def _note(path: str, note: Note, link: LineUrl | None) -> str:
    lead = f"{place(path, note.line, link if note.line else None)}: {prose(clip(note.message))}"
    source = f"**Source:** {passage(note.source)}" if note.source else ""
    text = note.text if holds_lost_text(note) else clip(note.text)
    # A span wraps and a block does not, but only a block keeps the lines as they were.
    quoted = code_block(text) if "\n" in text.strip() else f"> {code_span(text)}"
    return join(lead, quoted if text else "", source)


def _kinds(result: LanguageResult) -> ReportSection:
    """The table of findings counted by their check; empty if only one unit has any."""
    units = flagged_units(result)
    found = [finding for _, unit in units for finding in unit.findings] if len(units) > 1 else []
    counts = Counter((finding.check, finding.severity) for finding in found)
    rows = []
    for check, _ in Counter(finding.check for finding in found).most_common():
        by_severity = [counts[check, severity] for severity in _SEVERITIES]
        rows.append(row(code_span(check, cell=True), *by_severity))
    return ReportSection("Findings by kind", rows, 0.15, table_head("Check", *map(str.title, _SEVERITIES)))


def _terms(result: LanguageResult) -> ReportSection:
    rows = []
    for use in sorted(result.terms, key=lambda use: (-use.missed, -use.used, use.term)):
        term, translation = code_span(use.term, cell=True), code_span(use.translation or "–", cell=True)
        rows.append(row(term, translation, use.used, use.missed))
    head = table_head("Term", "Translation", "Used", "Missed", text_columns=2)
    return ReportSection("Glossary terms", rows, 0.15, head)


def _terms_to_settle(result: LanguageResult, *, is_shared: bool) -> ReportSection:
    rows = []
    for term, wordings in doubted_terms(result).items():
        written = ", ".join(f"{code_span(x.translation, cell=True)} ({x.sentences:,})" for x in wordings)
        command = code_span(glossary_command(wordings, result.language * is_shared), cell=True)
        rows.append(row(code_span(term, cell=True), written, command, sum(x.doubted for x in wordings)))
    head = table_head("Term", "Translated as (sentences)", "To settle it", "In doubt", text_columns=3)
    return ReportSection(DOUBTED, rows, 0.15, head, DOUBTED_IN_REVIEW)


def _checked(result: LanguageResult, mark: ScoreMark) -> str:
    translated = sum(page.translated for page in result.pages)
    reused = sum(page.reused for page in result.pages)
    others = f" {reused:,} more needed no request." if reused else ""
    usage = result.usage
    off = f" Switched off: {', '.join(map(code_span, result.rules_off))}." if result.rules_off else ""
    score = (
        "**Score:** the mean of the model's units in this update (paragraphs, headings, items and cells), "
        "weighted by source words. A doubt costs 25 points, and a lesser risk its share of that. "
        "A pending unit counts as 0, and text that only people wrote is not scored."
    )
    lines = [
        f"**Model:** {code_span(result.model)} translated {count(translated, 'unit')}.{others}",
        f"**Rules:** run on every unit that the model wrote; they check form, not meaning.{off}",
        f"**Judge:** {judge_in_review(result)}",
        *([] if mark.score is None else [score]),
        f"**Cost:** {usage.tokens:,} tokens ({usage.prompt_tokens:,} in, {usage.output_tokens:,} out) "
        f"in {count(usage.requests, 'request')} and {result.seconds:,.0f} s.",
    ]
    if result.images:
        lines.append(f"**Images:** {len(result.images):,} copied, updated or removed, and not translated.")
    return "### What was checked\n\n" + "\n".join(f"- {line}" for line in lines)

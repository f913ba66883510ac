"""What changed in the source, beside what became of the translation."""

import re
from collections import Counter
from collections.abc import Iterable

from para_bot.report.layout import ReportSection, count, join, row, size, table_head
from para_bot.report.tables import LineUrl, place
from para_bot.report.text import clip, code_block, code_span, passage, suggestion_block
from para_bot.report.word_diff import marked
from para_bot.results import Change, LanguageResult

PlacedChange = tuple[str, Change]  # a translated page's path, and a change in it
SOURCE_COLUMNS = ("Source before", "Source after")
STALE = "The source changed, and a person's text was left as it is. Edit it, or take the proposal."
_LINK_TARGET = re.compile(r"\]\((?:\{\{.*?\}\}|[^()])*\)")
_LONGEST_SUGGESTION = 30_000  # bytes; the comment must hold the source too


def stale_units(result: LanguageResult) -> list[PlacedChange]:
    return [(page.target, change) for page in result.pages for change in page.changes if change.stale]


def changes_section(result: LanguageResult, link: LineUrl | None) -> ReportSection:
    """The table of changes, without the flagged and the stale units, which have their own sections."""
    changes: list[PlacedChange] = []
    for page in result.pages:
        flagged = {unit.source for unit in page.flagged}
        changes += [(page.target, x) for x in page.changes if not x.stale and x.after not in flagged]
    worded = [(path, change) for path, change in changes if _words(change.before) != _words(change.after)]
    names = _short_names(path for path, _ in worded)

    def line(path: str, change: Change) -> str:
        name = code_span(f"{names[path]}:{change.line}" if change.line else names[path], cell=True)
        where = f"[{name}]({link(path, change.line)})" if link else name
        target = passage(change.target, cell=True) if change.after else "*removed*"
        return row(where, *marked(change.before, change.after), target)

    others = len(changes) - len(worded)
    return ReportSection(
        f"Changes: {count(len(changes), 'unit')}",
        [line(*placed) for placed in worded],
        1.0,
        table_head("Where", *SOURCE_COLUMNS, "Translation", text_columns=4),
        footnote=f"In {count(others, 'unit')}, only link targets or spacing changed." if others else "",
    )


def stale_section(result: LanguageResult, link: LineUrl | None) -> ReportSection:
    def block(path: str, change: Change) -> str:
        texts = marked(change.target, change.proposal)
        wording = f"{table_head('Present text', 'Proposal', text_columns=2)}\n{row(*texts)}"
        to_copy = (
            "<details><summary>The proposal, to copy</summary>",
            code_block(change.proposal),
            "</details>",
        )
        title = f"#### {place(path, change.line, link)}"
        return join(title, source_table(change), wording, *(to_copy if change.proposal else ()))

    blocks = [block(*placed) for placed in stale_units(result)]
    return ReportSection(f"Stale: {count(len(blocks), 'unit')}", blocks, 0.5, lead=STALE)


def source_table(change: Change) -> str:
    return f"{table_head(*SOURCE_COLUMNS, text_columns=2)}\n{row(*marked(change.before, change.after))}"


def render_stale_inline(change: Change, *, suggest: bool) -> str:
    """The comment on a stale unit. With `suggest`, it must be placed on all of the unit's lines."""
    is_whole = suggest and change.suggestion and size(change.suggestion) <= _LONGEST_SUGGESTION
    proposal = suggestion_block(change.suggestion) if is_whole else ""
    if change.proposal and not proposal:
        proposal = join("**Proposal:**", code_block(clip(change.proposal, 5000)))
    return join("**Stale:** the source of this text changed.", source_table(change), proposal)


def _words(markdown: str) -> list[str]:
    return _LINK_TARGET.sub("]", markdown).split()


def _short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path as its file's name, unless another has that too. A whole path would squeeze the texts."""
    names = {path: path.rpartition("/")[2] for path in paths}
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else path for path, name in names.items()}

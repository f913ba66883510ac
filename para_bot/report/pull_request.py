"""The pull request's own texts: its body, its commits, and the reply to `/retranslate`."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from para_bot.languages import language_name
from para_bot.report.layout import count, join
from para_bot.report.text import clip, code_span
from para_bot.report.verdict import scope, status_line, unit_shortfalls
from para_bot.results import LanguageResult, PageResult

_MOST_NAMES = 20
HOW_TO = (
    "To correct a translation, edit it on this branch: later updates keep your words. To have the model "
    "try again, comment `/retranslate`, with a page, `--failed` or an instruction if you like. To settle "
    "a term everywhere, comment `/glossary TERM = TRANSLATION`. If a finding is false, comment `/accept`, "
    "with a page or on its line. An approving review counts the changes as reviewed, and settles their "
    "findings, but a pending unit still needs a translation."
)
_HOW_TO_SHARED = (
    "Each language has its own review and status. To correct a translation, edit it on this branch: later "
    "updates keep your words. `/retranslate` has the model try again, and `/accept` settles a false finding: "
    "comment on the line, or name the translated page or `--lang CODE`. To settle a term everywhere, "
    "comment `/glossary --lang CODE TERM = TRANSLATION`. An approval by one of a language's `reviewers` "
    "counts that language as reviewed."
)
_ROW = re.compile(r"(?m)^- \*\*[^*\n]+\*\* \(`([\w-]+)`, .*")


def render_body(result: LanguageResult, base: str) -> str:
    """The body: what the pull request is, and how it stands as a whole. The details are the reviews'.

    It holds nothing that differs between two idle runs.
    """
    pages = [page for page in result.pages if page.action != "deleted"]
    return join(
        scope(result),
        f"{_about(base)} {HOW_TO}",
        f"**As a whole** ({count(len(pages), 'page')}): {status_line(result)}.",
        _needing_attention(result, pages),
    )


def render_shared_body(result: LanguageResult, base: str, langs: Sequence[str], present: str) -> str:
    """The body of a pull request that `langs` share. The other languages' rows are those in `present`."""
    rows = {row[1]: row[0] for row in _ROW.finditer(present)}
    lang, pages = result.language, [page for page in result.pages if page.action != "deleted"]
    parts = (
        f"- **{language_name(lang)}** (`{lang}`, {count(len(pages), 'page')}): {status_line(result)}.",
        f"{count(result.waiting, 'page')} left for later pull requests." * bool(result.waiting),
        _needing_attention(result, pages, most=3),
    )
    rows[lang] = " ".join(filter(None, parts)) if result.pages else ""
    return join(f"{_about(base)} {_HOW_TO_SHARED}", "\n".join(filter(None, map(rows.get, langs))))


def _about(base: str) -> str:
    return f"Para bot keeps this pull request in step with {code_span(base)}, and reviews each update below."


def _needing_attention(result: LanguageResult, pages: list[PageResult], most: int = _MOST_NAMES) -> str:
    """The names of the pages that fall short, which later reviews do not give again."""
    names = sorted(
        code_span(clip(page.target, 300))
        for page in pages
        if page.action == "skipped" or unit_shortfalls(replace(page.totals, todo=0), result.threshold)
    )
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return f"⚠️ **Needs attention:** {', '.join(names[:most])}{more}." if names else ""


def render_commit(update: LanguageResult) -> str:
    """The commit message. It holds no text from a page, which could mention people or close issues."""
    changed = sum(page.action not in ("unchanged", "skipped") for page in update.pages)
    units = sum(page.translated for page in update.pages)
    body = f"{count(changed, 'page')} changed, {count(units, 'unit')} translated."
    return join(f"Update the {language_name(update.language)} translation", body)


def render_reply(
    before: LanguageResult, after: LanguageResult, redone: LanguageResult, instruction: str
) -> str:
    """The comment that replies to `/retranslate`.

    `before` and `after` are the whole pull request, and `redone` is what the command did.
    """
    pages = redone.pages
    before = replace(before, threshold=after.threshold, calibration=after.calibration)
    done = [page for page in pages if page.translated or page.flagged]
    changed = [page for page in pages if page.action not in ("unchanged", "skipped")]
    if done:
        units = sum(page.translated for page in done)
        names = ", ".join(code_span(page.target) for page in done[:10]) + (" and more" if done[10:] else "")
        text = f"Translated {count(units, 'unit')} again in {names}."
        text += "" if changed or not units else " The text came out the same."
        if doubted := sum(unit.in_doubt for page in done for unit in page.flagged):
            text += f" The judge doubts {count(doubted, 'unit')}."
        if failed := sum(unit.refused for page in done for unit in page.flagged):
            text += f" For {count(failed, 'unit')}, no attempt could be used."
    elif after.error or after.stopped:
        text = "Nothing was translated again."
    else:
        text = "No unit matched, so nothing changed. A person's text, or a reviewed one, needs `--force`."
    if after.error or after.stopped:
        why = "The model server failed" if after.error else "The run stopped early"
        text += f" **{why}, so this is unfinished.** Ask again for the rest."
    return join(
        text,
        f"Instruction: {code_span(instruction)}" if instruction else "",
        f"- Before: {status_line(before)}\n- After: {status_line(after)}",
    )

"""Keeps the dashboard's issue up to date.

Its first line holds the rows as JSON. So a run of one language keeps the others' rows, and costs add up.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from para_bot.forge.base import DASHBOARD_MARK, CiJob, Forge, ForgeError, Issue
from para_bot.pulls.posts.claim import claim
from para_bot.pulls.repository.source import SourceBranch
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.report.dashboard import TITLE, Progress, Standing, progress_of, render_dashboard

_END = " -->"
_CLAIM = "the-dashboard"  # no language has this code


@dataclass
class Dashboard:
    """What one run has to tell the dashboard."""

    updates: list[LanguageUpdate] = field(default_factory=list)  # all that it began, in that order
    failed: set[str] = field(default_factory=set)  # languages

    def publish(self, forge: Forge, source: SourceBranch, job: CiJob, merged: Collection[int]) -> None:
        """Open or edit the issue, unless it says all this already. A refusal is only a warning."""
        languages = source.session.languages()
        try:
            issue = forge.dashboard()
            if issue and issue.state == "open" and _body_of(issue) == self._body(issue, languages, merged):
                return
            with claim(source.clone, job, _CLAIM):  # each job of a matrix has a row to write
                issue = forge.dashboard() or forge.open_dashboard(TITLE, _render(_kept(None, languages)))
                forge.edit_issue(issue.number, self._body(issue, languages, merged))
            job.note("The dashboard is updated.", issue.html_url)
        except ForgeError as error:
            if error.transient:
                raise
            job.alert("warning", f"The dashboard is not updated. {error} Or set `dashboard: false`.")

    def _body(self, issue: Issue, languages: Sequence[str], merged: Collection[int]) -> str:
        return _render([self._standing(kept, merged) for kept in _kept(issue, languages)])

    def _standing(self, row: Standing, merged: Collection[int]) -> Standing:
        """Return a language's row with this run's news."""
        for update in (each for each in self.updates if each.work.lang == row.language):
            work, pull = update.work, update.pull
            row = Standing(
                row.language,
                _progress(update) or row.progress,
                pull.number if pull and pull.number not in merged else 0,
                row.tokens + work.usage.tokens,
                row.seconds + (round(work.seconds) if work.usage.requests else 0),
                "its pull request was closed" if update.is_declined else "",
            )
        return replace(row, remark="⚠️ the last run failed") if row.language in self.failed else row


def _progress(update: LanguageUpdate) -> Progress | None:
    """Return how all of the language's pages stood when last published; None if they never were."""
    if (site := update.work.whole_site) is None:
        return None
    latest = {page.target: page for page in (*site.pages, *update.whole.pages)}
    pages = [page for page in latest.values() if page.action not in ("deleted", "skipped")]
    current = [page.totals for page in pages if not page.totals.todo]
    skipped = sum(page.action == "skipped" for page in latest.values())
    return progress_of(current, site.waiting + len(pages) - len(current), skipped, site.probe)


def _body_of(issue: Issue) -> str:
    return (issue.body or "").replace("\r\n", "\n").strip()


def _render(standings: Sequence[Standing]) -> str:
    return (
        f"{DASHBOARD_MARK} {msgspec.json.encode(standings).decode()}{_END}\n\n{render_dashboard(standings)}"
    )


def _kept(issue: Issue | None, languages: Sequence[str]) -> list[Standing]:
    """Return each language's row as the issue has it."""
    rows = {}
    with suppress(ValueError):  # someone edited the line
        stored = _body_of(issue).removeprefix(DASHBOARD_MARK).partition(_END)[0] if issue else "[]"
        rows = {row.language: row for row in msgspec.json.decode(stored, type=list[Standing])}
    return [rows.get(lang, Standing(lang, remark="not looked at yet")) for lang in languages]

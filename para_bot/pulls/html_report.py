"""Gathers the pull requests that a run has updated into one HTML report, for the workflow to upload."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from para_bot.engine.options import Options
from para_bot.forge.base import CiJob
from para_bot.pulls.update.approvals import while_approved
from para_bot.pulls.update.loop import LanguageUpdate
from para_bot.report.html.model import LanguageView


@dataclass
class HtmlReport:
    """It does nothing if there is no `file`."""

    file: Path | None
    _views: dict[str, LanguageView] = field(default_factory=dict)

    def add(self, update: LanguageUpdate) -> None:
        """Take in a pull request, if it has a new review. The working tree must still be its own."""
        if not (self.file and update.has_new_review and update.pull):
            return
        from para_bot.forecast.side_by_side import side_by_side

        checkout, lang = update.work.checkout, update.work.lang
        targets = {page.target for page in update.whole.pages}
        with while_approved(update.publisher, update.work, update.pull):
            scan = checkout.session.scan(lang, Options())
            view = side_by_side(scan, checkout.build.base, update.publisher.base, targets)
        self._views[lang] = replace(view, pull_url=update.pull.html_url)

    def write(self, job: CiJob) -> str:
        """Write the file and return its path, or "" if there is nothing to show."""
        if not (self.file and self._views):
            return ""
        from para_bot.report.html.page import render_html

        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.write_bytes(render_html([self._views[lang] for lang in sorted(self._views)]))
        except OSError as error:
            job.alert("warning", f"The HTML report cannot be written. {error}")
            return ""
        return str(self.file)

"""The rules on the translations in the working tree."""

from msgspec import Struct

from para_bot.errors import PageError
from para_bot.findings import Finding, Severity
from para_bot.quality.rules import Checker
from para_bot.sync.audit import audit
from para_bot.workspace.planner import Planner
from para_bot.workspace.survey import Survey


class Located(Struct, frozen=True):
    """Field names are the JSON output's, so they are kept."""

    path: str
    line: int
    check: str
    severity: Severity
    message: str
    quote: str = ""


def check_pages(survey: Survey, checker: Checker) -> tuple[int, list[Located]]:
    """How many translated pages there are, and what is wrong with them."""
    planner = Planner(survey)
    pages = [
        page for page in survey.pages if page.source in survey.chosen and survey.site.tree.exists(page.target)
    ]
    located = [
        Located(section.files.source, 1, "page", "major", "There is no page there.")
        for section in survey.site.empty_sections
    ]
    for page in pages:
        try:
            found = audit(planner.pairing(page), checker.check, page.syntax)
        except PageError as error:
            found = [(1, Finding("page", "major", f"Not checked: {error}."))]
        located += [
            Located(page.target, line, f.check, f.severity, f.message, f.quote)
            for line, f in found
            if f.check not in checker.off
        ]
    return len(pages), located

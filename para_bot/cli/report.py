"""`para-bot report`."""

from pathlib import Path

import click

from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import html_option, open_session
from para_bot.errors import UsageError
from para_bot.report.layout import count
from para_bot.report.text import log_safe

_EXAMPLES = """\b
Examples:
  para-bot report --html report.html
  para-bot report --html report.html --lang fr --against main
"""


@click.command("report", epilog=_EXAMPLES)
@selecting
@html_option("The page to write.", required=True)
@click.option("--against", metavar="REV", help="The commit that changes count from; HEAD by default.")
def command(selection: Selection, html: Path, against: str | None) -> int:
    """Write a web page with source and translation side by side."""
    from para_bot.forecast.side_by_side import side_by_side
    from para_bot.report.html.page import render_html

    session = open_session()
    commit = session.site.tree.commits().commit_of(against or "HEAD")
    if against and not commit:
        raise UsageError(f"`--against {against}` names no commit. Give a branch, a tag or a commit's id.")
    views = [side_by_side(scan, commit, against or "HEAD") for scan in selection.scans(session)]
    try:
        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_bytes(render_html(views))
    except OSError as error:
        raise UsageError(f"{html} cannot be written: {error.strerror}.") from None
    click.echo(log_safe(f"Wrote {count(sum(len(view.pages) for view in views), 'page')} to {html}."))
    return 0

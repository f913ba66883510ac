"""`para-bot report`."""

from pathlib import Path

import click

from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import open_session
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
@click.option(
    "--html",
    "file",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The page to write.",
)
@click.option("--against", metavar="REV", help="The commit that changes count from; HEAD by default.")
def command(selection: Selection, file: Path, against: str | None) -> int:
    """Write a web page with source and translation side by side."""
    from para_bot.forecast.side_by_side import side_by_side
    from para_bot.report.html.page import render_html

    session = open_session()
    commit = session.site.tree.commits().commit_of(against or "HEAD")
    if against and not commit:
        raise UsageError(f"`--against {against}` names no commit. Give a branch, a tag or a commit's id.")
    if file.suffix.lower() not in (".html", ".htm"):  # a slip must not overwrite a page
        raise UsageError(f"`--html {file}` must end in .html. It names the file to write.")
    views = [side_by_side(scan, commit, against or "HEAD") for scan in selection.scans(session)]
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(render_html(views))
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}.") from None
    click.echo(log_safe(f"Wrote {count(sum(len(view.pages) for view in views), 'page')} to {file}."))
    return 0

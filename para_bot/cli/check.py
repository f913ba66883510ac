"""`para-bot check`."""

import click

from para_bot.cli import in_actions
from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import json_option, open_session, print_json
from para_bot.report.layout import count
from para_bot.report.terminal import one_line
from para_bot.report.text import annotation

_EXAMPLES = """\b
Examples:
  para-bot check --lang de
  para-bot check --since origin/main --json
"""


@click.command("check", epilog=_EXAMPLES)
@selecting
@json_option
def command(selection: Selection, as_json: bool) -> int:
    """Run the rules on existing translations, without a model.

    Exits 1 if there is a major or critical finding.
    """
    from para_bot.workspace.checking import check_pages

    session = open_session()
    checked = [check_pages(survey, session.checker(survey.lang)) for survey in selection.surveys(session)]
    findings = [finding for _, found in checked for finding in found]
    pages = sum(number for number, _ in checked)
    if as_json:
        print_json({"pages": pages, "findings": findings})
    else:
        for f in findings:
            message = f"{f.severity} {f.check}: {f.message}" + f" ({f.quote})" * bool(f.quote)
            click.echo(one_line(f"{f.path}:{f.line}: {message}"))
            if in_actions():
                click.echo(
                    annotation("warning" if f.severity == "minor" else "error", message, f.path, f.line)
                )
        click.echo(f"{count(len(findings), 'finding')} in {count(pages, 'translated page')}.")
    return int(any(finding.severity != "minor" for finding in findings))

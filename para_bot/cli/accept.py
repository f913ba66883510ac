"""`para-bot accept`."""

import click

from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import json_option, open_session, print_json
from para_bot.report.answers import not_accepted
from para_bot.report.layout import count
from para_bot.report.terminal import one_line

_EXAMPLES = """\b
Examples:
  para-bot accept --lang fr --file docs/fr/install.md
  para-bot accept --dir docs/de/guide --reviewed
"""


@click.command("accept", epilog=_EXAMPLES)
@selecting
@click.option("--reviewed", is_flag=True, help="Also record that a person has read these pages whole.")
@json_option
def command(selection: Selection, reviewed: bool, as_json: bool) -> int:
    """Settle the findings in translated pages, until their text or its source changes.

    It asks no model and changes no page. Exits 1 if a page is broken or has untranslated units.
    """
    from para_bot.accept.model import Acceptance
    from para_bot.state.answers import wordings
    from para_bot.state.codec import read_state

    session = open_session()
    tree, pages = session.site.tree, []
    for scan in selection.scans(session):
        acceptances = {}
        for ref in (x for x in scan.pages if x.source in scan.chosen and tree.exists(x.target)):
            state = read_state(tree.read(ref.state), ref.state) if reviewed else None
            acceptances[ref.target] = Acceptance(read=wordings(state))
        pages += session.accept(scan.lang, acceptances)
    left = [f"{page.target}: {why}" for page in pages if (why := not_accepted(page))]
    if as_json:
        print_json({"pages": pages})
        return int(bool(left))
    for line in left:
        click.echo(one_line(line))
    settled, read = sum(page.accepted for page in pages), sum(page.reviewed for page in pages)
    click.echo(f"Accepted {count(settled, 'unit')} with findings, in {count(len(pages), 'page')}.")
    if reviewed:
        click.echo(f"Recorded {count(read, 'unit')} as reviewed.")
    return int(bool(left))

"""`para-bot accept`."""

import click

from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import json_option, open_session, print_json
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
    from para_bot.accept.pages import accept_pages
    from para_bot.state.answers import wordings
    from para_bot.state.codec import read_state
    from para_bot.state.paths import language_folder

    session = open_session()
    tree, options, pages = session.site.tree, selection.options(session), []
    with tree.locked():
        for lang in session.languages(selection.langs):
            tree.recover(language_folder(lang))
            scan, acceptances = session.scan(lang, options), {}
            for ref in (x for x in scan.pages if x.source in scan.chosen and tree.exists(x.target)):
                state = read_state(tree.read(ref.state), ref.state) if reviewed else None
                acceptances[ref.target] = Acceptance(read=wordings(state))
            pages += accept_pages(scan, acceptances)
    left = [page for page in pages if page.refused or page.totals.pending or page.totals.todo]
    if as_json:
        print_json({"pages": pages})
        return int(bool(left))
    for page in left:
        units = count(page.totals.pending + page.totals.todo, "unit")
        why = page.refused or f"{units} without a translation cannot be accepted."
        click.echo(one_line(f"{page.target}: {why}"))
    settled, read = sum(page.accepted for page in pages), sum(page.reviewed for page in pages)
    click.echo(f"Accepted {count(settled, 'unit')} with findings, in {count(len(pages), 'page')}.")
    if reviewed:
        click.echo(f"Recorded {count(read, 'unit')} as reviewed.")
    return int(bool(left))

"""`para-bot adopt`."""

import os

import click
from msgspec import structs

from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import environment, find_root, json_option, print_json, stop_on_signals
from para_bot.config import load_config
from para_bot.errors import ServiceError
from para_bot.report.adoption import adoption_json, adoption_lines
from para_bot.session import Session

_EXAMPLES = """\b
Examples:
  para-bot adopt
  para-bot adopt --lang ja --from v2.1.0
  para-bot adopt --accept --file docs/fr/install.md
"""


@click.command("adopt", epilog=_EXAMPLES)
@selecting
@click.option("--from", "made_from", default="", metavar="REV", help="The revision that was translated.")
@click.option("--accept", is_flag=True, help="Take people's stale and unsure text as right.")
@click.option("--no-judge", is_flag=True, help="Ask no model, even if the judge is on.")
@json_option
def command(selection: Selection, made_from: str, accept: bool, no_judge: bool, as_json: bool) -> int:
    """Record the existing translations, and change no page."""
    root = find_root()
    config = load_config(root, os.environ)
    if no_judge:
        config = structs.replace(config, validator=structs.replace(config.validator, enabled=False))
    session = Session(root, config, environment(debug=False))
    options, adoptions = selection.options(session), []
    with stop_on_signals(session):
        for lang in session.languages(selection.langs):
            adoptions.append(adoption := session.adopt(lang, options, made_from, accept=accept))
            if not as_json:
                click.echo("\n".join(adoption_lines(adoption)))
    if as_json:
        print_json(adoption_json(adoptions))
    if errors := dict.fromkeys(adoption.error for adoption in adoptions if adoption.error):
        raise ServiceError(f"{' '.join(errors)} To adopt without a model, add --no-judge.")
    return int(any(each.stopped or any(page.skipped for page in each.pages) for each in adoptions))

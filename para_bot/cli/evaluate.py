"""`para-bot eval`."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from para_bot.cli.selection import Selection
from para_bot.cli.wiring import json_option, open_session, print_json, stop_on_signals
from para_bot.errors import PageError, ServiceError, UsageError
from para_bot.formats import file_type
from para_bot.report.text import log_safe
from para_bot.session import Session

if TYPE_CHECKING:
    from para_bot.evaluate.sample import SampledPage

_log = logging.getLogger(__name__)
_EXAMPLES = """\b
Examples:
  para-bot eval --lang fr
  para-bot eval --model gemma4:e4b --model translategemma:12b --sample 200
  para-bot eval --agent --json
"""


@click.command("eval", epilog=_EXAMPLES)
@click.option("--lang", default="", metavar="CODE", help="The target language.  [default: the first]")
@click.option("--file", "files", multiple=True, type=click.Path(), help="Sample only this page.")
@click.option("--dir", "folders", multiple=True, type=click.Path(), help="Sample only this folder.")
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    default=60,
    show_default=True,
    help="Units to translate, at least.",
)
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="Translate with this model. Repeat it to compare.",
)
@click.option(
    "--judge", "judges", multiple=True, metavar="NAME", help="Judge with this model. Repeat it to compare."
)
@click.option("--agent", is_flag=True, help="Measure agent mode too.")
@click.option("--plain/--no-plain", default=True, help="Compare with one plain request per page.")
@json_option
def command(
    lang: str,
    files: tuple[str, ...],
    folders: tuple[str, ...],
    sample: int,
    models: tuple[str, ...],
    judges: tuple[str, ...],
    agent: bool,
    plain: bool,
    as_json: bool,
) -> int:
    """Measure models and judges on your own pages. No page is written."""
    from para_bot.evaluate.lineup import line_up
    from para_bot.evaluate.sample import choose
    from para_bot.evaluate.table import render

    session = open_session()
    lang, *others = session.languages((lang,))[: None if lang else 1]
    if others:
        raise UsageError("`eval` measures one language at a time. Give `--lang` one code.")
    samples = choose(_pages(session, lang, Selection(paths=files + folders).options(session).paths), sample)
    if not samples:
        raise UsageError("There is no prose to measure on. Check `files` in .para.yml, and any `--file`.")
    methods = ["loop"]
    if agent or session.config.mode == "agent":
        methods.append("agent")
    if plain:
        methods.append("plain")
    trials = line_up(session, lang, samples, [*filter(None, models)], [*filter(None, judges)])
    with stop_on_signals(session):
        for trial in trials:
            trial.prepare(methods)
        results = [trial.run(methods) for trial in trials]
    if as_json:
        print_json({"evaluations": results})
    else:
        click.echo("\n".join(map(log_safe, render(*results).split("\n"))))
    if error := next((result.error for result in results if result.error), ""):
        raise ServiceError(error)
    return 1 if any(result.stopped for result in results) else 0


def _pages(session: Session, lang: str, paths: tuple[str, ...]) -> Iterator["SampledPage"]:
    from para_bot.evaluate.sample import read_sample, shuffled

    for page in sorted(session.site.pages(lang, paths), key=lambda page: shuffled(page.source)):
        if file_type(page.source).kind != "page":  # no task for a plain request
            continue
        try:
            saved = page.read_source(), session.site.tree.read(page.target, page.source_limit + 1)
            source, translation = (page.decode_source(data)[0] for data in saved)
            yield read_sample(page.source, page.syntax, source, translation)
        except PageError as error:
            _log.warning("%s is left out: %s.", page.source, error)

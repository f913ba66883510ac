"""`para-bot translate`."""

import logging
import os
from contextlib import closing
from functools import partial

import click
from msgspec import structs

from para_bot.cli.progress import Display
from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import environment, find_root, json_option, print_json, stop_on_signals
from para_bot.config import load_config
from para_bot.engine.options import Redo
from para_bot.errors import ServiceError
from para_bot.report.terminal import result_json, summary
from para_bot.report.text import log_safe
from para_bot.results import LanguageResult
from para_bot.session import Session
from para_bot.site.switchers import update_sources
from para_bot.translate.budget import Budget

_EXAMPLES = """\b
Examples:
  para-bot translate
  para-bot translate --lang tr --file billing/cycle.md --since "24 hours ago"
  para-bot translate --resync --max-minutes 30
"""


@click.command("translate", epilog=_EXAMPLES)
@selecting
@click.option("--resync", is_flag=True, help="Try pending units again.")
@click.option(
    "--redo",
    type=click.Choice(["outdated", "failed", "all"]),
    help="Translate the bot's units again: those that another model, style or prompt made; those pending or "
    "under the threshold; or all. Reviewed units stay, unless `failed` or `all` gets their page in --file.",
)
@click.option("--max-minutes", type=click.FloatRange(min=0), help="Stop cleanly after this time.")
@click.option("--max-tokens", type=click.IntRange(min=0), help="Stop cleanly after this many tokens.")
@click.option("--review", is_flag=True, help="Print the review that a pull request would get.")
@click.option("--debug", is_flag=True, help="Record every prompt and reply in .para/logs/trace.jsonl.")
@json_option
def command(
    selection: Selection,
    resync: bool,
    redo: str | None,
    max_minutes: float | None,
    max_tokens: int | None,
    review: bool,
    debug: bool,
    as_json: bool,
) -> int:
    """Bring the translations in the working tree up to date."""
    root = find_root()
    config = load_config(root, os.environ)
    budget = Budget(
        config.limits.minutes if max_minutes is None else max_minutes,
        config.limits.tokens if max_tokens is None else max_tokens,
    )
    session = Session(root, config, environment(debug=debug), budget=budget)
    options = selection.options(session, resync=resync, outdated="redo" if redo == "outdated" else "resume")
    if redo in ("failed", "all"):
        options = structs.replace(options, redo=Redo(failed_only=redo == "failed", named=options.paths))
    languages, relay = session.languages(selection.langs), session.shared.relay
    for path in update_sources(session.site):
        click.echo(f"{path}: its language switcher now has the languages of .para.yml.", err=True)
    finished: dict[str, LanguageResult] = {}
    results: list[LanguageResult] = []

    def sync(lang: str) -> None:
        finished[lang] = session.sync(lang, options)
        while len(results) < len(languages) and (result := finished.get(languages[len(results)])):
            results.append(result)
            with progress.hidden(result.language):
                if not result.pages and selection.since:
                    selection.say_unchanged()
                elif not as_json:
                    _print(result, review=review)

    with stop_on_signals(session), closing(Display()) as progress, relay.running():
        session.on_progress = progress.show
        for lang in languages:
            relay.wait_for_way(session.models_of(lang))
            relay.start(partial(sync, lang), session.models_of(lang))
    if options.redo and any(result.stopped or result.error for result in results):
        logging.getLogger(__name__).warning(
            "A later run does not take up `--redo %s`. Repeat it with --file or --dir for the other pages.",
            redo,
        )
    if as_json:
        print_json(result_json(results))
    if errors := dict.fromkeys(result.error for result in results if result.error):
        raise ServiceError(" ".join(errors))
    return 0 if all(result.clean for result in results) else 1


def _print(result: LanguageResult, *, review: bool) -> None:
    if review:
        from para_bot.report.review import render_review

        click.echo(log_safe(render_review(result, whole="All selected pages")))
    else:
        click.echo("\n".join(summary(result)))

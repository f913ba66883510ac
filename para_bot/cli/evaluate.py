"""`para-bot eval`."""

import logging
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click
from msgspec import structs

from para_bot.cli.selection import Selection
from para_bot.cli.wiring import json_option, open_session, print_json, stop_on_signals, with_config
from para_bot.config.schema import Config
from para_bot.errors import PageError, ServiceError, UsageError
from para_bot.formats import file_type
from para_bot.report.text import log_safe
from para_bot.session import Session

if TYPE_CHECKING:
    from para_bot.evaluate.sample import SampledPage
    from para_bot.evaluate.trial import Trial

_log = logging.getLogger(__name__)
_EXAMPLES = """\b
Examples:
  para-bot eval --lang fr
  para-bot eval --model translategemma:12b --judge gemma4:e4b --sample 200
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
@click.option("--model", default="", metavar="NAME", help="Translate with this model, on the same server.")
@click.option("--judge", default="", metavar="NAME", help="Judge with this model, on the same server.")
@click.option("--agent", is_flag=True, help="Measure agent mode too.")
@click.option("--plain/--no-plain", default=True, help="Compare with one plain request per page.")
@json_option
def command(
    lang: str,
    files: tuple[str, ...],
    folders: tuple[str, ...],
    sample: int,
    model: str,
    judge: str,
    agent: bool,
    plain: bool,
    as_json: bool,
) -> int:
    """Measure a model on your own pages. No page is written."""
    from para_bot.evaluate.sample import choose
    from para_bot.evaluate.table import render

    session = open_session()
    lang, *others = session.languages((lang,))[: None if lang else 1]
    if others:
        raise UsageError("`eval` measures one language at a time. Give `--lang` one code.")
    session = with_config(session, _with_models(session.config, lang, model, judge))
    samples = choose(_pages(session, lang, Selection(paths=files + folders).options(session).paths), sample)
    if not samples:
        raise UsageError("There is no prose to measure on. Check `files` in .para.yml, and any `--file`.")
    methods = ["loop"]
    if agent or session.config.mode == "agent":
        methods.append("agent")
    if plain:
        methods.append("plain")
    with stop_on_signals(session):
        result = _trial(session, lang, samples).run(methods)
    if as_json:
        print_json(result)
    else:
        click.echo("\n".join(map(log_safe, render(result).split("\n"))))
    if result.error:
        raise ServiceError(result.error)
    return 1 if result.stopped else 0


def _with_models(config: Config, lang: str, model: str, judge: str) -> Config:
    if model:
        own = structs.replace(
            config.languages[lang], model=structs.replace(config.translator(lang), name=model)
        )
        config = structs.replace(config, languages=config.languages | {lang: own})
    if judge:
        chosen = structs.replace(config.judge(lang), name=judge)
        config = structs.replace(
            config, validator=structs.replace(config.validator, enabled=True, judge=chosen)
        )
    return config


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


def _trial(session: Session, lang: str, samples: list["SampledPage"]) -> "Trial":
    from para_bot.engine.judge_file import in_user_cache
    from para_bot.evaluate.trial import Trial
    from para_bot.translate.loop import Translator

    config = session.config

    def translator(agent: bool) -> Translator:
        in_mode = with_config(session, structs.replace(config, mode="agent" if agent else "loop"))
        return in_mode.translator(lang, in_user_cache(session.env, config.source_language, lang))

    model = session.model(config.translator(lang))
    return Trial(
        config, lang, samples, session.glossary.terms(lang), model, translator, session.budget, _log.info
    )

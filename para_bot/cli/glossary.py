"""`para-bot glossary`."""

import os
from pathlib import Path, PurePath

import click

from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import json_option, open_session, print_json
from para_bot.errors import UsageError
from para_bot.report.layout import count
from para_bot.report.terminal import one_line
from para_bot.session import Session
from para_bot.state.paths import terms_path

_EXAMPLES = """\b
Examples:
  para-bot glossary --lang fr
  para-bot glossary --format csv --limit 200 > proposed.csv
  para-bot glossary --lang fr --set "cache = mémoire cache"
"""
_FORMATS = {".json": "json", ".yml": "yaml", ".yaml": "yaml", ".csv": "csv", ".tsv": "tsv"}


@click.command("glossary", epilog=_EXAMPLES)
@selecting
@click.option("--limit", type=click.IntRange(min=1), default=50, show_default=True, help="Terms to propose.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(sorted(set(_FORMATS.values())), case_sensitive=False),
    help="That of the configured glossary by default, or else json.",
)
@click.option(
    "--set",
    "lines",
    multiple=True,
    metavar='"TERM = TRANSLATION"',
    help="Record a term for one language, as /glossary does, and propose nothing.",
)
@json_option
def command(selection: Selection, limit: int, kind: str | None, lines: tuple[str, ...], as_json: bool) -> int:
    """Propose glossary terms, and list those that are translated in several ways.

    Prints a glossary of the terms that yours lacks. It needs no model, and only --set changes a file.
    """
    from para_bot.check.site_texts import read_texts
    from para_bot.terms.proposals import glossary_text, propose, ways

    session = open_session()
    if lines:
        return _settle(session, selection, lines, as_json=as_json)
    if (name := session.config.glossary) and _is_standard_output(session.root / name):
        raise UsageError(
            f"The output goes to the glossary itself, and `>` empties that first. `git restore {name}` brings"
            " it back. Send the output to another file."
        )
    pages: dict[str, list[str]] = {}
    pairs = {}
    for scan in selection.scans(session):
        sources, pairs[scan.lang] = read_texts(scan)
        pages |= sources
    found = propose(list(pages.values()), pairs, session.glossary, session.config.source_language, limit)
    proposals = found[:limit]
    varied = [(each.term, lang, seen) for each in found for lang, seen in each.varied.items()]
    if as_json:
        listed = [{"term": term, "language": lang, "translations": seen} for term, lang, seen in varied]
        print_json({"pages": len(pages), "terms": proposals, "inconsistent": listed})
        return 0
    kind = kind or _FORMATS.get(PurePath(session.config.glossary).suffix.lower(), "json")
    click.echo(glossary_text(proposals, list(pairs), kind).encode(), nl=False)  # UTF-8, as a glossary must be
    click.echo(f"{count(len(proposals), 'term')} proposed from {count(len(pages), 'page')}.", err=True)
    if varied:
        click.echo("Translated in several ways, with the number of sentences:", err=True)
    for term, lang, seen in varied:
        click.echo("  " + one_line(f"[{lang}] {term}: {ways(seen)}"), err=True)
    return 0


def _settle(session: Session, selection: Selection, lines: tuple[str, ...], *, as_json: bool) -> int:
    from para_bot.quality.glossary.settled import parse_term

    lang, *others = session.languages(selection.langs)
    if others or selection.paths or selection.since:
        raise UsageError("A term holds for all pages of one language. Give `--set` with one `--lang` only.")
    session.settle_terms(lang, terms := dict(map(parse_term, lines)))
    if as_json:
        print_json({"path": terms_path(lang), "terms": terms})
    else:
        click.echo(f"Recorded {count(len(terms), 'term')} in {terms_path(lang)}.")
        click.echo("`para-bot translate` mends the model's sentences.")
    return 0


def _is_standard_output(file: Path) -> bool:
    return file.is_file() and os.path.samestat(file.stat(), os.fstat(1))

"""`para-bot text`."""

from collections.abc import Iterator
from typing import BinaryIO

import click

from para_bot.cli.wiring import json_option, optional_config, print_json
from para_bot.document.encoding import MAX_PAGE_BYTES
from para_bot.generators.table import DIALECTS
from para_bot.report.groups import in_reading_order
from para_bot.report.mark import ScoreMark
from para_bot.report.terminal import one_line, standing, under_headings
from para_bot.report.text import in_words
from para_bot.results import Flagged


@click.command("text", epilog="\b\nExample:\n  echo 'Run `make` first.' | para-bot text --lang fr")
@click.option("--lang", required=True, metavar="CODE", help="The language to translate into.")
@click.option("--from", "source", metavar="CODE", help="The text's language.")
@click.option(
    "--style", type=click.Choice(["formal", "informal", "neutral"]), help="How to address the reader."
)
@click.option("--dialect", type=click.Choice(list(DIALECTS)), default="github", help="The kind of Markdown.")
@json_option
@click.argument("file", type=click.File("rb"), default="-")
def command(
    lang: str, source: str | None, style: str | None, dialect: str, as_json: bool, file: BinaryIO
) -> int:
    """Translate standard input, or one file, to standard output."""
    from para_bot.text import translate_text

    root, config = optional_config()
    text = file.read(MAX_PAGE_BYTES + 1).decode(errors="surrogateescape")
    result = translate_text(
        text, lang, style=style, source_lang=source, dialect=dialect, config=config, root=root
    )
    if as_json:
        print_json(result)
    else:
        click.echo(result.translation.encode(), nl=False)
        flagged = in_reading_order(("", unit) for unit in result.review)
        for line in under_headings(flagged, lambda _, unit: _finding_lines(unit)):
            click.echo(line, err=True)
        click.echo(f"{standing(ScoreMark(result.totals), flagged)}.", err=True)
    return 0 if result.complete else 1


def _finding_lines(unit: Flagged) -> Iterator[str]:
    for finding in unit.findings:
        yield one_line(f"line {unit.line}: {finding.severity} {finding.check}: {in_words(finding.message)}")

"""`para-bot check`."""

from typing import TYPE_CHECKING

import click
from msgspec import structs

from para_bot.cli import in_actions
from para_bot.cli.selection import Selection, selecting
from para_bot.cli.wiring import json_option, open_session, print_json, stop_on_signals
from para_bot.engine.scan import Scan
from para_bot.errors import ServiceError
from para_bot.report.judge import rates
from para_bot.report.layout import count
from para_bot.report.terminal import one_line
from para_bot.report.text import annotation
from para_bot.session import Session

if TYPE_CHECKING:
    from para_bot.check.pages import JudgeCoverage, PageFinding

_EXAMPLES = """\b
Examples:
  para-bot check --lang de
  para-bot check --judge --dir docs/en/guide
  para-bot check --since origin/main --json
"""


@click.command("check", epilog=_EXAMPLES)
@selecting
@click.option("--judge", is_flag=True, help="Have the judge check the meaning too.")
@json_option
def command(selection: Selection, judge: bool, as_json: bool) -> int:
    """Run the rules on existing translations, and the judge if asked.

    Exits 1 if there is a major or critical finding.
    """
    from para_bot.check.pages import check_pages

    session = open_session()
    scans = list(selection.scans(session))
    checked = [check_pages(scan, session.checker(scan.lang)) for scan in scans]
    findings = [finding for _, found in checked for finding in found]
    pages = sum(number for number, _ in checked)
    readings, doubts, errors = _judge(_with_judge_on(session), scans) if judge else ([], [], [])
    findings += doubts
    if as_json:
        print_json({"pages": pages, "findings": findings} | ({"judges": readings} if judge else {}))
    else:
        for finding in findings:
            _print(finding)
        click.echo(f"{count(len(findings), 'finding')} in {count(pages, 'translated page')}.")
        click.echo("\n".join(map(_summary, readings)) or "Meaning was not checked; --judge does that.")
    if errors:
        raise ServiceError(" ".join(dict.fromkeys(errors)))
    return int(any(finding.severity != "minor" for finding in findings))


def _with_judge_on(session: Session) -> Session:
    """The session with a judge, since `--judge` overrides a config that switches it off."""
    validator = structs.replace(session.config.validator, enabled=True)
    return session.with_keys(validator=validator)


def _judge(
    session: Session, scans: list[Scan]
) -> tuple[list["JudgeCoverage"], list["PageFinding"], list[str]]:
    """What the judge read of each language, its findings, and the errors of model servers."""
    from para_bot.check.pages import judge_pages

    def show_progress(so_far: "JudgeCoverage") -> None:
        click.echo(f"[{so_far.language}] {count(so_far.judged, 'unit')} judged", err=True)

    readings, findings, errors = [], [], []
    with stop_on_signals(session), session.site.tree.locked():  # the calibration may be written
        for scan in scans:
            translator = session.translator(scan.lang)
            reading, found = judge_pages(scan, translator, show_progress)
            readings.append(reading)
            findings += found
            errors += [translator.error] if translator.error else []
    return readings, findings, errors


def _print(finding: "PageFinding") -> None:
    quote = f" ({finding.quote})" if finding.quote else ""
    message = f"{finding.severity} {finding.check}: {finding.message}{quote}"
    path, line = finding.path, finding.line
    click.echo(one_line(f"{path}:{line}: {message}"))
    if in_actions():
        click.echo(annotation("warning" if finding.severity == "minor" else "error", message, path, line))


def _summary(reading: "JudgeCoverage") -> str:
    text = f"{reading.language}: meaning checked in {reading.judged:,} of {count(reading.units, 'unit')}."
    if reading.calibration:
        text += f" In its test, the judge {reading.judge} {rates(reading.calibration)}."
    return one_line(text)

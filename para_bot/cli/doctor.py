"""`para-bot doctor`."""

import os
import sys

import click

from para_bot.cli.wiring import json_option, open_session, print_json
from para_bot.config import ModelConfig
from para_bot.errors import ParaError, ServiceError, UsageError
from para_bot.report.terminal import one_line


@click.command("doctor", epilog="\b\nExample:\n  para-bot doctor --pull")
@click.option("--pull", "always_pull", is_flag=True, help="Pull missing models without asking.")
@json_option
def command(always_pull: bool, as_json: bool) -> int:
    """Check the config, the glossary, the source, each model and the token, with a remedy for a failure."""
    from para_bot.setup.diagnose import Diagnosis, diagnose

    def pull(config: ModelConfig) -> bool:
        question = f"{config.url[0]} lacks {config.name}. Pull it now?"
        if config.api != "ollama" or not (
            always_pull or (sys.stdin.isatty() and click.confirm(question, err=True))
        ):
            return False
        _pull(config)
        return True

    try:
        found = diagnose(open_session(), pull)
    except ParaError as error:
        found = iter([Diagnosis("config", "failed", str(error))])
    checks = []
    for check in found:
        checks.append(check)
        if not as_json:
            click.echo(one_line(check.outcome).ljust(12) + check.subject.ljust(9) + one_line(check.message))
    if as_json:
        print_json({"checks": [check._asdict() for check in checks]})
    failed = {check.subject for check in checks if check.outcome == "failed"}
    if failed - {"model", "token", "source"}:
        return UsageError.exit_code
    return ServiceError.exit_code if failed else 0


def _pull(config: ModelConfig) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from para_bot.models import pull

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Pulling", total=None)
        pull(config, os.environ, lambda _, done, total: bar.update(task, completed=done, total=total or None))

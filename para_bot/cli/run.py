"""`para-bot run`."""

import os
from pathlib import Path

import click

from para_bot.cli.progress import plain_progress
from para_bot.cli.wiring import environment, html_option, stop_on_signals
from para_bot.config import Config
from para_bot.engine.options import Options
from para_bot.site.tree import Tree
from para_bot.translate.budget import Budget

_EXAMPLES = """\b
It reads GITHUB_REPOSITORY, GITHUB_TOKEN and GITHUB_API_URL, and works in a clone of its own.

\b
Examples:
  para-bot run
  para-bot run --lang fr --path docs/en/guide.md --dry-run
"""


@click.command("run", epilog=_EXAMPLES)
@click.option("--lang", "langs", multiple=True, metavar="CODE", help="Only this language.")
@click.option("--path", "paths", multiple=True, metavar="PATH", help="Only this page or folder.")
@click.option("--resync", is_flag=True, help="Try pending units again, as scheduled and manual runs do.")
@click.option(
    "--redo",
    type=click.Choice(["outdated"]),
    help="Translate again what another model, style or prompt made. Later runs go on until it is done.",
)
@click.option("--reopen", is_flag=True, help="Replace a pull request that was closed, as manual runs do.")
@click.option("--dry-run", is_flag=True, help="Print the reviews and publish nothing.")
@html_option("Write the pull requests that it updates to this page, which the workflow must upload.")
@click.option("--debug", is_flag=True, help="Record every prompt and reply in the run's logs.")
def command(
    langs: tuple[str, ...],
    paths: tuple[str, ...],
    resync: bool,
    redo: str | None,
    reopen: bool,
    dry_run: bool,
    html: Path | None,
    debug: bool,
) -> int:
    """Update each language's pull request, and answer its commands and approvals."""
    from para_bot.forge.actions import ActionsJob
    from para_bot.forge.connect import connect
    from para_bot.forge.settings import read_settings
    from para_bot.pulls.options import RunOptions
    from para_bot.pulls.repository.clone import temporary_clone
    from para_bot.pulls.repository.source import check_out_source
    from para_bot.pulls.run import run

    settings = read_settings(os.environ)
    forge = connect(settings)

    chain = settings.chain
    manual = settings.event == "workflow_dispatch" and not chain.runs

    def budget_for(config: Config) -> Budget:
        return Budget(config.limits.minutes or settings.job_minutes, config.limits.tokens, chain.tokens)

    options = RunOptions(
        languages=langs,
        engine=Options(
            paths,
            resync=resync or manual or settings.event == "schedule",
            outdated="redo" if redo else "resume",
        ),
        reopen=reopen or manual,
        dry_run=dry_run,
        commented=settings.commented,
        chain=chain if settings.in_actions else None,
        html=html,
        report_url=f"{settings.run_url}#artifacts" if html and settings.run_url else "",
        cache=settings.cache,
    )
    env = environment(debug=debug)
    default_branch = forge.default_branch()  # before git, since the API says better what is wrong
    with temporary_clone(forge.git_access) as clone:
        source = check_out_source(clone, default_branch, settings.pushed, env, plain_progress, budget_for)
        source.session.shared.disk = None if dry_run else Tree(options.cache)
        with stop_on_signals(source.session):
            return run(forge, source, ActionsJob(os.environ), options)

"""`para-bot run`."""

import os
from contextlib import ExitStack
from pathlib import Path

import click

from para_bot.cli.progress import plain_progress
from para_bot.cli.wiring import Session, stop_on_signals
from para_bot.config import load_config
from para_bot.workspace.options import Options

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
@click.option("--reopen", is_flag=True, help="Replace a pull request that was closed, as manual runs do.")
@click.option("--dry-run", is_flag=True, help="Print the reviews and publish nothing.")
def command(langs: tuple[str, ...], paths: tuple[str, ...], resync: bool, reopen: bool, dry_run: bool) -> int:
    """Update each language's pull request, and answer /retranslate."""
    from para_bot.forge.access import connect
    from para_bot.forge.settings import read_settings

    forge = connect(read_settings(os.environ))

    from para_bot.forge.job import Job
    from para_bot.forge.rolling import Request
    from para_bot.forge.run import run

    manual = forge.settings.event == "workflow_dispatch"
    options = Options(paths, resync=resync or manual or forge.settings.event == "schedule")
    first: Session | None = None
    with ExitStack() as stack:

        def open_session(root: Path) -> Session:
            """A new one is needed whenever the source branch moves. They all share one budget."""
            nonlocal first
            config = load_config(root, os.environ)
            shared = first.budget if first and first.config.limits == config.limits else None
            session = Session(root, config, os.environ, budget=shared, on_progress=plain_progress)
            if not shared:
                if first and first.budget.stopped:
                    session.budget.stop(first.budget.stopped)
                first = session
                stack.enter_context(stop_on_signals(session))
            return session

        return run(forge, Job(os.environ), open_session, langs, Request(options, reopen or manual, dry_run))

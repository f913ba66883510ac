"""What the command line and the CI event ask of a run."""

from dataclasses import dataclass
from pathlib import Path

from para_bot.engine.options import Options
from para_bot.forge.base import Chain


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The choices that hold for a whole run."""

    languages: tuple[str, ...]  # all if empty
    engine: Options  # for each language's sync
    reopen: bool  # open a new pull request even where a person closed the last one
    dry_run: bool
    commented: int  # the pull request or issue whose comment started the run, or 0
    chain: Chain | None  # None outside Actions, where no workflow can be started
    html: Path | None  # the file for the HTML report
    report_url: str  # where the workflow offers that file
    cache: Path  # a folder that outlasts the run, for unpublished work and logs

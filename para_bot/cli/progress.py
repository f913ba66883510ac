"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from para_bot.engine.options import Progress
from para_bot.report.terminal import page_line

if TYPE_CHECKING:
    import rich.progress


def plain_progress(progress: Progress) -> None:
    if progress.page and (line := page_line(progress.page)):
        click.echo(f"[{progress.language} {progress.pages_done}/{progress.pages}] {line}", err=True)


class Display:
    """On a terminal, a bar for each language that is under way, with its rate and the time left.

    It is drawn only once there is work, so that an idle run does not load the library.
    """

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty() and not os.environ.get("CI")
        self._bars: rich.progress.Progress | None = None
        self._rows: dict[str, tuple[rich.progress.TaskID, float]] = {}  # with when each began

    def show(self, progress: Progress) -> None:
        if not self._is_terminal:
            return plain_progress(progress)
        bars = self._bars = self._bars or _new_bars()
        if progress.language not in self._rows:
            self._rows[progress.language] = (
                bars.add_task(progress.language, total=1, counts=""),
                time.monotonic(),
            )
            bars.start()
        row, started = self._rows[progress.language]
        rate = progress.output_tokens / max(1, time.monotonic() - started)
        counts = (
            f"{progress.pages_done}/{progress.pages} pages, {progress.units_done} units, {rate:.0f} tokens/s"
        )
        bars.update(row, completed=progress.share, counts=counts)
        if progress.page and (line := page_line(progress.page)):
            bars.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
        return None

    @contextmanager
    def hidden(self, finished: str) -> Iterator[None]:
        """Remove the bar of a finished language, and hide the others while the block prints."""
        self.close()
        if self._bars and finished in self._rows:
            self._bars.remove_task(self._rows.pop(finished)[0])
        yield
        if self._bars and self._rows:
            self._bars.start()

    def close(self) -> None:
        if self._bars:
            self._bars.stop()


def _new_bars() -> "rich.progress.Progress":
    from rich import console
    from rich import progress as bars

    columns = (
        bars.SpinnerColumn(), "{task.description}", bars.BarColumn(), "{task.fields[counts]},",
        bars.TimeRemainingColumn(), "left",
    )  # fmt: skip
    # One request may take minutes, and the usual period is half of one.
    return bars.Progress(
        *columns, console=console.Console(stderr=True), transient=True, speed_estimate_period=3600
    )

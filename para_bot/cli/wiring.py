"""What the commands share: finding the repository, signals and output."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import msgspec

from para_bot.config import CONFIG_NAME, Config, load_config
from para_bot.session import Session

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def html_option(meaning: str, *, required: bool = False) -> Callable[[Any], Any]:
    """The option that names the HTML report's file. A slip must not overwrite a page."""

    def checked(_context: object, _option: object, file: Path | None) -> Path | None:
        if file and file.suffix.lower() not in (".html", ".htm"):
            raise click.BadParameter("it names the file to write, and must end in .html.")
        return file

    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option("--html", required=required, type=kind, callback=checked, help=meaning)


def find_root() -> Path:
    """The nearest folder with a config, or else the top of the repository."""
    here = Path.cwd()
    return next(
        (p for p in (here, *here.parents) if (p / CONFIG_NAME).is_file() or (p / ".git").exists()), here
    )


def optional_config() -> tuple[Path, Config | None]:
    root = find_root()
    return root, load_config(root, os.environ) if (root / CONFIG_NAME).is_file() else None


def environment(*, debug: bool) -> Mapping[str, str]:
    """The process's environment, in which `--debug` counts as `PARA_DEBUG=1`."""
    return {**os.environ, "PARA_DEBUG": "1"} if debug else os.environ


def open_session() -> Session:
    root = find_root()
    return Session(root, load_config(root, os.environ), os.environ)


@contextmanager
def stop_on_signals(session: Session) -> Iterator[None]:
    """Within the block, have SIGINT and SIGTERM end the work cleanly, so that what is done is saved."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(number: int, _frame: object) -> None:
        session.budget.stop(f"{signal.Signals(number).name} arrived")

    before = {}
    for number in (signal.SIGINT, signal.SIGTERM):
        before[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def print_json(value: object) -> None:
    # The runner of a workflow obeys `##[` anywhere in a line, so it is spelt with an escape.
    click.echo(msgspec.json.encode(value).replace(b"##[", b"#\\u0023["))

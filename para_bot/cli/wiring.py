"""What the commands share: finding the repository, common options, signals and output."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from para_bot.config import CONFIG_NAME, Config, load_config
from para_bot.session import Session
from para_bot.workspace.options import Options

__all__ = ["Session", "open_session", "optional_config", "stop_on_signals"]

Command = TypeVar("Command", bound=Callable[..., Any])
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def find_root() -> Path:
    """The nearest folder with a config, or else the top of the repository."""
    here = Path.cwd()
    return next(
        (p for p in (here, *here.parents) if (p / CONFIG_NAME).is_file() or (p / ".git").exists()), here
    )


def optional_config() -> tuple[Path, Config | None]:
    root = find_root()
    return root, load_config(root, os.environ) if (root / CONFIG_NAME).is_file() else None


def open_session() -> Session:
    root = find_root()
    return Session(root, load_config(root, os.environ), os.environ)


def selection(command: Command) -> Command:
    """The options that narrow a command to some languages and pages."""
    for option in (
        click.option(
            "--since", default="", metavar="WHEN", help="Only pages changed since a date or revision."
        ),
        click.option(
            "--dir", "folders", multiple=True, type=click.Path(), help="Only the pages in this folder."
        ),
        click.option("--file", "files", multiple=True, type=click.Path(), help="Only this page."),
        click.option("--lang", "langs", multiple=True, metavar="CODE", help="Only this language."),
    ):
        command = option(command)
    return command


def selected(session: Session, paths: tuple[str, ...], since: str, *, resync: bool = False) -> Options:
    """Paths may also be absolute, or count from the current folder."""

    def from_root(path: str) -> str:
        full = Path(os.path.abspath(path))
        inside = full.exists() and full.is_relative_to(session.root)
        return full.relative_to(session.root).as_posix() if inside else path

    return Options(tuple(map(from_root, paths)), since, resync)


@contextmanager
def stop_on_signals(session: Session) -> Iterator[None]:
    """SIGINT and SIGTERM end the work cleanly: what is done is saved."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = {
        number: signal.signal(
            number, lambda number, _: session.budget.stop(f"{signal.Signals(number).name} arrived")
        )
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def print_json(value: object) -> None:
    # The runner of a workflow obeys `##[` anywhere in a line, so it is spelt with an escape.
    click.echo(msgspec.json.encode(value).replace(b"##[", b"#\\u0023["))


def append_to(variable: str, text: str) -> None:
    """Add to the file that a variable of the workflow's runner names, if it is set."""
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8") as file:
            file.write(text)

"""The options that narrow a command to some languages and pages."""

import logging
import os
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from para_bot.engine.options import Options, Outdated
from para_bot.engine.scan import Scan
from para_bot.session import Session


class Selection(NamedTuple):
    """The languages and pages that a command's options name."""

    langs: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    since: str = ""

    def options(self, session: Session, *, resync: bool = False, outdated: Outdated = "leave") -> Options:
        """The run's options. Paths that are absolute, or count from here, are made to count from the root."""

        def from_root(path: str) -> str:
            full = Path(os.path.abspath(path))
            inside = full.exists() and full.is_relative_to(session.root)
            return full.relative_to(session.root).as_posix() if inside else path

        return Options(tuple(map(from_root, self.paths)), self.since, resync, outdated=outdated)

    def scans(
        self, session: Session, *, resync: bool = False, outdated: Outdated = "leave"
    ) -> Iterator[Scan]:
        """A scan of each selected language. After the last, it warns if `--since` left no page."""
        options, empty = self.options(session, resync=resync, outdated=outdated), True
        for lang in session.languages(self.langs):
            yield (scan := session.scan(lang, options))
            empty = empty and not scan.chosen
        if empty and self.since:
            self.say_unchanged()

    def say_unchanged(self) -> None:
        logging.getLogger(__name__).warning("No selected page has changed since %s.", self.since)


def selecting(command: Callable[..., int]) -> Callable[..., int]:
    """The command with the options added, which it gets as a `Selection` in its first argument."""

    @click.option("--lang", "langs", multiple=True, metavar="CODE", help="Only this language.")
    @click.option("--file", "files", multiple=True, type=click.Path(), help="Only this page.")
    @click.option("--dir", "folders", multiple=True, type=click.Path(), help="Only the pages in this folder.")
    @click.option("--since", default="", metavar="WHEN", help="Only pages changed since a date or revision.")
    @wraps(command)
    def selected(
        langs: tuple[str, ...], files: tuple[str, ...], folders: tuple[str, ...], since: str, **others: Any
    ) -> int:
        return command(Selection(langs, files + folders, since), **others)

    return selected

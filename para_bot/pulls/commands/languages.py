"""Tells which language a command means, where it stands in a place that several share."""

from collections.abc import Sequence

from para_bot.languages import normal_code
from para_bot.pulls.commands.parse import CommandError, pages_at, parse_command
from para_bot.report.text import code_span
from para_bot.session import Session


def language_at(session: Session, langs: Sequence[str], path: str) -> str:
    """Return the one of `langs` that has this translated page, or ""."""
    return next((lang for lang in langs if any(x.target == path for x in session.site.pages(lang))), "")


def language_of(session: Session, langs: Sequence[str], wanted: str, arguments: str) -> str:
    """Return the one of `langs` that is `wanted`, or else the only one that has the paths in `arguments`.

    `fr/guide.md` is French. `guide.md` may be any language's, and is not redone in all of them on a guess.
    """
    if wanted:
        found = [lang for lang in langs if normal_code(lang) == normal_code(wanted)]
    elif paths := langs[1:] and parse_command(arguments).paths:
        pages = {lang: {x.target: x.source for x in session.site.pages(lang)} for lang in langs}
        found = [lang for lang in langs if all(pages_at(path, pages[lang]) for path in paths)]
    else:
        found = list(langs)
    if len(found) != 1:
        choices = " or ".join(code_span(f"--lang {lang}") for lang in langs[:10])
        raise CommandError(f"Name one language's pages, or put {choices} right after the command.")
    return found[0]

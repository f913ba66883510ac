"""`para-bot state`."""

import click

from para_bot.cli.wiring import find_root
from para_bot.errors import PageError
from para_bot.report.text import log_safe
from para_bot.site.tree import Tree
from para_bot.state.codec import held_text
from para_bot.state.limits import MAX_BYTES
from para_bot.state.paths import LOGS_FOLDER, STATE_DIR, states_among

_EXAMPLES = """\b
Examples:
  para-bot state | gitleaks stdin
  para-bot state .para/fr/docs/index.md.jsonl
  git show HEAD~9:.para/fr/docs/index.md.jsonl | para-bot state -
"""


@click.command("state", epilog=_EXAMPLES)
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True))
def command(files: tuple[str, ...]) -> int:
    """Print the text that the state holds, for a search or a secret scanner.

    Without FILES, it reads every language under .para/. It exits 1 if a state cannot be read whole.
    """
    tree, is_whole = Tree(find_root()), True
    found = (path for path in tree.walk(STATE_DIR, hidden=True) if not path.startswith(f"{LOGS_FOLDER}/"))
    for path in files or states_among(found):
        texts, is_sound = held_text(_content(path) if files else _content_in(tree, path), path)
        for line in (line for text in texts for line in text.splitlines() if line.strip()):
            click.echo(log_safe(f"{path}: {line}").encode(errors="replace"))
        if not is_sound:
            click.echo(log_safe(f"error: {path} is damaged, and may hold more."), err=True)
        is_whole &= is_sound
    return int(not is_whole)


def _content(path: str) -> bytes:
    with click.open_file(path, "rb") as file:
        return bytes(file.read(MAX_BYTES + 1))


def _content_in(tree: Tree, path: str) -> bytes:
    try:
        return tree.read(path, MAX_BYTES + 1) or b""
    except PageError:
        return b""

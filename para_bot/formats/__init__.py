"""The file formats that Para bot translates. Light to import: a format is loaded when it is first used."""

from typing import TYPE_CHECKING, cast

from msgspec import structs

from para_bot.config.validation import NOTEBOOK, notation_of
from para_bot.document.encoding import MAX_NOTEBOOK_BYTES, MAX_PAGE_BYTES

if TYPE_CHECKING:
    from para_bot.document.format import Format
    from para_bot.formats.keyed.nodes import Notation
    from para_bot.formats.markdown.dialects import Syntax

# Raise this when a change makes a parser cut some page differently. Each page is then read once more, and
# what the bot damaged in it is redone.
PARSER_VERSION = 3


def syntax_for(path: str, syntax: "Syntax") -> "Syntax":
    """Return a page's syntax, given its site's. A suffix that names a dialect outranks the site's."""
    if path.lower().endswith(".mdx"):
        return structs.replace(syntax, mdx=True)
    return structs.replace(syntax, dialect="quarto") if path.lower().endswith(".qmd") else syntax


def format_for(path: str, syntax: "Syntax") -> "Format":
    """Return the format of a page by its suffix. `PAGE_SUFFIXES` in the config says which files are pages."""
    if notation := notation_of(path):
        from para_bot.formats.strings.format import Strings

        return Strings(cast("Notation", notation), syntax.keys, syntax.protect)
    if path.lower().endswith(NOTEBOOK):
        from para_bot.formats.notebook.format import Notebook

        return Notebook(syntax)
    from para_bot.formats.markdown.format import Markdown

    return Markdown(syntax)


def max_bytes(path: str) -> int:
    """Return the size of the largest source page of this kind that is read."""
    return MAX_NOTEBOOK_BYTES if path.lower().endswith(NOTEBOOK) else MAX_PAGE_BYTES

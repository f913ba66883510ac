"""The table from a file's suffix to its format. Light to import: a format is loaded when it is first used."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from para_bot.document.encoding import MAX_PAGE_BYTES

if TYPE_CHECKING:
    from para_bot.document.format import Format
    from para_bot.formats.markdown.syntax import Syntax

# Raise this when a change makes a parser cut some page differently. Each page is then read once more, and
# what the bot damaged in it is redone.
PARSER_VERSION = 4

# A folder's pages are always translated, and its notebooks on request. A file of strings must be named.
FileKind = Literal["page", "notebook", "strings", "other"]


class FileType(NamedTuple):
    """What a suffix says of a file."""

    kind: FileKind
    loader: str  # `module:name` of what makes its `Format` from a `Syntax`
    max_bytes: int = MAX_PAGE_BYTES  # of a source
    notation: str = ""  # of a file of strings
    mdx: bool = False


_MARKDOWN = "para_bot.formats.markdown.format:Markdown"
_STRINGS = "para_bot.formats.strings.format"
FILE_TYPES = {
    ".md": FileType("page", _MARKDOWN),
    ".mdx": FileType("page", _MARKDOWN, mdx=True),
    ".markdown": FileType("page", _MARKDOWN),
    ".qmd": FileType("page", _MARKDOWN),
    ".ipynb": FileType("notebook", "para_bot.formats.notebook.format:Notebook", 50_000_000),  # with outputs
    ".json": FileType("strings", f"{_STRINGS}:JSON", notation="json"),
    ".jsonc": FileType("strings", f"{_STRINGS}:JSON", notation="json"),
    ".arb": FileType("strings", f"{_STRINGS}:JSON", notation="json"),
    ".yml": FileType("strings", f"{_STRINGS}:YAML", notation="yaml"),
    ".yaml": FileType("strings", f"{_STRINGS}:YAML", notation="yaml"),
    ".toml": FileType("strings", f"{_STRINGS}:TOML", notation="toml"),
}
UNREAD_SUFFIXES = (".rst", ".adoc", ".org", ".mdoc")  # of pages that can only be named as gaps
_OTHER = FileType("other", _MARKDOWN)


def file_type(path: str) -> FileType:
    return FILE_TYPES.get(path[path.rfind(".") :].lower(), _OTHER)


def is_page(path: str) -> bool:
    """Return whether the path is a page's or a notebook's."""
    return file_type(path).kind in ("page", "notebook")


def is_strings(path: str) -> bool:
    return file_type(path).kind == "strings"


def is_translatable(path: str) -> bool:
    return file_type(path).kind != "other"


def suffixes(*kinds: FileKind) -> tuple[str, ...]:
    """Return the suffixes of these kinds; of all kinds if none is given."""
    return tuple(suffix for suffix, each in FILE_TYPES.items() if each.kind in kinds or not kinds)


def format_for(path: str, syntax: "Syntax") -> "Format":
    return _load(file_type(path).loader)(syntax)


@cache
def _load(loader: str) -> "Callable[[Syntax], Format]":
    module, name = loader.split(":")
    return cast("Callable[[Syntax], Format]", getattr(import_module(module), name))

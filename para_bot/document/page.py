"""A page as a sequence of blocks that add up to its exact text, each with its units of prose."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct

from para_bot.document.phrase import Phrase
from para_bot.tags import strip_tags

# A `divider` is the line below a table's header, a `marker` is a line of syntax, and `front` is a key
# with its value, as in front matter.
Kind = Literal["paragraph", "heading", "row", "divider", "code", "html", "marker", "front"]
# What a block does to those around it: it starts a list item, opens or closes a container such as an
# admonition, or opens or closes the keys at the top of the page.
Role = Literal["", "item", "opens", "closes", "opens keys", "closes keys"]
# Where a unit stands. `title` runs to the end of a marker's line, `quoted` is between quotes, `data` is
# a key's string with its quotes, `folded` is one of several lines of a key's value, and `string` is a
# value in a file of strings.
Setting = Literal["paragraph", "heading", "cell", "html", "title", "quoted", "data", "folded", "string"]
# What a key of front matter does: it keeps readers from the page, or it is only text or credits.
Effect = Literal["hides", "describes", "unknown"]
# A lead goes before a path while it is resolved, and says how to read it.
FROM_SITE = "^"  # it counts from the site's folder, not the page's
TO_SOURCE = "="  # it must not be redirected to a translation; alone, it stands for the page's own source
BY_TITLE = "*"  # it is another page's title, as front matter spells it
OWN_ADDRESS = "|"  # it is the address that the page gives itself
FORMER_ADDRESS = "||"  # it is one that redirects to the page
IN_LANGUAGE = "&"  # the generator looks the page up; the answer is the language to look in, if it is another
LEADS = (FROM_SITE, TO_SOURCE, BY_TITLE, OWN_ADDRESS, IN_LANGUAGE)
Frame = tuple[str, ...]  # a block's text around its units: one piece more than there are units


class Unit(Struct, frozen=True, eq=False, weakref=True):
    """One piece of prose in a block: a paragraph's text, a cell, a title."""

    phrase: Phrase
    raw: str  # as the page spells it
    line: int
    setting: Setting
    context: object  # what its format must know of the page to write it; no other code looks inside
    indent: str = ""  # what the container puts before a further line
    quote: str = ""  # the delimiter around it; for a cell, the one before it
    sense: str = ""  # its role, if the same short text has another one elsewhere on the page
    has_forms: bool = False  # it holds a text for each case, as a plural does for each kind of number

    @property
    def plain(self) -> str:
        return self.phrase.plain

    @property
    def is_reusable(self) -> bool:
        """Whether its translation suits any unit with the same text, as that of a plural's form does not."""
        return not (self.has_forms or self.phrase.sample)


class Heading(Struct, frozen=True):
    """The parts of a heading, from which its id is worked out and written."""

    level: int
    text: str  # as a browser shows it
    id: str  # the explicit one, if any
    start: int  # of its text in the block's body
    end: int
    attributes: int = -1  # where an attribute list after the text closes


class PathSpan(Struct, frozen=True):
    """The place in a block where a link, an image or an include names another file."""

    start: int
    end: int
    embedded: bool  # an image or the like, which must be beside the page
    lead: str = ""  # one of the leads above, unless it is an ordinary path


class Block(Struct, frozen=True, dict=True):
    """Whole lines: a paragraph, heading, table row, code sample, marker or key."""

    kind: Kind
    depth: int  # of the containers around it
    gap: str  # the blank lines before it
    body: str  # with the containers' prefixes and the last newline
    line: int
    frame: Frame
    units: tuple[Unit, ...] = ()
    paths: tuple[PathSpan, ...] = ()  # offsets in the body
    name: str = ""  # of a key
    effect: Effect | None = None  # of a key of front matter
    items: tuple[tuple[str, ...], ...] = ()  # the keys of the list items that hold a key, the outermost first
    heading: Heading | None = None
    role: Role = ""
    label: str = ""  # what other blocks write to refer to it, casefolded, if it is a definition or footnote

    @property
    def last_line(self) -> int:
        return self.line + self.body.count("\n") - 1

    @cached_property
    def key(self) -> str:
        """A string that is the same for two blocks that differ only in wrapping, numbering or indentation."""
        if self.units:
            return "\3".join((self.kind, self.name, *(unit.phrase.key for unit in self.units)))
        return "\n".join(line.strip() for line in self.body.split("\n"))

    @cached_property
    def wording(self) -> str:
        """The text to compare when looking for it after an edit: its prose, or its body if it has none."""
        return " ".join(x.raw if x.has_forms else strip_tags(x.phrase.text) for x in self.units) or self.body

    @property
    def is_keyed(self) -> bool:
        """Whether it is part of the front matter, and so is aligned by its `name` and not by its text."""
        return self.kind == "front"

    @property
    def is_paragraph(self) -> bool:
        """Whether it is running text, which people split and join."""
        return self.kind == "paragraph" and len(self.units) == 1

    @property
    def continues(self) -> bool:
        """Whether it is a further paragraph of its container, and not the start of a list item."""
        return self.is_paragraph and self.role != "item"

    @property
    def is_container_edge(self) -> bool:
        return self.role in ("opens", "closes")


class Page(Struct, frozen=True):
    """One file as blocks, which with `tail` add up to its exact text."""

    blocks: tuple[Block, ...] = ()
    tail: str = ""  # the blank lines after the last block

    @property
    def units(self) -> list[Unit]:
        return [unit for block in self.blocks for unit in block.units]

    @property
    def text(self) -> str:
        return "".join(block.gap + block.body for block in self.blocks) + self.tail


def splice(frame: Sequence[str], texts: Sequence[str]) -> str:
    """Return a block's body, with `texts` in the places of its units."""
    return frame[0] + "".join([text + piece for text, piece in zip(texts, frame[1:], strict=True)])


def text_of(blocks: Sequence[Block]) -> str:
    """Return the text of neighbouring blocks, without the gap before the first."""
    if not blocks:
        return ""
    return blocks[0].body + "".join(block.gap + block.body for block in blocks[1:])

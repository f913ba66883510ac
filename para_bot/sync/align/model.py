"""An alignment: the blocks of a translation and of its source, in rows that belong together.

Every row has the same attributes, which are constants where its case leaves no choice. `old` is the
source block that `target` translates, and `new` is that block as the source has it now.
"""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.page import Block, Page, text_of
from para_bot.results import Note
from para_bot.state.model import PageState, UnitRecord


class Joined(Struct, frozen=True, eq=False):
    """A source paragraph whose translation a person joined to that of the paragraph before it."""

    old: Block
    new: Block | None  # None if the source no longer has it
    by_person: bool = True
    edited: bool = False
    records: tuple[UnitRecord, ...] = ()


class Matched(Struct, frozen=True, eq=False):
    """A source block with its translation, which has several blocks if a person split it."""

    old: Block
    new: Block | None  # None if the source no longer has it
    target: tuple[Block, ...]
    by_person: bool
    edited: bool = False  # by a person, since the state was written
    certain: bool = True  # false if the pairing is a guess
    records: tuple[UnitRecord, ...] = ()
    excerpt: str = ""  # what the translation said when the state was written, if `records` lack some of it
    joined: tuple[Joined, ...] = ()  # further paragraphs that `target` translates
    regrouped: bool = False  # it is a person's, and the source has only put its sentences in other blocks
    mismatch: str = ""  # why the translation does not seem to say what `old` says, if that has just come out


class Untranslated(Struct, frozen=True, eq=False):
    """A source block that is new, or for which the translation had no safe place."""

    new: Block
    old: ClassVar[None] = None
    target: ClassVar[tuple[Block, ...]] = ()
    by_person: ClassVar[bool] = False
    edited: ClassVar[bool] = False
    records: ClassVar[tuple[UnitRecord, ...]] = ()


class Omitted(Struct, frozen=True, eq=False):
    """A source block whose translation a person deleted, or never made."""

    old: Block
    new: Block
    by_person: bool = True
    edited: bool = False
    records: tuple[UnitRecord, ...] = ()
    unsure: bool = False  # the bot leaves it out, since a person's text in its place may translate it
    target: ClassVar[tuple[Block, ...]] = ()


class Added(Struct, frozen=True, eq=False):
    """Blocks that only the translation has."""

    target: tuple[Block, ...]
    by_person: bool = True
    edited: bool = False
    records: tuple[UnitRecord, ...] = ()  # a stale one, while it waits for a person after losing its source
    lost: Block | None = None  # that source, if it has just gone
    old: ClassVar[None] = None
    new: ClassVar[None] = None


Row = Matched | Untranslated | Omitted | Added
# A row against the source that the translation was made from, so that `new` is still `old`. A joined
# paragraph is a row of its own until `advance` puts it into the row that holds its text.
OldRow = Row | Joined


class Version(Struct, frozen=True):
    """A translation with its state, or else with the source that it was made from, if that is known."""

    page: Page
    state: PageState | None = None
    base: Page | None = None
    at_base: Page | None = None  # the translation as it was then, if people have edited it since
    base_is_stated: bool = False  # by people; git's history only shows how new the base can be at most
    earlier: tuple[tuple[Page, Page], ...] = ()  # sources since the state's, each with the translation then


class OtherBranch(Struct, frozen=True):
    """A second version of the translation, to merge in."""

    version: Version
    ancestor: Page  # the translation where the branches parted


class Arrangement(Struct, frozen=True):
    """One version's rows for the present source, and the rows that lost their place in it."""

    rows: tuple[Row, ...]
    removed: tuple[Matched | Added, ...] = ()


class Alignment(Struct, frozen=True):
    """The result of `align`: each block of the source and of the translation, in its row."""

    source: Page
    target: Page  # the translation as it was read
    rows: tuple[Row, ...]  # in the order of the new translation
    removed: tuple[Matched | Added, ...]  # translations that lost their source or their place
    edits: tuple[UnitRecord, ...]  # what people wrote since the state was written, for the memory
    notes: tuple[Note, ...]
    has_state: bool


def joined_of(row: Row) -> tuple[Joined, ...]:
    """Return the further source paragraphs that a row's translation holds."""
    return row.joined if isinstance(row, Matched) else ()


def sources_of(row: Row) -> list[Block]:
    """Return a row's blocks in the source as it is now."""
    blocks = [row.new] if row.new else []
    if joined := joined_of(row):
        blocks += [paragraph.new for paragraph in joined if paragraph.new]
    return blocks


def translation_of(row: Row) -> str:
    """Return a row's text in the translation as it was read."""
    return text_of(row.target)


def with_joined(old_rows: Sequence[OldRow]) -> list[Row]:
    """Return the rows with each joined paragraph inside the row that holds its text, or else omitted."""
    rows: list[Row] = []
    for row in old_rows:
        previous = rows[-1] if rows else None
        if not isinstance(row, Joined):
            rows.append(row)
        elif isinstance(previous, Matched) and previous.old.is_paragraph:
            rows[-1] = replace(previous, joined=(*previous.joined, row))
        else:
            rows.append(Omitted(row.old, row.old, row.by_person, row.edited, row.records))
    return rows


def is_behind(row: Row) -> bool:
    """Return whether the source of a row's translation has changed."""
    if not isinstance(row, Matched):
        return False
    versions = [(row.old, row.new), *((part.old, part.new) for part in row.joined)]
    return any(not new or new.key != old.key for old, new in versions)


def is_unsure(row: Row) -> bool:
    """Return whether a source block is left out only because the page may have its translation already."""
    return isinstance(row, Omitted) and row.unsure


def is_guess(row: Row) -> bool:
    """Return whether it is not certain that a row's translation belongs to its source."""
    return isinstance(row, Matched) and not row.certain

"""What a file format provides. All knowledge of syntax is behind these classes.

A `Format` reads pages. Its `Prose` writes the inside of a unit, and its `Layout` all that is around the
units. Only `Format.parse` must be written: every other method has a default that suits plain text.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from para_bot.document.digest import digest
from para_bot.document.encoding import Encoding, decode
from para_bot.document.page import Block, Frame, Kind, Page, Unit, splice
from para_bot.document.phrase import Phrase, Tag, match_tags, numbered, unwrap
from para_bot.results import Finding
from para_bot.tags import TAG

# From a path as the source writes it, and whether it is embedded, to the path for the translation.
Relink = Callable[[str, bool], str]
Renamer = Callable[[Block], Block]  # gives a keyed block the key that another file has for it
# What some blocks are to those that they are compared with: a later state of the same translation, an
# older source, a translation, or a translation in which only the items that people added are not yet paired.
Kinship = Literal["edit", "source", "translation", "update"]


class MisfitError(Exception):
    """A translation cannot be written without changing the page's structure."""


class Placement(Struct, frozen=True):
    """A block that is about to be written, with the blocks that it comes from."""

    old: Block | None  # the source that `target` translates
    new: Block | None  # the source now
    target: tuple[Block, ...]  # in the translation as it was read
    frame: Frame  # empty if the block is left out
    units: tuple[Unit, ...]
    texts: tuple[str, ...]  # what stands in each unit's place
    by_person: bool  # whether the frame holds a person's work

    @property
    def text(self) -> str:
        return splice(self.frame, self.texts)

    def known_gap(self, previous: "Placement | None") -> str | None:
        """Return the gap before it: the translation's own, unless the source has changed it.

        It is None if `previous` was its neighbour in neither.
        """
        old, new = self.old, self.new
        in_source = in_translation = None
        if new and (not previous or previous.new):
            in_source = _gap_between(previous.new if previous else None, new)
        if self.target and (not previous or previous.target):
            in_translation = _gap_between(previous.target[-1] if previous else None, self.target[0])
        source_changed = in_source is not None and old and old.gap != in_source
        return in_source if in_translation is None or source_changed else in_translation


def _gap_between(before: Block | None, block: Block) -> str | None:
    """Return the gap of `block` if it directly follows `before`, which is None for the top of the page."""
    first_line = (before.last_line if before else 0) + block.gap.count("\n") + 1
    return block.gap if first_line == block.line else None


class ContentsItem(NamedTuple):
    """An item of a table of contents, which repeats a heading and so needs no translating of its own."""

    heading: int  # the heading's index among the blocks
    write: Callable[[Unit, str], str]  # from the item's unit and the heading's new text, to the item's


class Landmarks(NamedTuple):
    """The features of a block's markup that a translation keeps, and that help to align it."""

    kind: Kind  # as a reader sees it, so that an HTML element may be a paragraph
    shape: str  # the same for blocks of the same build, such as headings of one level
    marks: frozenset[str]  # code, link targets and ids


class MergedSample(NamedTuple):
    """A code sample that both the source and the translation changed."""

    text: str
    lost: bool  # whether it lacks something that the translation's had
    was_current: bool  # whether the translation's had the source's change already


class Embedded(NamedTuple):
    """An HTML element or a template tag."""

    name: str  # without attributes or arguments, which may be translated
    text: str
    active: bool  # it runs or loads something, when the site is built or read
    syntax: str  # its kind, in words for a message


class LeftOpen(NamedTuple):
    """Something that a page opens and never closes, such as a code fence."""

    line: int
    message: str
    start: str = ""  # its first line


class Comparable(NamedTuple):
    """A unit and its translation as tagged texts, with the same names for the same tags."""

    source: str
    translation: str
    phrase: Phrase  # the source, with the markup of its tags
    findings: list[Finding]  # on markup that differs between the two


class Message(NamedTuple):
    """A text with the forms that its translation needs. Each of those is a message too."""

    phrase: Phrase
    earlier: tuple[Phrase, Phrase] | None  # its old source, and the translation of that
    choices: Mapping[str, tuple[Tag, tuple["Message", ...]]]  # by tag: markup with a slot for each form


class Sighting(NamedTuple):
    """A block, with the fingerprint and the wording of its translation if a state records those."""

    block: Block
    fingerprint: str = ""
    wording: str = ""


class Prose:
    """Writes a translation inside one unit, so that none of its text is taken for syntax."""

    def write(self, unit: Unit, phrase: Phrase, trusted: str) -> str:
        """Return `phrase` spelt and escaped for the place of `unit`, or raise `MisfitError`.

        `trusted` is a person's text. Special characters that it has need no escaping.
        """
        return phrase.unmasked()

    def wrap(self, unit: Unit, translation: str, source: str) -> str:
        """Return `translation` with line breaks about where `source` has them, if `unit` can hold any."""
        return unwrap(translation)

    def misfit(self, unit: Unit, tagged: str) -> str:
        """Return why a translation with the tags of `unit` cannot be written there; empty if it can."""
        if Counter(TAG.findall(tagged)) != Counter(TAG.findall(unit.phrase.text)):
            return "a tag was lost, doubled or invented"
        try:
            self.write(unit, unit.phrase.with_text(tagged), "")
        except MisfitError as error:
            return str(error)
        return ""

    def place(self, unit: Unit, current: Unit, *, moved: bool) -> Unit:
        """Return the source's `unit`, set to be written where the translation's `current` stands.

        `moved` says that the markup before it has changed, so its old indentation no longer holds.
        """
        return unit

    def characters(self, phrase: Phrase) -> Mapping[str, str]:
        """Return the character for each tag that only spells one, which a model may read and reword."""
        return {}

    def message(self, unit: Unit, earlier: tuple[Phrase, Phrase] | None) -> Message:
        """Return the forms to translate for a unit that `has_forms`, given its old source and translation."""
        return Message(unit.phrase, earlier, {})

    def lacks_forms(self, unit: Unit, translation: Phrase, *, by_person: bool) -> bool:
        """Return whether the translation of a unit that `has_forms` would be wrong for some number."""
        return False

    def compare(self, unit: Unit, source: Phrase, translation: Phrase) -> Comparable:
        """Return both phrases as the rules should see them. `unit` is where `source` starts."""
        names = numbered(translation, len(source.tags) + 1) | match_tags(translation, source)
        return Comparable(source.plain, translation.renamed(names).plain, source, [])


class Layout:
    """Arranges all that is around the units: frames, indentation, gaps, containers and tables."""

    def landmarks(self, block: Block) -> Landmarks:
        """Return the evidence in a block's markup, for aligning it without state."""
        return Landmarks(block.kind, block.name, frozenset())

    def comment_text(self, block: Block) -> str:
        """Return the text inside a block that is one comment; empty for any other block."""
        return ""

    def has_id(self, item: tuple[str, ...]) -> bool:
        """Return whether one of a block's `items` has a name of its own, and not only a place in its list."""
        return True

    def is_quotation(self, block: Block) -> bool:
        """Return whether a block cites someone else's words, which may rightly stay in their language."""
        return False

    def frame_words(self, frame: Frame) -> list[str]:
        """Return the words of a frame, so that frames compare without their spacing and bullets."""
        return "".join(frame).split()

    def fits_between(self, before: Block, after: Block, block: Block) -> bool:
        """Return whether a person's `block` can stand between two others without cutting them apart."""
        return True

    def misplaced(self, blocks: Sequence[Block]) -> set[int]:
        """Return the indices of the blocks that cannot stand where they are, such as rows with no table."""
        return set()

    def fold_own_units(self, target: Block, old: Block) -> Block:
        """Return `target` with the units that its source `old` lacks moved into its frame.

        Such a unit is a person's, like a cell of a column that they added, and must not be translated.
        """
        return target

    def has_same_places(self, source: Block, target: Block) -> bool:
        """Return whether two blocks have their units in the same places, such as a table's columns."""
        return len(source.units) == len(target.units)

    def merge_sample(self, old: Block, new: Block, target: Block) -> MergedSample:
        """Return the source's new code sample, with what people translated in the old one."""
        return MergedSample(new.body, lost=target.body != old.body, was_current=target.body == new.body)

    def merge_frame(self, old: Block, new: Block, target: Block) -> tuple[Frame, bool]:
        """Return the frame of `target` with the source's change made in it, and whether words were lost."""
        if old.frame == new.frame:
            return target.frame, False
        return new.frame, not old.units and target.body != old.body

    def reindent(self, old: Block, new: Block, text: str) -> str | None:
        """Return the translation's `text`, indented as `new` is; None if more than indentation changed."""
        return text if old.body == new.body else None

    def fit(self, placements: Sequence[Placement]) -> list[Placement]:
        """Return a page's blocks in the translation's own style of indentation and bullets."""
        return list(placements)

    def gap(self, previous: Placement | None, placement: Placement, *, spaced: bool) -> str:
        """Return what goes before a block. With `spaced`, it must be set apart from the previous one."""
        known = placement.known_gap(previous)
        return known or ("\n" if previous and (spaced or known is None) else "")

    def keeps_frame(self, placement: Placement, parsed: Block) -> bool:
        """Return whether a block that was written, and parsed again, has the frame that it was given."""
        return True

    def unclosed(self, blocks: Sequence[Block]) -> set[str]:
        """Return the kinds of container whose opening and closing lines do not pair up."""
        return set()


class Format(ABC):
    """Reads the pages of one file format. `formats.format_for` gives the one for a page."""

    prose: ClassVar[Prose] = Prose()
    layout: ClassVar[Layout] = Layout()

    @abstractmethod
    def parse(self, text: str) -> Page:
        """Return the page, whose blocks add up to `text`, or raise `PageError`."""

    def decode(self, data: bytes, limit: int) -> tuple[str, Encoding]:
        """Return the text of a file of at most `limit` bytes and how to save it, or raise `PageError`."""
        return decode(data, limit)

    def localise(self, text: str, relink: Relink, *, anchors: bool, toc: bool) -> Page:
        """Return a source page as it would stand at the translation's place.

        Each path goes through `relink`. `anchors` writes out the headings' ids, and `toc` keeps the tables
        of contents.
        """
        return self.parse(text)

    def fitted(self, source: Page, translation: Sequence[Block]) -> Page:
        """Return a source with the keys that its translation needs, such as one for each form of a plural."""
        return source

    def renamer(self, blocks: Iterable[Block], model: Iterable[Sighting], kinship: Kinship) -> Renamer | None:
        """Return what gives `blocks` the keys of `model`, as for an item that moved; None if all do."""
        return None

    def fingerprint(self, block: Block, *, former: bool = False) -> str:
        """Return a hash that a formatter does not change. States store it; older ones hold the `former`."""
        return digest(block.body)

    def contents(self, page: Page) -> Mapping[int, ContentsItem]:
        """Return the items of the page's tables of contents, by the index of their block."""
        return {}

    def embedded(self, block: Block) -> Iterator[Embedded]:
        """Yield what a block holds that does more than format its text."""
        return iter(())

    def left_open(self, text: str, source: str) -> Iterator[LeftOpen]:
        """Yield what a translation leaves open more often than its source does."""
        return iter(())

    def rough_prose(self, text: str) -> str:
        """Return the words of a block or a unit without parsing it, for statistics."""
        return " ".join(text.split())

    def rough_units(self, body: str) -> list[str]:
        """Return the units of a block that has several, such as a table row, without parsing it."""
        return []

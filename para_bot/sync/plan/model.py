"""What is to happen to a page, to each of its blocks, and to each of their units."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from para_bot.document.format import ContentsItem, Format, Placement
from para_bot.document.page import Block, Frame, Page, Unit
from para_bot.document.phrase import Phrase
from para_bot.quality.glossary import Terms
from para_bot.results import Change, Finding, Note
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import Row
from para_bot.sync.plan.segments import Revision, Segment


class Pin(NamedTuple):
    """The source's commit that a translation's front matter names, and the one that it should name."""

    key: str  # at the top level
    commit: str
    newest: str


class Policy(Struct, frozen=True):
    """What a run wants of a page, beyond bringing it up to date."""

    languages: tuple[str, str]  # source and target
    stamp: str = ""  # a digest of the model and prompts: when it changes, pending units are tried again
    threshold: int = 85
    resync: bool = False  # try pending units again in any case
    terms: Terms = field(default_factory=Terms)
    has_judge: bool = False  # one is on, and has not failed its calibration
    # Whether to translate a unit of a row again although its source is the same.
    redo: Callable[[Row, UnitRecord], bool] = lambda _row, _record: False
    check: Callable[[str, str], tuple[Finding, ...]] = lambda _source, _translation: ()  # the rules
    suggests: bool = False  # a person's text is never changed; a revision of it is only proposed
    judges_adopted: bool = False  # nothing but a judge can tell if an adopted text is behind its source
    adopts_unread: bool = False  # the page has lost its state, but its notice says that a model wrote in it
    leaves_out: Callable[[Block], bool] = lambda _key: False  # whether the team drops a key of front matter
    pin: Pin | None = None
    recipe: str = ""  # that new text is made with
    redoes_outdated: bool = False


class Unjudged(Struct, frozen=True, eq=False):
    """A translation that is in the page and that no judge has read. Both texts have the source's tags."""

    source: Phrase
    translation: str


class Incumbent(NamedTuple):
    """An outdated translation, which stays if the new one is worse."""

    text: str  # with the source's tags; empty if it has others, or is a plural
    revision: Revision | None  # that patches it, or fills it in from memory; None if it is in the page


class UnitPlan(Struct, frozen=True):
    """What is to happen to one unit, and what stands in its place if that fails."""

    unit: Unit  # in the source, set to be written into the translation's frame
    record: UnitRecord  # what to record if nothing is written
    standby: str  # the page's text if nothing is written: the earlier translation, else the source
    revision: Revision | None = None  # None if the unit stays as it is
    base: Phrase | None = None  # the source that `standby` translates, if it is a translation
    by_person: bool = False  # whether a person's words are in the result
    persons_text: str = ""  # what a person had written here
    rejected: str = ""  # a translation that is up to date, but is to be redone
    findings: tuple[Finding, ...] = ()
    unjudged: Unjudged | None = None  # set if the text stays, but the judge is to read it
    only_proposed: bool = False  # the revision goes to the reviewer, and the unit becomes stale
    mismatch: str = ""  # why the unit has just become stale, if its source's change does not say
    incumbent: Incumbent | None = None  # set if `revision` only redoes outdated text

    @property
    def segments(self) -> Sequence[Segment]:
        """What the model must translate for it."""
        return self.revision.segments if self.revision else []

    @property
    def trusted(self) -> str:
        """The text whose special characters need no escaping, since a person wrote them."""
        return self.persons_text if self.by_person else ""


class BlockPlan(Struct, frozen=True):
    """What is to happen to one row: the frame to write, and a plan for each unit in it."""

    row: Row
    frame: Frame  # empty if the block is left out of the translation
    units: tuple[UnitPlan, ...] = ()
    by_person: bool = False  # whether the frame holds a person's work
    held: tuple[UnitRecord, ...] = ()  # the records of a block that is kept whole, and so has no `units`
    notes: tuple[Note, ...] = ()
    change: Change | None = None  # of a block that is kept whole, and has just become stale

    def with_notes(self, *notes: Note) -> "BlockPlan":
        return replace(self, notes=self.notes + notes) if notes else self

    def placement(self, frame: Frame, texts: Sequence[str]) -> Placement:
        """Return the block as a `Layout` sees it, with `texts` for its units."""
        row, units = self.row, tuple([planned.unit for planned in self.units])
        return Placement(row.old, row.new, row.target, frame, units, tuple(texts), self.by_person)


class PagePlan(Struct, frozen=True):
    """The result of `plan`, which `render` turns into a page once the model has answered."""

    source: Page
    target: Page  # the translation as it was read
    format: Format
    policy: Policy
    blocks: tuple[BlockPlan, ...]  # in the order of the new translation
    contents: Mapping[int, ContentsItem]  # the blocks that are copied from a heading, by index
    notes: tuple[Note, ...]
    removed: tuple[Row, ...]  # translations that go, as their source has

    def units_to_translate(self, index: int) -> tuple[UnitPlan, ...]:
        """Return the units of a block, unless it is copied from a heading."""
        return () if index in self.contents else self.blocks[index].units

    @property
    def segments(self) -> list[Segment]:
        """All that the model must translate for the page, in order."""
        return [segment for unit in self._units() for segment in unit.segments]

    @property
    def unjudged(self) -> list[Unjudged]:
        """The translations that stay as they are, and that the judge is to read."""
        return [unit.unjudged for unit in self._units() if unit.unjudged]

    def _units(self) -> Iterator[UnitPlan]:
        for index in range(len(self.blocks)):
            yield from self.units_to_translate(index)

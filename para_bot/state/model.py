"""What is recorded about one page in one language.

Format 2 stores these fields by name, and leaves out those that have their default. So a new field needs
only a default, and no name or default may change.
"""

from typing import Literal

from msgspec import Struct

from para_bot.document.phrase import Phrase
from para_bot.results import Totals

Status = Literal["done", "pending", "todo", "stale"]
# How a source block stands to the translation, other than one to one: a person deleted it or joined
# it to the one before; the pairing is a guess; or there was no safe place to put it.
Pairing = Literal["", "deleted", "joined", "unsure", "missing"]


class UnitRecord(Struct, frozen=True, omit_defaults=True):
    key: str  # digest of the source's tagged text
    text: str = ""  # its translation with the same tags, where there is one to reuse
    status: Status = "done"
    score: int = 100
    judged: bool = False  # a calibrated judge read it
    terms: tuple[str, ...] = ()  # the glossary's terms that applied
    base: Phrase | None = None  # the older source that the page's text still translates
    stamp: str = ""  # the model and prompts that left it pending
    tries: int = 0
    missed: tuple[str, ...] = ()  # those of `terms` that cost it points
    in_doubt: bool = False
    awaits_judge: bool = False  # a run ended before its judge read the text
    corrected: str = ""  # what the model wrote for this source, before a person made `text` of it
    risk: int = 0  # of an error of meaning in what the model wrote, in percent
    revised: bool = False  # it is a person's text in which the model has rewritten sentences
    # A person's answers. Each holds until the text or its source changes.
    accepted: bool = False  # it is taken as right: its findings are erased, and it gets no new ones
    reviewed: bool = False  # a person approved a pull request with this text; such a unit is `accepted` too
    keeps_reviewed: bool = False  # it is not `reviewed`, but has sentences of a text that was
    unsure: tuple[str, ...] = ()  # of a text in doubt: its words that the model was unsure of
    judged_alone: bool = False  # `risk` is from a later reading, and so lacks the model's confidence
    recipe: str = ""  # the model, style and prompt that made it, or the oldest part of it; see `Recipe`
    outlasted: str = ""  # a later recipe whose translation was worse, so that this one stayed

    @property
    def has_reviewed_text(self) -> bool:
        return self.reviewed or self.keeps_reviewed


class BlockRecord(Struct, frozen=True, omit_defaults=True):
    source: str = ""  # empty for a block that a person added
    seen: tuple[str, ...] = ()  # fingerprints of its blocks in the translation
    person: bool = False
    link: Pairing = ""
    units: tuple[UnitRecord, ...] = ()
    excerpt: str = ""  # of the translation, to know it after an edit, where `units` lacks the text
    place: int = -1  # in the translation, if a person changed the order


class PageState(Struct, frozen=True):
    target: str  # the translated page's path
    records: tuple[BlockRecord, ...]
    merged: bool = False  # git joined two versions, so a record may be a leftover
    settings_changed: bool = False  # since it was written, so its pages may now be cut differently

    @property
    def source(self) -> str:
        """The source page as it was last translated. The records hold it, so no git history is needed."""
        return "".join(record.source for record in self.records)


class Checkpoint(Struct, frozen=True, omit_defaults=True):
    """Digests of what a page was last brought up to date with. While they match, the page is not parsed."""

    source: str
    target: str
    settings: str
    totals: Totals
    stamp: str = ""  # the model and prompts, if units are pending
    glossary: str = ""
    terms: str = ""  # those of the glossary that the page holds
    links: dict[str, str] = {}  # each relative path, after `!` if embedded, and what it became
    awaits_judge: bool = False  # a run ended before its judge read all of the page
    notice: str = ""  # what its notice to readers was made from, if it needs one
    # How many units a redo may replace, by `recipe` and `outlasted`. If absent, all of the model's, by none.
    recipes: dict[str, int] | None = None

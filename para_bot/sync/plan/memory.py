"""The translation memory: the units that one language already has, by their source text."""

from collections.abc import Iterable
from typing import NamedTuple

from para_bot.state.model import UnitRecord


class Remembered(NamedTuple):
    record: UnitRecord
    by_person: bool

    @property
    def trust(self) -> tuple[bool, bool, bool]:
        """A sort key: what a person wrote ranks highest, then what one read, then what one accepted."""
        return self.by_person, self.record.reviewed, self.record.accepted


class Memory:
    """Finds an earlier translation of a unit by its record's key, the digest of its source."""

    def __init__(self) -> None:
        self._known: dict[str, Remembered] = {}

    def learn(self, records: Iterable[UnitRecord], *, by_person: bool) -> None:
        """Remember some units. The first text for a source stays, unless a more trusted one follows."""
        for record in records:
            known, new = self._known.get(record.key), Remembered(record, by_person)
            if record.text and (not known or new.trust > known.trust):
                self._known[record.key] = new

    def learn_edits(self, records: Iterable[UnitRecord]) -> None:
        """Remember what people have just written, in place of anything older."""
        self._known |= {record.key: Remembered(record, by_person=True) for record in records if record.text}

    def find(self, key: str) -> Remembered | None:
        return self._known.get(key)

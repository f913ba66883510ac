"""The translation memory: the units that one language already has, by their source text."""

from collections.abc import Iterable
from typing import NamedTuple

from para_bot.state.model import UnitRecord
from para_bot.state.recipes import is_outdated


class Remembered(NamedTuple):
    record: UnitRecord
    by_person: bool


class Memory:
    """Finds an earlier translation of a unit by its record's key, the digest of its source."""

    def __init__(self, recipe: str = "") -> None:
        self._recipe = recipe
        self._known: dict[str, Remembered] = {}

    def learn(self, records: Iterable[UnitRecord], *, by_person: bool) -> None:
        """Remember some units. The first text for a source stays, unless a more trusted one follows."""
        for record in records:
            known, new = self._known.get(record.key), Remembered(record, by_person)
            if record.text and (not known or self._trust(new) > self._trust(known)):
                self._known[record.key] = new

    def _trust(self, known: Remembered) -> tuple[bool, ...]:
        """Return a sort key: what a person wrote, then read, then accepted; then what is not outdated."""
        record = known.record
        return known.by_person, record.reviewed, record.accepted, not is_outdated(record, self._recipe)

    def learn_edits(self, records: Iterable[UnitRecord]) -> None:
        """Remember what people have just written, in place of anything older."""
        self._known |= {record.key: Remembered(record, by_person=True) for record in records if record.text}

    def find(self, key: str) -> Remembered | None:
        return self._known.get(key)

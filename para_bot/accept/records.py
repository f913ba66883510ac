"""Marks the records of one page as an acceptance asks."""

from collections.abc import Set
from functools import cached_property

from msgspec import structs

from para_bot.accept.model import Acceptance
from para_bot.engine.parse import parse_translation
from para_bot.site.pages import PageRef
from para_bot.state.answers import accepted, has_findings, with_sure_pairing, wording, wordings
from para_bot.state.codec import read_state
from para_bot.state.model import BlockRecord, UnitRecord


class Marker:
    """Marks records, and counts the units that it settled and those that it made `reviewed`.

    `faulty` has the fingerprints of the blocks that break a rule. No record shows that of a person's text.
    """

    def __init__(self, page: PageRef, acceptance: Acceptance, faulty: Set[str]) -> None:
        self._page, self._acceptance, self._faulty = page, acceptance, faulty
        seen = acceptance.seen
        self._wordings = wordings(read_state(seen.state, page.state) if seen else None)
        self._keys = {key for key, *_ in self._wordings}
        self.accepted = self.reviewed = 0

    def marked(self, block: BlockRecord) -> BlockRecord:
        is_faulty = block.link == "unsure" or not self._faulty.isdisjoint(block.seen)
        # A block with no prose, such as a line of HTML, needs a record to hold the mark.
        units = block.units or ((UnitRecord(""),) if is_faulty and block.seen else ())
        new = tuple(self._marked_unit(block, unit, is_faulty=is_faulty) for unit in units)
        return block if new == units else with_sure_pairing(structs.replace(block, units=new))

    def _marked_unit(self, block: BlockRecord, unit: UnitRecord, *, is_faulty: bool) -> UnitRecord:
        if unit.status in ("pending", "todo") or (unit.base and self._acceptance.is_approval):
            return unit
        settles = has_findings(unit) or (is_faulty and not unit.accepted)
        is_unread = (unit.revised or not block.person) and not unit.reviewed
        reviews = is_unread and wording(block, unit) in self._acceptance.read
        if not ((settles or reviews) and self._is_meant(block, unit)):
            return unit
        self.accepted += settles
        self.reviewed += reviews
        return accepted(unit, reviewed=reviews)

    def _is_meant(self, block: BlockRecord, unit: UnitRecord) -> bool:
        """Return whether the person saw the unit, with this source and this text."""
        if self._acceptance.lines and self._shown.isdisjoint(block.seen):
            return False
        if not self._acceptance.seen or wording(block, unit) in self._wordings:
            return True
        # The state that they saw may lack a person's edit, since an edit alone gets no commit.
        has_same_source = not unit.key or unit.key in self._keys
        return block.person and has_same_source and not self._shown.isdisjoint(block.seen)

    @cached_property
    def _shown(self) -> set[str]:
        """The fingerprints of the blocks that the person saw; only of those on `lines`, if there are any."""
        page, seen, lines = self._page, self._acceptance.seen, self._acceptance.lines
        content = seen.page if seen else None
        in_file = page.decode_target(content)[1].line_in_file
        return {
            page.format.fingerprint(block)
            for block in parse_translation(page, content).blocks
            if not lines
            or any(in_file(block.line) <= last and in_file(block.last_line) >= first for first, last in lines)
        }

"""Decides which notice a page is saved with, from its state and from what people did to its last one."""

from collections.abc import Iterator
from typing import NamedTuple

from para_bot.document.encoding import Notice
from para_bot.engine.conditions import notice_digest
from para_bot.engine.scan import Scan
from para_bot.formats.markdown.notices import is_edited, moved_to, with_notice
from para_bot.results import Note
from para_bot.site.notices import style_of, worded_notice
from para_bot.site.pages import PageRef
from para_bot.state.codec import read_checkpoint
from para_bot.sync.render import PageUpdate

_LOST = (
    "A person had edited this notice, which no longer holds. Lasting words go under `languages.{}.notice`."
)
_BACK = "Its notice had been deleted. It is back, since there is something new to tell readers."


class NoticeUpdate(NamedTuple):
    notice: Notice | None
    present: Notice | None  # the one in the page
    notes: tuple[Note, ...] = ()

    @property
    def changes(self) -> bool:
        return self.notice != self.present

    def added_to(self, page: PageRef, text: str, earlier_text: str) -> str:
        """Return a page's text with the notice, at the place that a person gave it in the earlier text."""
        if not self.notice:
            return text
        style = style_of(page)
        between = moved_to(earlier_text, self.present, style) if self.present else None
        return with_notice(text, self.notice, style, between)


def update_notice(
    scan: Scan, page: PageRef, present: Notice | None, state: bytes | None, updated: PageUpdate
) -> NoticeUpdate:
    """Return a page's notice, given the `present` one and the `state` of its translation, if it has one.

    A person's edit stays while Para bot would say the same as before, and is quoted when it goes. Their
    deletion stays until the page's standing changes or the model writes in it again.
    """
    config, wanted = scan.site.config, None
    if config.notice:
        wanted = worded_notice(scan.site, scan.lang, scan.links, page, list(_kinds(updated)))
    edits = [each for each in (present, _other_branchs(scan, page)) if each and is_edited(each)]
    kept = [each for each in (*edits, present) if each and wanted and each.digest == wanted.digest]
    notice = kept[0] if kept else wanted
    lost = dict.fromkeys(each.text for each in edits if each.text and each.text != (notice and notice.text))
    notes = [Note("replaced" if notice else "removed", _LOST.format(scan.lang), 0, text) for text in lost]
    checkpoint = read_checkpoint(state)
    if notice and not (present or kept) and checkpoint and checkpoint.notice:
        if checkpoint.notice == notice_digest(config, scan.lang, updated.totals) and not updated.translated:
            notice = None
        else:
            notes.append(Note("page", _BACK))
    return NoticeUpdate(notice, present, tuple(notes))


def _kinds(updated: PageUpdate) -> Iterator[str]:
    """Yield what readers must be told. A unit that waits has an older translation, or else none."""
    totals = updated.totals
    waiting = [
        unit for record in updated.records for unit in record.units if unit.status in ("pending", "todo")
    ]
    if totals.unread:
        yield "machine" if totals.is_mostly_unread else "partly"
    if totals.stale or totals.unsure or any(unit.base for unit in waiting):
        yield "behind"
    if any(not unit.base for unit in waiting):
        yield "untranslated"


def _other_branchs(scan: Scan, page: PageRef) -> Notice | None:
    """Return the notice of the version that is merged in, if it changed since the branches parted."""
    if not (other := scan.options.other_versions.get(page.target)):
        return None
    now, before = (page.decode_target(each)[1].notice for each in (other.page, other.ancestor))
    return now if now != before else None

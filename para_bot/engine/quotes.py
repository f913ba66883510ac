"""Keeps people's words on disk from before a page loses them until a report quotes them.

If a run is killed in between, the next one reports them.
"""

from collections.abc import Sequence

from msgspec import structs

from para_bot.engine.logs import append_record
from para_bot.results import PageResult
from para_bot.site.tree import Tree
from para_bot.state.paths import REPLACED, quotes_path
from para_bot.state.side_files import decode_lines, encode_line

SOURCE_DELETED = "The source page was deleted. Its translation held a person's work."


def keep_quotes(tree: Tree, lang: str, page: PageResult) -> None:
    """Save and log the notes of `page` that quote a person's lost text."""
    if notes := tuple(note for note in page.notes if note.kind in ("replaced", "removed")):
        quoted = PageResult(page.source, page.target, "deleted", notes=notes)
        tree.append(quotes_path(lang), encode_line(quoted), flush=True)
        append_record(tree, REPLACED, {"page": page.target, "notes": notes})


def with_kept_quotes(tree: Tree, lang: str, pages: Sequence[PageResult]) -> list[PageResult]:
    """Return `pages` with each kept quote added that is neither in their notes nor still in its page."""
    if not tree.exists(quotes_path(lang)):
        return list(pages)
    by_target = {page.target: page for page in pages}
    for kept in decode_lines(tree.read(quotes_path(lang)), PageResult):
        page = by_target.get(kept.target, structs.replace(kept, notes=()))
        reported, content = {note.text for note in page.notes}, tree.read(page.target) or b""
        lost = [
            note for note in kept.notes if note.text not in reported and note.text.encode() not in content
        ]
        if lost:
            by_target[page.target] = structs.replace(page, notes=(*page.notes, *lost))
    return list(by_target.values())


def drop_kept_quotes(tree: Tree, lang: str) -> None:
    if tree.exists(quotes_path(lang)):
        tree.remove(quotes_path(lang))

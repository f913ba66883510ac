"""Finds the source pages that were renamed or deleted, from the states that they left behind."""

import posixpath
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import suppress

from para_bot.document.digest import file_digest
from para_bot.errors import PageError, passing_over_page
from para_bot.formats import file_type
from para_bot.similarity import RENAMED, overlap, shared_part, shingles
from para_bot.site.pages import PageRef, Site
from para_bot.state.codec import read_checkpoint, read_state
from para_bot.state.paths import source_of_state


def follow(
    site: Site, lang: str, orphans: list[str], fresh: list[PageRef], vacated: Container[PageRef]
) -> tuple[dict[str, PageRef], list[PageRef]]:
    """Return where each renamed source's translation is now, and the pages to delete.

    `orphans` are states without a page, and `fresh` are pages without a state.
    """
    tree = site.tree
    empty = site.empty_sections
    gone: dict[PageRef, str] = {}  # with the digest of its last source
    deletable: list[PageRef] = []
    for path in orphans:
        source = source_of_state(lang, path) or ""
        # A page that still exists was only excluded.
        data = None if site.has_source_file(source) or tree.is_link(path) else tree.read(path)
        state, checkpoint = read_state(data, path), read_checkpoint(data)
        if not state or site.is_source(state.target):
            continue
        section = next((s for s in site.sections if s.covers(source) and s not in empty), None)
        old = PageRef(source, state.target, path, section or site.sections[0], lang, site.config.folder(lang))
        gone[old] = checkpoint.source if checkpoint else ""
        if section and site.ref(lang, source, section).target == old.target:
            deletable.append(old)
    origins: dict[str, PageRef] = {}
    moved: set[PageRef] = set()
    for old, new in _candidates(site, gone, fresh):
        here, there = tree.is_file(old.target), tree.exists(new.target) and new not in vacated
        if file_type(old.target).notation != file_type(new.target).notation:
            continue
        if old not in moved and new.source not in origins and (here != there or old.target == new.target):
            # The translation may have been moved along with its source.
            origins[new.source] = old if here else old._replace(target=new.target)
            moved.add(old)
    return origins, [old for old in deletable if old not in moved]


def displaced(site: Site, known: list[PageRef], fresh: list[PageRef]) -> dict[PageRef, PageRef]:
    """Return the old name of each page that was renamed while another page took that name.

    After `b` became `c` and `a` became `b`, that is `{c: b, b: a}`: each move frees the next one's place.
    """
    changed: dict[str, PageRef] = {}
    for page in known:
        checkpoint = read_checkpoint(site.tree.read(page.state))
        if checkpoint and checkpoint.source != file_digest(_content(page)):
            changed[checkpoint.source] = page
    moves: dict[PageRef, PageRef] = {}
    free = [page for page in fresh if changed and not site.tree.exists(page.target)]
    for new in free:
        old = changed.pop(file_digest(_content(new)), None)
        # If the two are alike, the old one was copied and then edited.
        if old and _is_still_there(site, old) and overlap(source_text(new), source_text(old)) < RENAMED:
            moves[new] = old
            free.append(old)
    return moves


def _is_still_there(site: Site, page: PageRef) -> bool:
    """Return whether the translation is the one that its state describes."""
    from para_bot.sync.align.state_checks import describes

    with passing_over_page():
        state = read_state(site.tree.read(page.state), page.state)
        target = site.tree.read(page.target, page.target_limit + 1)
        if state and target:
            return describes(state, page.format.parse(page.decode_target(target)[0]), page.format)
    return False


def _content(page: PageRef) -> bytes:
    with suppress(PageError):
        return page.read_source() or b""
    return b""


def source_text(page: PageRef) -> str:
    """Return a source page's text; empty if it cannot be read."""
    with passing_over_page():
        return page.decode_source(_content(page))[0]
    return ""


def _candidates(
    site: Site, gone: dict[PageRef, str], fresh: list[PageRef]
) -> Iterator[tuple[PageRef, PageRef]]:
    """Yield old and new pages that may be the same: first those with equal bytes, then by shared text."""

    def other_name(pair: tuple[PageRef, PageRef]) -> bool:
        return posixpath.basename(pair[0].source) != posixpath.basename(pair[1].source)

    by_digest: dict[str, list[PageRef]] = {}
    for old, digest in gone.items():
        by_digest.setdefault(digest, []).append(old)
    same: list[tuple[PageRef, PageRef]] = []
    for new in fresh if gone else ():
        same += [(old, new) for old in by_digest.get(file_digest(_content(new)), [])]
    yield from sorted(same, key=other_name)
    known = {page for pair in same for page in pair}
    holders: dict[int, list[PageRef]] = {}
    sizes: dict[PageRef, int] = {}
    for old in gone.keys() - known:
        state = read_state(site.tree.read(old.state), old.state)
        runs = shingles(state.source if state else "")
        sizes[old] = len(runs)
        for run in runs:
            holders.setdefault(run, []).append(old)
    alike = []
    for new in fresh:
        if not holders or new in known:
            continue
        runs = shingles(source_text(new))
        shared_runs = Counter(old for run in runs for old in holders.get(run, ()))
        for old, shared in shared_runs.items():
            if (share := shared_part(shared, sizes[old], len(runs))) >= RENAMED:
                alike.append((-share, old.source, new.source, old, new))
    yield from ((old, new) for *_, old, new in sorted(alike))

"""The last check before a page is written: outside its prose, it must say what its source says.

The plan only tells where people have been at work. The values come from the files' own bytes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from para_bot.document.encoding import decode
from para_bot.document.page import LEADS, Block
from para_bot.engine.plan import PlannedPage
from para_bot.errors import PageError
from para_bot.formats import file_type, is_strings
from para_bot.formats.guard import keys, notebook
from para_bot.formats.guard.values import Contents, Path, names_of, read_contents, spelt, with_top_key
from para_bot.formats.keyed.front import find_front
from para_bot.formats.keyed.nodes import ID_KEYS, Key, outside_lists
from para_bot.formats.strings.format import Strings, is_chosen
from para_bot.formats.strings.keyed_forms import as_plural, kin
from para_bot.formats.strings.language_keys import is_language_setting, top_key
from para_bot.formats.strings.settings import is_metadata
from para_bot.site.pages import PageRef
from para_bot.sync.align.model import Omitted, Row


def check_before_writing(planned: PlannedPage, content: bytes, other_branch: bytes | None) -> None:
    """Raise `PageError` if `content` has a setting that neither the source nor a person gave it."""
    page = planned.work.page
    source, new = _text(planned.source), _text(content)
    earlier = [text for each in (planned.target, other_branch) if (text := _text(each or b"")).strip()]
    peoples = list(_peoples_blocks([block.row for block in planned.plan.blocks]))
    if file_type(page.source).kind != "notebook":
        fault = _fault_in_keys(planned, source, new, earlier, [each for each in peoples if each.is_keyed])
    else:
        fault = source and notebook.first_difference(source, new, earlier if peoples else ())
    if fault:
        raise PageError(
            f"{page.target} was not written, since {fault}."
            " Make the source's change in it by hand, or exclude the page, and report this"
        )


def _text(data: bytes) -> str:
    return decode(data, len(data))[0]


def _peoples_blocks(rows: Sequence[Row]) -> Iterator[Block]:
    """Yield the blocks that people wrote, restyled, moved or left out."""
    for row in rows:
        is_restyled = row.old and row.target and row.old.frame != row.target[0].frame
        if row.by_person or is_restyled or isinstance(row, Omitted):
            yield from filter(None, (row.new, *row.target))
    for above, below in pairwise(row.new for row in rows if row.new):
        if above.line > below.line:
            yield from (above, below)


def _fault_in_keys(
    planned: PlannedPage, source: str, new: str, earlier: list[str], peoples: list[Block]
) -> str:
    page, pin = planned.work.page, planned.plan.policy.pin
    if _keyed_part(page, source) == _keyed_part(page, new):
        return ""
    wanted, written, *before = (_contents(page, text) for text in (source, new, *earlier))
    if not (wanted and written):
        was_invalid = peoples and not all((wanted, *before))
        return "" if was_invalid else "its keys could not be read back"
    names = {tuple(map(str, names_of(path))) for path in wanted.values}
    if isinstance(fmt := page.format, Strings) and fmt.codes.names_source(top := top_key(names)):
        wanted, written = with_top_key(wanted, top), with_top_key(written, top)
        before = [each and with_top_key(each, top) for each in before]
    own_names = {tuple(map(str, names_of(path))) for path in written.values}
    names |= {other for name in names if name for other in as_plural(name) if other in own_names}
    leeway = keys.Leeway(
        lambda path: _is_prose(page, path),
        {(_bare(key), _bare(link.written)) for key, link in planned.links.items()},
        {_path_of(page, block) for block in peoples},
        pin.newest if pin else "",
        lambda path: is_strings(page.source) and _is_per_language(tuple(map(str, names_of(path))), names),
    )
    return keys.first_difference(wanted, written, list(filter(None, before)), leeway)


def _keyed_part(page: PageRef, text: str) -> tuple[str, str]:
    """Return the text of a file's keys, with its notation."""
    if notation := file_type(page.source).notation:
        return text, notation
    front = find_front(text)
    return (front.text, front.notation) if front else ("", "yaml")


def _contents(page: PageRef, text: str) -> Contents | None:
    contents = read_contents(*_keyed_part(page, text))
    has_no_keys = contents and not all(path and isinstance(path[0], str) for path in contents.values)
    return (
        Contents({}, []) if has_no_keys and not is_strings(page.source) else contents
    )  # text between two rules


def _is_prose(page: PageRef, path: Path) -> bool:
    syntax, key = page.syntax, spelt(names_of(path))
    if is_strings(page.source):
        is_id = len(path) > 1 and isinstance(path[-2], int) and path[-1] in ID_KEYS
        return not is_id and is_chosen(key, syntax.keys)
    return syntax.translates_key(key) or key.lower() in syntax.spec.title_keys


def _is_per_language(key: Key, source: set[Key]) -> bool:
    """Return whether a key of a file of strings is a plural's form, the language's code or ARB's metadata."""
    if not key:
        return False
    return is_language_setting(key) or is_metadata(key) or not source.isdisjoint(kin(key) + as_plural(key))


def _bare(link: str) -> str:
    """Return a link as the page spells it, without the marks that say how it is resolved."""
    return re.sub(rf"^[!{re.escape(''.join(LEADS))}]*(?:\./)?", "", link)


def _path_of(page: PageRef, block: Block) -> Path:
    """Return the key that a block stands for; of an item, its whole list. Empty if it may be any key."""
    if is_strings(page.source):
        return outside_lists(block.name)
    return (block.name,) if block.effect and "." not in block.name else ()

"""A pull request's title, which says what it holds: "French: 66 new pages, 2 updated (1 of 3)"."""

import re
from dataclasses import dataclass

from para_bot.languages import language_name
from para_bot.report.layout import count

_LABELS, _NO_PAGE = "menus and labels", "no page changes"
_HOLDS = rf"[\d,]+ \w+ pages?(?: adopted)?(?:, [\d,]+ (?:updated|removed|approved))*|{_LABELS}|{_NO_PAGE}"
_PLACE = re.compile(r" \((\d{1,6}) of (\d{1,6})\)")


@dataclass(frozen=True)
class Contents:
    """How many pages a pull request changes in each way."""

    new: int = 0
    updated: int = 0
    removed: int = 0
    adopted: int = 0
    approved: int = 0  # it records an earlier pull request's approval of them
    has_labels: bool = False


def render_title(language: str, contents: Contents, number: int, total: int) -> str:
    """The title of instalment `number` of `total`."""
    kinds = {
        "new": contents.new,
        "updated": contents.updated,
        "removed": contents.removed,
        "approved": contents.approved,
    }
    parts = [(pages, kind) for kind, pages in kinds.items() if pages]
    if parts:
        (pages, kind), *rest = parts
        holds = ", ".join([count(pages, f"{kind} page"), *(f"{n:,} {other}" for n, other in rest)])
    elif contents.adopted:
        holds = f"{count(contents.adopted, 'existing page')} adopted"
    else:
        holds = _LABELS if contents.has_labels else _NO_PAGE
    return f"{language_name(language)}: {holds}" + f" ({number} of {total})" * (total > 1)


def render_shared_title(pages: int, languages: int) -> str:
    """The title of a pull request that several languages share."""
    holds = f"{count(pages, 'page')} in {count(languages, 'language')}"
    return f"Translations: {holds if pages else _NO_PAGE}"


def instalment_in(title: str) -> tuple[int, int]:
    """The `number` and the `total` that a title names."""
    found = _PLACE.search(title)
    return (int(found[1]), int(found[2])) if found else (1, 1)


def retitled(present: str, language: str, title: str) -> str:
    """The `present` title with Para bot's part replaced. What people wrote, such as `docs: `, stays."""
    name = re.escape(language_name(language))
    own = rf"{name}: (?:{_HOLDS})(?:{_PLACE.pattern})?|Update the {name} translation"
    own += rf"|Translations: (?:[\d,]+ pages? in \d+ languages?|{_NO_PAGE})"
    return re.sub(own, lambda _: title, present, count=1)

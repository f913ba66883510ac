"""What Para bot says to a person's answer: `/accept`, `/glossary` or an approving review."""

from collections.abc import Mapping, Sequence

from para_bot.report.layout import count, join
from para_bot.report.text import clip, code_span, prose
from para_bot.results import AcceptedPage

_MOST_NAMES, _MOST_TERMS = 10, 50


def not_accepted(page: AcceptedPage) -> str:
    """Why a page, or a part of it, could not be accepted, as plain text; empty if all could."""
    units = page.totals.pending + page.totals.todo
    return page.refused or f"{count(units, 'unit')} without a translation cannot be accepted." * bool(units)


def accept_reply(pages: Sequence[AcceptedPage]) -> str:
    settled = [page for page in pages if page.accepted]
    names = ", ".join(code_span(page.target) for page in settled[:_MOST_NAMES])
    text = (
        f"Accepted {count(sum(page.accepted for page in settled), 'unit')} in {names}"
        f"{' and more' * bool(settled[_MOST_NAMES:])}. That holds until the text or its source changes."
    )
    left = [f"- {code_span(x.target)}: {prose(clip(why))}" for x in pages if (why := not_accepted(x))]
    return join(
        text if settled else "Nothing was accepted: what you saw there has no finding that can be.",
        "Edit these, or have them translated again with `/retranslate`:" if left else "",
        "\n".join(left[:_MOST_NAMES]),
        f"And {count(len(left[_MOST_NAMES:]), 'more page')}." if left[_MOST_NAMES:] else "",
    )


def approval_remark(login: str, number: int, pages: Sequence[AcceptedPage]) -> str:
    """The remark on an update that records an approval; empty if that changed nothing."""
    reviewed, accepted = sum(page.reviewed for page in pages), sum(page.accepted for page in pages)
    return (
        f"**This records that {code_span(login)} approved #{number}:** {count(reviewed, 'unit')} reviewed, "
        f"and the findings in {accepted:,} settled. A commit there could have dismissed the approval."
    ) * bool(reviewed or accepted)


def glossary_reply(
    terms: Mapping[str, str], pages: Mapping[str, int], path: str, other_forms: Sequence[str]
) -> str:
    """The reply to `/glossary`. `pages` says how many source pages have each term.

    `other_forms` are words of the sources that look like forms of the terms, and are not settled.
    """
    forms = ", ".join(map(code_span, other_forms[:_MOST_TERMS]))
    lines = []
    for term, translation in list(terms.items())[:_MOST_TERMS]:
        where = f"in {count(pages[term], 'page')}" if pages[term] else "**in no source page so far**"
        lines.append(f"- {code_span(term)} = {code_span(translation)}, {where}")
    return join(
        f"Recorded in {code_span(path)}, which outranks the glossary:",
        "\n".join(lines),
        f"And {count(len(terms) - len(lines), 'more term')}." * (len(terms) > len(lines)),
        "The model's sentences that say it otherwise are translated again, and the review tells how that "
        "went. People's text stays.",
        f"**A term covers only itself and its plural.** The pages also have {forms}: settle those too if "
        "they need it." * bool(forms),
    )

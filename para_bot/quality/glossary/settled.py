"""The terms that reviewers have settled for one language: a `TERM = TRANSLATION` on each line of a file.

Each language has a file of its own, so that their pull requests never change the same one.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from para_bot.errors import UsageError
from para_bot.quality.glossary.reading import MAX_TERM, clean_text
from para_bot.quality.glossary.terms import Term

_QUOTED = re.compile(
    r"""`([^`]+)`|"([^"]+)"|'((?:[^']|\b'\b)+)'|\*\*([^*]+)\*\*"""
    r"|[“„]([^“”„]+)[”“]|‘([^‘]+)’|«([^«»]+)»|「([^「」]+)」|『([^『』]+)』"
)
_EQUALS = "(?:=>|[=＝])"
SPACED_EQUALS = re.compile(f" {_EQUALS} ")


def parse_term(line: str) -> tuple[str, str]:
    """Return the two sides of `TERM = TRANSLATION`. Either may be in quotes, and so may the whole.

    What it returns is read the same from a line of the file.
    """
    line = _unquoted(clean_text(line))
    sides = [
        _unquoted(side) for side in re.split(SPACED_EQUALS if SPACED_EQUALS.search(line) else _EQUALS, line)
    ]
    if len(sides) != 2 or not all(re.search(r"\w", x) and not SPACED_EQUALS.search(f" {x} ") for x in sides):
        raise UsageError("Write a term as `TERM = TRANSLATION`, such as `cache = mémoire cache`.")
    if max(map(len, sides)) > MAX_TERM:
        raise UsageError(f"A term and its translation may each have {MAX_TERM} characters.")
    return sides[0], sides[1]


def _unquoted(text: str) -> str:
    while quoted := _QUOTED.fullmatch(text := text.strip()):
        text = quoted[quoted.lastindex or 0]
    return text


def read_settled(content: bytes | None, name: str) -> dict[str, str]:
    """Return a file's translations by term. Errors start with `name`."""
    try:
        lines = (content or b"").decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise UsageError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    terms: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        try:
            terms.update([parse_term(line)] if line.strip() else [])
        except UsageError as error:
            raise UsageError(f"{name}, line {number}: {error}") from None
    return terms


def settled_text(terms: Mapping[str, str]) -> bytes:
    return "".join(f"{term} = {terms[term]}\n" for term in sorted(terms, key=str.casefold)).encode()


def merged_settled(ours: bytes | None, ancestor: bytes | None, theirs: bytes | None) -> bytes | None:
    """Return two branches' files merged term by term; None if they disagree on one, or cannot be read."""
    try:
        own, old, other = (read_settled(content, "") for content in (ours, ancestor, theirs))
    except UsageError:
        return None
    terms = {}
    for term in own | other:
        changes = {side.get(term) for side in (own, other)} - {old.get(term)}
        if len(changes) > 1:
            return None
        if translation := changes.pop() if changes else old[term]:
            terms[term] = translation
    return settled_text(terms)


def with_settled(terms: Iterable[Term], settled: Iterable[tuple[str, str]]) -> list[Term]:
    """Return a language's terms with the settled ones, each in place of an earlier one for the same word.

    "Cache" and "cache" are the same word, but a name that is kept, such as "Go", is not the word "go".
    """
    found = {term.source: term for term in terms}
    for source, target in settled:
        alike = (x for x in found.values() if x.source.lower() == source.lower() and x.target != x.source)
        old = found.get(source) or next(alike if target != source else iter(()), Term(source))
        found.pop(old.source, None)
        forbidden = tuple(word for word in old.forbidden if word.lower() != target.lower())
        found[source] = replace(old, source=source, target=target, variants=(), forbidden=forbidden)
    return list(found.values())

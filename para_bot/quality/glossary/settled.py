"""The terms that reviewers have settled for one language: a `TERM = TRANSLATION` on each line of a file.

Each language has a file of its own, so that their pull requests never change the same one.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from para_bot.errors import UsageError
from para_bot.quality.glossary.reading import MAX_TERM, clean_text
from para_bot.quality.glossary.terms import Term

_QUOTES = re.compile(r"""`(.+)`|"(.+)"|'(.+)'|“(.+)”|«(.+)»""")


def parse_term(line: str) -> tuple[str, str]:
    """Return the two sides of `TERM = TRANSLATION`. Either may be in quotes."""
    line = clean_text(line)
    sides = [_unquoted(side.strip()) for side in re.split(" = " if " = " in line else "[=＝]", line)]
    if len(sides) != 2 or not all(re.search(r"\w", side) for side in sides):
        raise UsageError("Write a term as `TERM = TRANSLATION`, such as `cache = mémoire cache`.")
    if max(map(len, sides)) > MAX_TERM:
        raise UsageError(f"A term and its translation may each have {MAX_TERM} characters.")
    return sides[0], sides[1]


def _unquoted(text: str) -> str:
    quoted = _QUOTES.fullmatch(text)
    return quoted[quoted.lastindex or 0].strip() if quoted else text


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

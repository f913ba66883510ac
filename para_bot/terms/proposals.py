"""Proposes glossary entries from a site's texts, and writes them as a glossary file."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

import yaml
from msgspec import Struct

from para_bot.quality.glossary.reading import MAX_TERM, Glossary
from para_bot.quality.glossary.terms import Term, Terms
from para_bot.terms.concordance import MOST_PAIRS, Concordance
from para_bot.terms.extraction import LEAST_TEXTS, SiteTerm, site_terms
from para_bot.terms.renderings import Rendering, Renderings, evenly
from para_bot.terms.words import singular

_SEARCHED = 4  # terms looked up for each that is wanted, since many have no clear translation
_LEAST_SEARCHED = 200


class Proposal(Struct, frozen=True):
    """A term for the glossary. Field names are the JSON output's, so they are kept."""

    term: str
    texts: int  # of the source that have it
    keep: bool
    translations: dict[str, list[Rendering]]  # by language, the most frequent first

    @property
    def varied(self) -> dict[str, list[Rendering]]:
        """The languages that translate it in several ways."""
        return {lang: found for lang, found in self.translations.items() if len(found) > 1}


def propose(
    pages: Sequence[Sequence[str]],
    pairs: Mapping[str, Sequence[tuple[str, str]]],
    glossary: Glossary,
    source_lang: str,
    most: int,
) -> list[Proposal]:
    """The likeliest terms that the glossary lacks: `most` of them, and others with several translations.

    `pages` are the source's texts, and `pairs` each language's sentences with their translations.
    """
    known = set(map(_stems, glossary.entries))
    found: list[SiteTerm] = []
    for each in site_terms(pages, source_lang):
        if _stems(each.text) not in known and len(each.text) <= MAX_TERM:
            known.add(_stems(each.text))
            found.append(each)
    del found[max(_LEAST_SEARCHED, _SEARCHED * most) :]
    # As in a glossary, a word does not count where it is part of a longer term.
    terms = Terms(
        [*map(Term, glossary.entries), *(Term(each.text, each.text * each.is_name) for each in found)],
        source_lang,
    )
    languages = {lang: _indexed(each, terms, lang) for lang, each in pairs.items()}
    has_translations = any(pairs.values())
    proposals: list[Proposal] = []
    for each in found:
        translations = {
            lang: seen
            for lang, (index, places) in languages.items()
            if (seen := Renderings(index, each.text, places[each.text]).find(LEAST_TEXTS))
        }
        is_new = all(len(places[each.text]) < LEAST_TEXTS for _, places in languages.values())
        is_kept = all([way.text for way in seen] == [each.text] for seen in translations.values())
        proposal = Proposal(each.text, each.texts, each.is_name and is_kept, translations)
        is_wanted = translations or (is_new and (each.is_name or not has_translations))
        if is_wanted and (len(proposals) < most or proposal.varied):
            proposals.append(proposal)
    return proposals


def _indexed(
    pairs: Sequence[tuple[str, str]], terms: Terms, lang: str
) -> tuple[Concordance, defaultdict[str, list[int]]]:
    """A concordance of the pairs that were translated, and each term's places in it."""
    index, places = Concordance(lang), defaultdict(list)
    for source, text in evenly([pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]], MOST_PAIRS):
        place = index.add(source, text)
        for term in terms.find(source):
            places[term.source].append(place)
    return index, places


def _stems(term: str) -> tuple[str, ...]:
    """What a term has in any letter case and number, with or without hyphens."""
    return tuple(map(singular, term.lower().replace("-", " ").split()))


def ways(renderings: Sequence[Rendering]) -> str:
    return ", ".join(f"{each.text} ({each.sentences})" for each in renderings)


def glossary_text(proposals: Sequence[Proposal], languages: Sequence[str], kind: str) -> str:
    """The proposals as a glossary file of a kind: json, yaml, csv or tsv.

    A term's several translations go under a key that starts with `#`, which a glossary ignores.
    """
    entries = {proposal.term: _entry(proposal, languages) for proposal in proposals}
    if kind == "json":
        lines = (json.dumps({term: entry}, ensure_ascii=False)[1:-1] for term, entry in entries.items())
        return "{" + ",".join(f"\n  {line}" for line in lines) + "\n}\n"
    if kind == "yaml":
        return yaml.safe_dump(
            entries, allow_unicode=True, sort_keys=False, default_flow_style=None, width=200
        )
    out = io.StringIO()
    remarks = sorted({key for entry in entries.values() for key in entry if key.startswith("#")})
    separator = "\t" if kind == "tsv" else ","
    table = csv.DictWriter(
        out, ["term", *languages, "keep", *remarks], delimiter=separator, lineterminator="\n"
    )
    table.writeheader()
    table.writerows(
        {"term": term} | entry | {"keep": "yes" * ("keep" in entry)} for term, entry in entries.items()
    )
    return out.getvalue()


def _entry(proposal: Proposal, languages: Sequence[str]) -> dict[str, str | bool]:
    if proposal.keep:
        return {"keep": True}
    usual = {lang: found[0].text for lang, found in proposal.translations.items()}
    remarks = {f"# seen in {lang}": ways(found) for lang, found in proposal.varied.items()}
    return {**{lang: usual.get(lang, "") for lang in languages}, **remarks}

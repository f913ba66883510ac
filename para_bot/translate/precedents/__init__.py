"""What the site's translations teach about a new text: corrections, and similar texts by people."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, zip_longest

from para_bot.quality.glossary import Terms
from para_bot.tags import strip_tags
from para_bot.terms.words import source_stems
from para_bot.translate.pairs import sentence_pairs
from para_bot.translate.precedents.corrections import Correction, CorrectionReader
from para_bot.translate.precedents.index import Index, Precedent
from para_bot.translate.queries import Query
from para_bot.translate.sizing import size_of

__all__ = ["Correction", "Precedent", "Precedents"]

_LEAST_SIMILAR = 0.4
_MOST_CORRECTIONS, _MOST_SIMILAR = 6, 3
_SAMPLE = 12  # texts with a word that show how it is translated


class Precedents:
    """One language's translations. The glossary outranks them, and a correction outranks the others.

    Of two that are alike in rank, the earlier counts. `prose` makes tagged text of a precedent's source.
    """

    def __init__(
        self,
        languages: tuple[str, str],
        glossary: Terms,
        precedents: Iterable[Precedent] = (),
        prose: Callable[[str], str] = str,
    ) -> None:
        self._languages, self._glossary = languages, glossary
        known = list(dict.fromkeys(precedents))
        self._edits = Index((each for each in known if each.corrected), prose)
        self._peoples = Index((each for each in known if each.by_person), prose)
        # These only help to read corrections.
        self._bots = Index((each for each in known if not each.by_person) if self._edits else (), prose)
        self._reader = CorrectionReader(languages, cache(self._having))
        self._by_stem: dict[str, list[Correction]] = {}

    def corrections(self, query: Query) -> tuple[Correction, ...]:
        """The corrections that concern a query, those with a known term first; none under an instruction."""
        if query.instruction or not self._edits:
            return ()
        stems = source_stems(strip_tags(query.text))
        found = dict.fromkeys(each for stem in sorted(stems) for each in self._corrections_of(stem))
        ruled = self._glossary.find(query.text)
        ruled_stems = {stem for term in ruled if term.target for stem in source_stems(term.source)}
        wanted = [
            each
            for each in found
            if each.concerns(stems - ruled_stems)
            and not any(each.is_undone_by(term.target) or term.forbidden_in(each.new) for term in ruled)
            and not (
                query.earlier and each.is_undone_by(query.earlier[1])
            )  # an edit changes no more than it must
        ]
        return tuple(sorted(wanted, key=lambda each: not each.term)[:_MOST_CORRECTIONS])

    def examples(
        self, queries: Sequence[tuple[Query, Sequence[Correction]]], room: int
    ) -> tuple[Precedent, ...]:
        """The examples for some queries, each given with its corrections, within `room` bytes."""
        in_turn = filter(None, chain(*zip_longest(*(corrections for _, corrections in queries))))
        corrections = sorted(dict.fromkeys(in_turn), key=lambda each: not each.term)
        free = [query for query, _ in queries if not (query.rejected or query.instruction or query.earlier)]
        similar = [found for query in free if self._peoples for found in self._similar(query.text)]
        similar.sort(key=lambda found: -found[0])
        others = [each for _, each in similar if not any(c.is_undone_by(each.text) for c in corrections)]
        examples: list[Precedent] = []
        for example in dict.fromkeys([*(each.example for each in corrections), *others[:_MOST_SIMILAR]]):
            size = size_of(example.source + example.text)
            is_new = all(example.source != each.source for each in examples)
            if size <= room and is_new and self._may_be_shown(example):
                examples.append(example)
                room -= size
        return tuple(examples)

    def _having(self, stem: str) -> list[Precedent]:
        found = self._peoples.having(stem, _SAMPLE)
        return found + self._bots.having(stem, _SAMPLE - len(found))

    def _corrections_of(self, stem: str) -> list[Correction]:
        """The corrections for a word: one for each term, or for each old wording if the term is unknown."""
        if stem not in self._by_stem:
            self._by_stem[stem] = _standing(self._reader.about(stem, self._edits))
        return self._by_stem[stem]

    def _similar(self, text: str) -> list[tuple[float, Precedent]]:
        """The person's translation that is most like `text`, if any is, cut to its most similar sentence."""
        stems = source_stems(strip_tags(text))
        for share, precedent in self._peoples.similar(text, _LEAST_SIMILAR):
            if size_of(precedent.source) > 2 * size_of(text):
                sentences = sentence_pairs((precedent.source, precedent.text), self._languages)
                source, translation = max(sentences, key=lambda pair: len(stems & source_stems(pair[0])))
                precedent = Precedent(source.strip(), translation.strip(), True)
            if self._may_be_shown(precedent):
                return [(share, precedent)]
        return []

    def _may_be_shown(self, example: Precedent) -> bool:
        """Whether an example obeys the glossary, and hides no words that its source shows."""
        terms = self._glossary.find(example.source)
        return example.text.count("<x") <= example.source.count("<x") and all(
            term.obeyed_by(example.text) if term.target else not term.forbidden_in(example.text)
            for term in terms
        )


def _standing(corrections: list[Correction]) -> list[Correction]:
    """Of one word's corrections, those that stand.

    One falls if another replaces its new wording in turn, unless that other merely reverts it and comes later
    in the list. Of several for one term, the most frequent stands, and then the first.
    """
    votes = Counter(each.new.lower() for each in corrections)
    distinct: dict[tuple[str, str, bool], Correction] = {}
    for each in corrections:
        if not any(
            other.is_undone_by(each.new) and each.is_undone_by(other.new) for other in distinct.values()
        ):
            distinct.setdefault((each.old.lower(), each.new.lower(), bool(each.term)), each)
    left = [
        each for each in distinct.values() if not any(o.is_undone_by(each.new) for o in distinct.values())
    ]
    standing: dict[object, Correction] = {}
    for each in sorted(left, key=lambda each: -votes[each.new.lower()]):
        standing.setdefault(each.suspects if each.term else each.old.lower(), each)
    return list(standing.values())

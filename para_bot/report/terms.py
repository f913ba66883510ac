"""A run's terms: the glossary's that it used and missed, and those that the model was unsure of."""

from collections import Counter
from collections.abc import Iterable

from para_bot.quality.glossary import Terms
from para_bot.results import DoubtedTerm, LanguageResult, TermUse

DOUBTED = "Terms to settle"
_RECUR = "The model was unsure of these, and they recur."
DOUBTED_IN_REVIEW = (
    f"{_RECUR} To settle one, copy its command into a comment, with the right translation. "
    "The model's sentences that have the term are then mended. One comment can have a line for each."
)
DOUBTED_IN_TERMINAL = (
    f'{_RECUR} Settle each with `para-bot glossary --lang {{}} --set "TERM = TRANSLATION"`, '
    "and the next run mends the model's sentences that have it."
)


class TermTally:
    """Adds up, over a run, how often translations obeyed and missed each term."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._counts: Counter[tuple[str, str, bool]] = Counter()

    def count(self, pairs: Iterable[tuple[str, str]]) -> None:
        for source, translation in pairs:
            for term in self._terms.find(source):
                self._counts[term.source, term.target, term.obeyed_by(translation)] += 1

    @property
    def uses(self) -> tuple[TermUse, ...]:
        terms = sorted({key[:2] for key in self._counts})
        return tuple(TermUse(*term, self._counts[*term, True], self._counts[*term, False]) for term in terms)


def doubted_terms(result: LanguageResult) -> dict[str, list[DoubtedTerm]]:
    """Each doubted term's wordings. The terms with the most doubts come first, and then the most frequent."""
    terms: dict[str, list[DoubtedTerm]] = {}
    for row in sorted(result.doubted_terms, key=lambda row: (-row.doubted, -row.sentences, row.term)):
        terms.setdefault(row.term, []).append(row)
    return terms


def glossary_command(wordings: Iterable[DoubtedTerm], lang: str) -> str:
    """The command that settles a term, filled in with its most frequent wording, and with `lang` if given."""
    usual = max(wordings, key=lambda each: each.sentences)
    return f"/glossary {f'--lang {lang} ' * bool(lang)}{usual.term} = {usual.translation}"

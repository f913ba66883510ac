"""The default judge: a small local model says whether each of two texts follows from the other."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from para_bot.entailment.files import FOLDER_VARIABLE, VOCABULARY, WEIGHTS, model_folder
from para_bot.quality.size import size
from para_bot.results import ENTAILMENT
from para_bot.translate.pairs import TextPair

if TYPE_CHECKING:
    from para_bot.entailment.deberta import Deberta

_CUTOFF = -2.0  # log-odds; the same for every language
# Chosen on the tuning half of `benchmarks/real_errors/`, so that it finds as many errors as both directions.
_CLEAR, _USUAL_LENGTH = 3.0, 1.05
_loading = Lock()
_judges: dict[str, "Entailment"] = {}  # by where their files are


class Entailment:
    """A `Judge` for any two of the languages that the model knows. It loads in the background."""

    name = ENTAILMENT

    def __init__(self, folder: Path) -> None:
        loader = ThreadPoolExecutor(1)
        self._network: Future[Deberta] = loader.submit(_load, folder)
        loader.shutdown(wait=False)
        self._running = Lock()  # one call already uses every core

    def odds(self, pairs: Sequence[TextPair], languages: tuple[str, str]) -> Sequence[float]:
        """The weaker of two directions: one finds what a translation lacks, and the other what it adds.

        One that clearly lacks nothing, and is no longer than usual, has no room to add anything. So it is
        read in one direction only.
        """
        with self._running:
            odds = self._follows([pair[::-1] for pair in pairs])
            again = [n for n, pair in enumerate(pairs) if odds[n] < _CLEAR or _is_long(pair, languages)]
            for n, other in zip(again, self._follows([pairs[n] for n in again]), strict=True):
                odds[n] = min(odds[n], other)
        return odds

    def _follows(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each pair, the log-odds that its second text follows from its first, above the cut-off."""
        import numpy as np

        if not pairs:
            return []
        logits = self._network.result().logits(pairs)
        follows = logits[:, 0] - np.logaddexp(logits[:, 1], logits[:, 2])
        return [round(float(odds) - _CUTOFF, 2) for odds in follows]

    def source_words(self, pair: TextPair, words: Sequence[str]) -> Sequence[str]:
        from para_bot.entailment.alignment import source_words

        with self._running:
            return source_words(self._network.result(), pair, words)


def entailment_judge(env: Mapping[str, str], cache: Path) -> Entailment:
    """Return the judge, which a process loads once. It raises `UnavailableError` if it cannot be had."""
    key = env.get(FOLDER_VARIABLE) or str(cache)
    with _loading:
        if key not in _judges:
            _judges[key] = Entailment(model_folder(env, cache))
        return _judges[key]


def _is_long(pair: TextPair, languages: tuple[str, str]) -> bool:
    source, translation = map(size, pair, languages)
    return translation >= _USUAL_LENGTH * source


def _load(folder: Path) -> "Deberta":
    from para_bot.entailment.deberta import Deberta

    return Deberta(folder / WEIGHTS, folder / VOCABULARY)

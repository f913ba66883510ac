"""How unsure a model was of a sentence, beside how unsure it usually is on this site."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from para_bot.languages import common_words
from para_bot.sentences import split_sentences
from para_bot.tags import TAG
from para_bot.terms.words import RUN, WORD
from para_bot.translate.candidates import Candidate
from para_bot.translate.surprise import Surprise, of_pieces

_SAMPLE = 300  # sentences of a model that are kept; more change their mean by little
_USUAL = 1.0  # the mean surprise of a sentence by the models that the risk was fitted to
_PRIOR_SENTENCES = 20  # what that weighs against a model's own first sentences
_POWER = 3  # of a sentence's norm: its worst word counts most, and several unlikely ones count more than one
_MOST_WORDS, _LEAST_SHARE = 3, 0.6  # that are named, and of the worst one's surprise
_LEAST_NAMED = 0.7  # of a word's scaled surprise; at less, the model gave it better than even odds
_LEAST_LETTERS = 3


class SampleStore(Protocol):
    """Keeps the surprises of a model's first sentences between runs."""

    def surprises(self, model: str) -> Sequence[float]: ...

    def save_surprises(self, model: str, surprises: Sequence[float]) -> None: ...


class Unsureness(NamedTuple):
    level: float  # the sentence's surprise, on a scale that all models share
    words: tuple[str, ...]  # its least likely words, the worst first, without articles and the like


class Confidence:
    """Knows what is usual for each model that translates into one language."""

    def __init__(self, lang: str, store: SampleStore | None) -> None:
        self._lang, self._store = lang, store
        self._samples: dict[str, list[float]] = {}

    def copy(self) -> "Confidence":
        """Return one that knows the same, and learns by itself from here on."""
        other = Confidence(self._lang, self._store)
        other._samples = {model: list(sample) for model, sample in self._samples.items()}
        return other

    def learn(self, model: str, firsts: Iterable[Candidate]) -> None:
        """Take in first translations, until the model's sample is full."""
        sample = self._sample(model)
        known = len(sample)
        for candidate in firsts:
            if len(sample) >= _SAMPLE:
                break
            sentences = split_sentences(candidate.text, self._lang)
            surprises = of_pieces(candidate.surprise, candidate.text, sentences)
            sample += (round(_norm(_words(*each)), 2) for each in zip(sentences, surprises, strict=True))
        if self._store and len(sample) > known:
            self._store.save_surprises(model, sample)

    def unsureness(self, model: str, sentence: str, surprise: Surprise) -> Unsureness | None:
        """How unsure `model` was of a tagged sentence; None if its surprise is not known."""
        if not surprise:
            return None
        words, scale = list(_words(sentence, surprise)), self._scale(model)
        telling = sorted((each for each in words if self._is_telling(each[1])), reverse=True)[:_MOST_WORDS]
        least = max(_LEAST_NAMED / scale, _LEAST_SHARE * telling[0][0]) if telling else 0
        return Unsureness(scale * _norm(words), tuple(word for own, word in telling if own >= least))

    def _scale(self, model: str) -> float:
        """What to multiply the model's surprise by: 2 for one whose mean is a quarter of the usual.

        The full ratio would put the same share of any model's sentences in doubt. With none, a model that
        is surer everywhere would never be doubted.
        """
        sample = self._sample(model)
        mean = (sum(sample) + _USUAL * _PRIOR_SENTENCES) / (len(sample) + _PRIOR_SENTENCES)
        return math.sqrt(_USUAL / mean)

    def _sample(self, model: str) -> list[float]:
        if model not in self._samples:
            stored = self._store.surprises(model) if self._store else ()
            self._samples[model] = [each for each in stored if 0 <= each < 30]
        return self._samples[model]

    def _is_telling(self, word: str) -> bool:
        is_long = len(word) >= _LEAST_LETTERS or bool(RUN.match(word))
        return is_long and word.lower() not in common_words(self._lang)


def _words(sentence: str, surprise: Surprise) -> Iterator[tuple[float, str]]:
    """Yield each word with the sum of its tokens' surprise. In Han, a token counts as a word."""
    for found in WORD.finditer(TAG.sub(lambda tag: " " * len(tag[0]), sentence)):
        by_token = groupby(range(*found.span()), surprise.__getitem__)
        tokens = [(own, "".join(sentence[place] for place in places)) for own, places in by_token]
        yield from tokens if RUN.match(found[0]) else [(sum(own for own, _ in tokens), found[0])]


def _norm(words: Iterable[tuple[float, str]]) -> float:
    return math.pow(sum(own**_POWER for own, _ in words), 1 / _POWER)

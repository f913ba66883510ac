"""Finds the source word that a word of a translation stands for, even where it is the wrong word."""

from collections.abc import Sequence

import numpy as np

from para_bot.entailment.deberta import Deberta, Floats, Side
from para_bot.terms.words import WORD
from para_bot.translate.pairs import TextPair


def source_words(network: Deberta, pair: TextPair, words: Sequence[str]) -> list[str]:
    """For each word of the translation, the source's word whose state is most like its own.

    It is empty for a word that the translation lacks.
    """
    source, translation = network.sides(pair)
    choices = list(WORD.finditer(source.text))
    places = [translation.text.find(word) for word in words]
    if not choices:
        return [""] * len(words)
    states = np.array([_direction(source, *choice.span()) for choice in choices])
    return [
        choices[np.argmax(states @ _direction(translation, at, at + len(word)))][0] if at >= 0 else ""
        for word, at in zip(words, places, strict=True)
    ]


def _direction(side: Side, start: int, end: int) -> Floats:
    """The state of a span's characters, at length 1, without half of what all of its text shares."""
    state = side.states[start:end].mean(0) - side.states.mean(0) / 2
    direction: Floats = state / np.linalg.norm(state)
    return direction

"""A source beside its translation, sentence by sentence, as a judge reads them."""

import re
from collections.abc import Mapping

from para_bot.languages import length_ratio
from para_bot.sentences import split_sentences
from para_bot.tags import TAG, strip_tags

TextPair = tuple[str, str]  # a source and its translation
_CODE_CHARS = 40
_MOST_STRETCH = 2.0  # of a sentence's length, against the usual, before it is taken for another's partner


def sentence_pairs(pair: TextPair, languages: tuple[str, str]) -> list[TextPair]:
    """A pair of tagged texts sentence by sentence, or whole if the sentences do not line up.

    A small judge overlooks one wrong word among several sentences.
    """
    sources, translations = map(split_sentences, pair, languages)
    if len(sources) != len(translations):
        return [pair]
    pairs = list(zip(sources, translations, strict=True))
    usual = length_ratio(*languages)
    for source, translation in pairs:
        stretch = (len(strip_tags(translation)) + 5) / (len(strip_tags(source)) * usual + 5)
        if _hidden(source) != _hidden(translation) or not 1 / _MOST_STRETCH < stretch < _MOST_STRETCH:
            return [pair]
    return pairs


def _hidden(text: str) -> set[str]:
    return {tag for tag in TAG.findall(text) if tag[1] == "x"}


def readable(text: str, code: Mapping[str, str]) -> str:
    """Tagged text as the judge reads it: with its inline code, and without links and emphasis.

    `code` has the Markdown of tags by name. Placeholders in its stead make the judge doubt good text.
    """

    def shown(tag: re.Match[str]) -> str:
        if tag[0][1] != "x":
            return ""
        name = tag[0][1:-2]
        written = code.get(name, name).strip("` ")
        return f"`{written[:_CODE_CHARS]}`"

    return " ".join(TAG.sub(shown, text).split())

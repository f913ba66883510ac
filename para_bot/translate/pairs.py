"""A source beside its translation, sentence by sentence, as a judge reads them."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, product

from para_bot.languages import length_ratio
from para_bot.sentences import split_sentences
from para_bot.tags import TAG, strip_tags

TextPair = tuple[str, str]  # a source and its translation
_CODE_CHARS = 40
_LONGEST = 1000  # characters of both texts; the entailment model reads 512 tokens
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


def short_pairs(pair: TextPair, languages: tuple[str, str]) -> Iterator[TextPair]:
    """Yield `sentence_pairs`, with one that is too long for a judge cut into halves.

    The cut is where both texts end a sentence after the same share of their length, such as 48% and 47%.
    """
    for long in sentence_pairs(pair, languages):
        ends: list[list[int]] = [[], []]
        if sum(map(len, long)) > _LONGEST:
            ends = [list(accumulate(map(len, x)))[:-1] for x in map(split_sentences, long, languages)]
        source, translation = long
        shares = {(a, b): (a / len(source), b / len(translation)) for a, b in product(*ends)}
        if not shares:
            yield long
            continue
        a, b = min(shares, key=lambda x: 10 * abs(shares[x][0] - shares[x][1]) + abs(shares[x][0] - 0.5))
        yield from short_pairs((source[:a], translation[:b]), languages)
        yield from short_pairs((source[a:], translation[b:]), languages)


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

"""Tells from the text of some pages which language they are in."""

from collections import Counter
from collections.abc import Callable, Sequence

from para_bot.errors import passing_over_page
from para_bot.languages import base_language, common_words, has_profile, normal_code, profile, variant
from para_bot.quality.rules.language import han_form
from para_bot.site.unlisted import words_in

Reader = Callable[[str, int], bytes | None]

_MOST_PAGES, _HEAD_BYTES = 20, 4000
_COMMON_SHARE = 0.1  # of a page's words: with that many of its common ones, the language needs no detector
_LEAD, _TIE = 25, 10  # in the detector's log-likelihood
_NO_LANGUAGE = ("zxx", "la")  # the second is "Lorem ipsum"


def sample(pages: Sequence[str], read: Reader) -> list[list[str]]:
    """Return the first words of some of the pages, which are evenly spread."""
    texts = []
    for page in pages[:: len(pages) // _MOST_PAGES + 1]:
        with passing_over_page():
            texts.append(words_in((read(page, _HEAD_BYTES) or b"").decode(errors="ignore")))
    return list(filter(None, texts))


def other_languages(texts: list[list[str]], assumed: str) -> list[str]:
    """Return the language of the texts if most are clearly not in `assumed`; several if it may be either."""
    foreign = [words for words in texts if _is_foreign(words, assumed)]
    if 2 * len(foreign) <= len(texts):
        return []
    ranking = _ranking([word for words in foreign for word in words])
    near = [(code, score) for code, score in ranking if ranking[0][1] - score < _LEAD]
    near = [(code, score) for code, score in near if has_profile(code)] or near  # Mandarin, and not Wu
    return [with_script(code, foreign) for code, score in near if near[0][1] - score < _TIE]


def _is_foreign(words: list[str], assumed: str) -> bool:
    common = common_words(assumed)
    if sum(word in common for word in words) >= _COMMON_SHARE * len(words):
        return False
    ranking, base = _ranking(words), base_language(assumed)
    own = [score for code, score in ranking if code in (base, *profile(base).kin)]
    return bool(own) and ranking[0][0] not in _NO_LANGUAGE and ranking[0][1] - max(own) > _LEAD


def _ranking(words: list[str]) -> list[tuple[str, float]]:
    """Ask the detector, which takes most of a second to load."""
    from py3langid import rank

    # Chinese and Japanese have no spaces between their characters.
    text = "".join(word if "\u3040" <= word <= "\u9fff" else f" {word} " for word in words)
    ranking: list[tuple[str, float]] = rank(" ".join(text.split()))
    return ranking


def with_script(code: str, texts: list[list[str]]) -> str:
    """Return zh-Hant for zh, or sr-Latn for sr, if the texts have that script, and else `code`."""
    if "-" in normal_code(code):
        return code
    letters, language = "".join(word for words in texts for word in words), variant(code).language
    if language == "zh":
        forms = Counter(map(han_form, letters))
        return "zh-Hant" if forms["Hant"] > forms["Hans"] else code
    if language == "sr" and sum(map(letters.count, "čćđšž")) > sum(map(letters.count, "чћђшж")):
        return "sr-Latn"
    return code

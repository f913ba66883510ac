"""Which changes of letter case and punctuation leave a sentence's meaning as it is.

Only those that are listed here do. Any other may change it: `Mb` to `MB`, `.` to `?`, `No, changes` to
`No changes`.
"""

import re
from functools import lru_cache

_SPELLINGS = str.maketrans("‘’“”«»，、：；！？。（）", '\'\'"""",,:;!?.()')
_FINAL_STOP = re.compile(r"[.!:;,…]+(?=(?:[\s\"')]|</\w+>)*$)")
_PAUSE = re.compile(r"\s*(?:[.!:;,]+(?!\S)|[–—](?!\d)|(?<=\s)--?(?=\s))\s*")
_BEFORE_CONJUNCTION = re.compile(r", (?=(?:and|or|but|so)\b)")
_HYPHEN = re.compile(r"(?<=[^\W\d_])-(?=[^\W\d_])")
_IDLE_SPACE = re.compile(r"(?<![A-Za-z]) | (?![A-Za-z])")
_WORD = re.compile(r"(?<![\w./\\$@%=-])[^\W\d_]+(?![\w/\\=]|\.\w)")
_UNIT = re.compile(r"\d\s?$")
_LONGEST_UNIT = 3  # letters, as in `5 Mm`
# With a capital, each is another word or value.
_HOMOGRAPHS = frozenset("may march august polish turkey china true false none null".split())


@lru_cache(maxsize=1024)
def gist(sentence: str) -> str:
    """Return a text that is equal for two sentences which differ only in harmless ways.

    Those are a word's first capital, the final stop, the shape of quotation marks, which mark makes a pause,
    a hyphen for a space, and a comma before a conjunction.
    """
    text = _FINAL_STOP.sub("", " ".join(sentence.translate(_SPELLINGS).split()))
    text = _WORD.sub(_without_capital, _HYPHEN.sub(" ", text))
    text = _BEFORE_CONJUNCTION.sub(" ", _PAUSE.sub(", ", text))
    return _IDLE_SPACE.sub("", text)


def _without_capital(found: re.Match[str]) -> str:
    word, start = found[0], found.start()
    is_unit = len(word) <= _LONGEST_UNIT and _UNIT.search(found.string, max(0, start - 2), start)
    is_symbol = len(word) == 1 and word not in "Aa"
    is_ambiguous = start and (is_unit or is_symbol or word.lower() in _HOMOGRAPHS)
    return word if is_ambiguous or word[1:] != word[1:].lower() else word.lower()

"""The marks that people put beside source text which they have yet to translate."""

import re

from para_bot.similarity import tokens

_MARK = re.compile(
    r"(?i)\b(?:to[- ]?do|fixme|tbd|wip|xxx)\b|translat|tradu[a-zç]|übersetz|vertal|tłumacz|перев[ео]д"
    r"|перевест|перекла|翻[訳译譯]|[未要待][訳译譯]|번역|çevir|terjemah|ترجم"
)
_ONE_WORD = re.compile("[A-Za-z]{2}")
_LONGEST_MARK = 12  # words


def is_mark(text: str) -> bool:
    """Return whether a text reads like `TODO`, `[to be translated]` or `（未翻訳）`."""
    return bool(_MARK.search(text)) and len(tokens(text)) <= _LONGEST_MARK


def is_pasted(text: str, source: str, *, is_sentence: bool) -> bool:
    """Return whether `text` is `source`, perhaps with a mark before or after it.

    Beside a whole sentence, any word or two is a mark, as in `[EN]`. Beside a label, it may be the label's
    translation, as in `Cache (mémoire)`.
    """
    if text == source:
        return True
    text, source = " ".join(text.split()), " ".join(source.split())
    if not source or source not in text:
        return False
    before, _, after = text.partition(source)
    if _ONE_WORD.match(before[-1:] + source[0]) or _ONE_WORD.match(source[-1] + after):
        return False  # as `Option` in `Optionen`
    rest = f"{before} {after}"
    return is_mark(rest) or (is_sentence and len(tokens(rest)) <= 2)

"""For `keep_quoted`: which quotation marks pair up, and one mark for all that stands between them."""

import re
from bisect import bisect_left

from para_bot.formats.markdown.inline.marks import InlineScan, Mark

MAX_CHARS = 200
_CLOSERS = {'"': '"', "“": "”"}
# A straight mark is told by its neighbours, so that `5"` or one without a partner shifts no later pair.
_OPENS = re.compile(r'“|(?<![A-Za-z0-9])"(?=\S)')
_CLOSES = re.compile(r'”|(?<![\s(\[])"|"(?![^\s.,;:!?)])')
_PLAIN = re.compile(rf'"[^"`\[\]<>*]{{1,{MAX_CHARS}}}"|“[^“”`\[\]<>*]{{1,{MAX_CHARS}}}”')


class QuotationMatcher:
    """Pairs the quotation marks of a run. If `only` is given, just the quotations in that text are kept."""

    def __init__(self, result: InlineScan, limit: int, only: str | None) -> None:
        self._result, self._limit, self._only = result, limit, only
        self._opened: dict[str, int] = {}  # by the mark that will close it

    def take(self, at: int) -> Mark | None:
        """Note the quotation mark at an offset, and return a mark if it starts a quotation without markup.

        Such a quotation must not be scanned: `"$A" or "$B"` is no math.
        """
        text = self._result.text
        if text[at] in self._opened and _CLOSES.match(text, at):
            start = self._opened.pop(text[at])
            if 0 < at - start - 1 <= MAX_CHARS and self._is_wanted(text[start : at + 1]):
                self._result.quotations.append((start, at + 1))
        elif _OPENS.match(text, at):
            plain = _PLAIN.match(text, at, self._limit)
            if plain and _CLOSES.match(text, plain.end() - 1) and self._is_wanted(plain[0]):
                self._opened.pop(_CLOSERS[text[at]], None)
                return Mark(at, plain.end(), "free", "code")
            self._opened[_CLOSERS[text[at]]] = at
        return None

    def _is_wanted(self, quote: str) -> bool:
        return self._only is None or " ".join(quote.split()) in self._only


def hide_quotations(scanned: InlineScan) -> None:
    """Make one mark of each quotation and its markup, unless that reaches out of it or ends a sentence."""
    marks = scanned.marks
    for start, end in scanned.quotations:
        first, last = (bisect_left(marks, at, key=lambda mark: mark.start) for at in (start, end))
        inside = marks[first:last]
        if (first and marks[first - 1].end > start) or any(
            mark.role == "break" or mark.end > end or (mark.partner and mark.partner not in inside)
            for mark in inside
        ):
            continue
        ordered = any(mark.role == "ordered" for mark in inside)
        marks[first:last] = [Mark(start, end, "ordered" if ordered else "free", "code")]

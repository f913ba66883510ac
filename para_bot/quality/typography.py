"""A language's quotation marks, spacing, full-width marks and elisions, from `languages.toml`.

Whatever is in doubt stays as the model wrote it, and a second pass changes nothing.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from para_bot.languages import Profile, profile
from para_bot.tags import TAG

# While the marks are set, one private-use character stands for each tag and for each literal.
_HIDDEN, _OPEN, _CLOSE, _LITERAL = "\ue000", "\ue001", "\ue002", "\ue003"
_STAND_IN = re.compile("[\ue000-\ue003]")
_SPACES = " \u00a0\u202f"
_HAN = "\u3040-\u30ff\u3400-\u9fff"  # and kana
_CASED = "0-9A-Za-zÀ-ɏͰ-ӿḀ-ỿ"
_LITERALS = (
    _STAND_IN.pattern,
    r"&#?\w+;",
    r"(?<![A-Za-z])(?:[a-z]{2,12}://|www\.)[!#-;=?-~]*[\w/]",
    r"\{[^{}<]*\}|`[^`<]*`",
    r"""(?<![\w-])[\w-]+=(?:"[^"<]*"|'[^'<]*')""",
    r"(?<![A-Za-z0-9_])[A-Za-z_][A-Za-z0-9_.]*!?\([ -'*-;=?-~]*\)",  # a call
    r"::+|\.{2,}|[!?:]=",
    r"(?<![A-Za-z0-9])[:;]-?(?:[()]|[DPp](?![A-Za-z]))(?![^\s.,!?。，])",  # a smiley
    r"Yahoo!",
)
# Marks that the source shows to be no punctuation: in a name or a message, or standing alone.
_COPIED = re.compile(
    r"\b[A-Z]\w+! [A-Z]\w+|\b\w+[!?](?=,? [a-z]|[,.])|\b\w+: [a-z]+ [a-z]+"
    r"|(?<= )[:;!?.,](?= |$)|(?<=[Dd]rive )[A-Z]:"
)
_QUOTED = re.compile(r'(?<=["“])[^"“”<]*[:;!?,][^"“”<]*(?=["”])')
_QUOTE = re.compile('["“”„«»「」]')
_OPENING_TAG = re.compile(r"<[abig]\d+>")
_FOREIGN_QUOTES = ('""', "“”", '“"', '"”', '„"', "„”")
_BRACKETS = re.compile(rf" ?[(（]([^()（）]*[{_HAN}][^()（）]*)[)）] ?")
_LATIN_END = re.compile(r"(?:^|[^ -~]) ?(?:[\w+#/-]+(?:\.\w\w+|\.\d)* ?){1,3}$", re.ASCII)
_ABBREVIATION = re.compile(r"\b(?:Inc|Ltd|Co|Corp|etc|al|Jr)$", re.ASCII)


def typeset(source: str, text: str, lang: str, terms: Iterable[str] = ()) -> str:
    """The translation `text` with its language's typography. The marks inside `terms` stay."""
    facts = profile(lang)
    if text == source or not _may_change(text, facts):
        return text
    text, covered = _cover(text, _kept(source, terms))
    for step in (_set_quotation_marks, _space_marks, _widen_marks, _elide):
        text = step(text, facts)
    return _STAND_IN.sub(lambda _: next(covered), text)


def _may_change(text: str, facts: Profile) -> bool:
    """Whether the text has anything that the language sets in its own way. Most have not."""
    if facts.wide or (facts.quotation_marks and _QUOTE.search(text)) or any(x in text for x in facts.spaced):
        return True
    return bool(facts.elisions) and _elide(marked := _OPENING_TAG.sub(_OPEN, text), facts) != marked


def _kept(source: str, terms: Iterable[str]) -> list[str]:
    """The strings whose marks must not be changed, such as the term "Go!" or a quoted "Error: no file"."""
    marked = [term for term in terms if re.search(r"[^\w '’-]", term)]
    return sorted({*marked, *_COPIED.findall(source), *_QUOTED.findall(source)}, key=len, reverse=True)


def _cover(text: str, kept: list[str]) -> tuple[str, Iterator[str]]:
    """The text with stand-ins, and what they stand for in order."""
    covered = []

    def stand_in(found: re.Match[str]) -> str:
        covered.append(written := found[0])
        if not TAG.fullmatch(written):
            return _LITERAL
        return {"x": _HIDDEN, "/": _CLOSE}.get(written[1], _OPEN)

    exact = [re.escape(each) if len(each) > 1 else rf"(?<= )[{each}](?= |$)" for each in kept]
    return re.sub("|".join([TAG.pattern, *exact, *_LITERALS]), stand_in, text), iter(covered)


def _set_quotation_marks(text: str, facts: Profile) -> str:
    if not facts.quotation_marks:
        return text
    opening, closing = facts.quotation_marks
    for start, end in reversed(_quotations(text, opening.strip() + closing.strip())):
        inside = text[start + 1 : end].strip(_SPACES)
        text = f"{text[:start]}{opening}{inside}{closing}{text[end + 1 :]}"
    return text


def _quotations(text: str, own: str) -> list[tuple[int, int]]:
    """Where each quotation's two marks are; none unless all the marks pair up, side by side."""
    places: list[int] = []
    for mark in _QUOTE.finditer(text):
        is_inch = mark[0] in '"”' and len(places) % 2 == 0 and text[: mark.start()][-1:].isdigit()
        if not is_inch:
            places.append(mark.start())
    pairs = list(zip(places[::2], places[1::2], strict=False))
    sure = len(places) % 2 == 0 and all(_is_quotation(text, start, end, own) for start, end in pairs)
    return pairs if sure else []


def _is_quotation(text: str, start: int, end: int, own: str) -> bool:
    marks, inside = text[start] + text[end], text[start + 1 : end]
    if not inside.strip(_SPACES + _OPEN + _CLOSE) or inside[0] == _CLOSE or inside[-1] == _OPEN:
        return False  # a space or a mark there would undo the emphasis
    touches = re.search(f"[{_CASED}]", text[:start][-1:] + text[end + 1 : end + 2])
    loose = inside[0].isspace() or inside[-1].isspace()
    return marks == own or (marks in _FOREIGN_QUOTES and not touches and not loose)


def _space_marks(text: str, facts: Profile) -> str:
    """Put the language's space before a mark that ends a clause. A no-break space that is there stays."""

    def space(found: re.Match[str]) -> str:
        return facts.spaced[found[1][0]] + found[1] if found[1][0] in facts.spaced else found[0]

    after_word = rf"(?<=[\w)\]»”%+#…{_HIDDEN}{_CLOSE}{_LITERAL}])"
    ends_clause = rf"(?={_CLOSE}*(?:\s|$))"
    marks = rf"[:;]{ends_clause}|[!?]+(?={_CLOSE}*(?:[\s)»”]|$))"
    return re.sub(f"{after_word} ?({marks})", space, text) if facts.spaced else text


def _widen_marks(text: str, facts: Profile) -> str:
    """Give Chinese and Japanese clauses their full-width marks, which need no space beside them."""
    if not facts.wide or not re.search(f"[{_HAN}]", text):
        return text

    def widen(found: re.Match[str]) -> str:
        before, after = text[: found.start()].rstrip(_CLOSE), text[found.end() :].lstrip(_OPEN + _CLOSE)
        if not _ends_own_clause(before, found[0], after):
            return found[0]
        return "".join(facts.wide.get(mark, mark) for mark in found[1])

    text = _BRACKETS.sub(lambda found: f"（{found[1].strip()}）", text)
    return re.sub(r" ?([!?]+|[,.:;]) ?", widen, text)


def _ends_own_clause(before: str, mark: str, after: str) -> bool:
    """Whether a mark belongs to the Chinese or Japanese text, as the comma in "你好, 世界" does.

    The dot in "文件.txt" does not.
    """
    leads_on = bool(re.match(f"[{_HAN}「“（]", after))
    ends = not after.strip("」”）")
    if re.match(f"[{_HAN}」”）]", before[-1:]):
        return "." not in mark or mark[-1] == " " or leads_on or ends  # not in 文件.txt
    if before[-1:] in (_HIDDEN, _LITERAL, ")"):
        return leads_on or ends
    if "." in mark and (not ends or _ABBREVIATION.search(before)):
        return False
    # After Latin text: a name may end the sentence, but an English phrase keeps its own mark.
    return before[-1:].isalnum() and (leads_on or (not after and bool(_LATIN_END.search(before[-60:]))))


def _elide(text: str, facts: Profile) -> str:
    """Put an apostrophe for a word's last letter where the next word demands it: "que il" to "qu'il"."""
    apostrophe = "’" if "’" in text else "'"
    patterns = _elisions(tuple(facts.elisions.items()))
    if patterns and patterns[0].search(text):
        for pattern in patterns[1:]:
            text = pattern.sub(lambda found: found[0][:-2] + apostrophe, text)
    return text


@cache
def _elisions(table: tuple[tuple[str, str], ...]) -> list[re.Pattern[str]]:
    """A pattern for any word that must lose its last letter, and then one for each row of the table."""
    rows = [rf"(?:{words}) (?={_OPEN}*(?:{following}))" for words, following in table]
    return [re.compile(rf"(?<![^\s(«“{_OPEN}])(?:{each})") for each in ("|".join(rows), *rows) if rows]

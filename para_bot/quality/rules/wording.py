"""Rules on the words: text left in the source language, and the glossary's terms."""

import re
from collections.abc import Iterable, Iterator

from para_bot.languages import base_language, common_words, is_dense, profile
from para_bot.quality.glossary import Term
from para_bot.quality.rules.pair import Fault, Faults, Pair
from para_bot.results import Severity
from para_bot.tags import strip_tags

# A word that stands alone, not as part of a file name, an option or an identifier.
_WORD = re.compile(r"(?<![\w./@#$=-])[^\W\d_]+(?:['’-][^\W\d_]+)*(?![\w=]|[./@]\w)")
_HAN_AND_KANA = re.compile("[\u3000-\u9fff\uff00-\uffef]+")
_LITERAL = r"\{[^{}]*\}|`[^`]*`|<[^<>/][^<>]* [^<>]*>"
# What translators rightly leave in a translated sentence: quoted messages, titles, a gloss in brackets.
_CITED = re.compile(
    _LITERAL
    + r"|\"[^\"]*\"|»[^«»]*«|”[^“”]*”|[“„«「『《(（][^”“»」』》)）]*[”“»」』》)）]|<([ai]\d+)>.*?</\1>"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?]) ")
# How programs start a message, whatever its language: `fatal: `, `TypeError: `, `ENOENT: `, `npm ERR! `.
_MESSAGE = re.compile(
    r"(?:[\w.-]+:? )?(?:(?:(?i:error|fatal|panic)|warning"
    r"|[\w.]*(?:Error|Exception|[a-z]Warning)|E(?!X[AEP])[A-Z]{4,}|[EW])"
    r"(?: ?\[?[A-Z]*\d+\]?)?:|ERR!|\[(?i:error|warn|warning)\]) "
)
# In a heading, so is a command or a code before a colon, or anything in quotes.
_MESSAGE_HEADING = re.compile(r"(?:[a-z][\w./-]*|[A-Z][A-Z\d_]*[\d_][A-Z\d_]*|WARNING): |[\"“'].*[\"”']$")
_RUN = 5  # words in a row, as in the source, before they count as left behind


def untranslated(pair: Pair) -> Faults:
    # Between en and en-GB, most sentences stay as they are.
    if base_language(pair.source_lang) == base_language(pair.target_lang):
        return
    if _is_message(pair):
        if _is_same(pair.source_prose.lower(), pair.target_prose.lower()):
            yield Fault(
                "minor", "The text is not translated. It may be a program's message.", pair.target_prose
            )
        return
    terms = pair.terms.find(pair.source)
    # A retry shows the model its terms already translated, so an echo has those and nothing else.
    bare = pair.target
    for term in sorted(terms, key=lambda term: -len(term.target)):
        if term.target not in ("", term.source):
            bare = term.source.join(re.split(re.escape(term.target), bare, flags=re.IGNORECASE))
    source, target = pair.source_prose.lower(), strip_tags(bare).lower()
    if _is_same(source, pair.target_prose.lower()):
        severity = _severity_if_unchanged(pair, [term for term in terms if term.target == term.source])
    elif _is_same(source, target):
        severity = _severity_if_unchanged(pair, terms)
    else:
        if len(set(source.split()).intersection(target.split())) >= 3:
            yield from _left_behind(pair, bare)
        return
    if severity:
        yield Fault(severity, "The text is not translated.", pair.target_prose)


def _is_message(pair: Pair) -> bool:
    """Whether the source reads as a program's output, such as "fatal: not a git repository".

    Readers search for that as it is, so it may stay untranslated.
    """
    prose, messages = pair.source_prose, profile(pair.source_lang).messages
    if not pair.vocabulary:  # only a heading has one
        return bool(_MESSAGE.match(prose)) and not re.search(r"[.!?](?: [A-Z]|$)", prose.replace("ERR!", ""))
    return bool(
        _MESSAGE.match(prose)
        or _MESSAGE_HEADING.match(prose)
        or (messages and re.search(messages, prose, re.IGNORECASE))
    )


def _is_same(source: str, target: str) -> bool:
    return source.rstrip(".:!?。： ") == target.rstrip(".:!?。： ")


def _severity_if_unchanged(pair: Pair, exempt: Iterable[Term]) -> Severity | None:
    """The severity of leaving the source as it is, not counting `exempt` terms; None for mere names."""
    prose = pair.source_prose
    for term in exempt:
        prose = re.sub(re.escape(term.source), "0", prose, flags=re.IGNORECASE)
    prose = re.sub(_LITERAL, "0", prose)
    if is_dense(pair.source_lang):
        size = sum(map(len, _HAN_AND_KANA.findall(prose)))
        if size >= 8:
            return "critical"
        return "minor" if size else None
    other_script = profile(pair.source_lang).script != profile(pair.target_lang).script
    severity = _how_much_prose(prose, common_words(pair.source_lang), other_script)
    # Title Case looks like a name, unless the page has the same words in lower case.
    lowered = " ".join(word.lower() for word in _WORD.findall(prose) if word[1:].islower())
    known = ordinary_words([lowered]) & pair.vocabulary
    return "major" if len(known) > 1 and severity != "critical" else severity


def ordinary_words(texts: Iterable[str]) -> frozenset[str]:
    """The words that are written in lower case, without a plural's s."""
    words = set(_WORD.findall(" ".join(set(strip_tags(" ".join(texts)).split()))))
    return frozenset(word.removesuffix("s") for word in words if word.islower())


def _how_much_prose(prose: str, common_words: frozenset[str], other_script: bool) -> Severity | None:
    """How grave it is to leave `prose` untranslated, by how much it reads as a sentence and not a name.

    It is critical for "Open the file.", major for "The basics", and no fault for "Visual Studio Code".
    """
    words = [word for word in _WORD.finditer(prose) if not word[0].isupper()]
    common = any(word[0].lower().replace("’", "'") in common_words for word in words)
    if len(words) < 2:
        # Capitals alone may be keywords, or the part of a licence that is kept in its language.
        return "minor" if not common_words.isdisjoint(prose.lower().split()) else None
    # Lower-case words that follow another word; in a list of names they follow a comma.
    running = sum(_is_lower(w[0]) and prose[max(0, w.start() - 2) : w.start()][:1].isalnum() for w in words)
    commas = prose.count(",")
    running -= 2 * (commas > 1 and len(words) <= commas + 3)  # a list's "and", and the name after it
    if prose.rstrip("\"”')").endswith((".", "!", "?")):
        sure = common or running >= (1 if len(words) > 2 and not commas else 2)
    else:
        sure = (common and len(words) > 2) or running >= (3 if len(words) > 5 else 4)
    if sure:
        return "critical"
    if common or running > 1 or (running == 1 and other_script and prose[0].isupper()):
        return "major"
    return "minor" if running == 1 else None


def _is_lower(word: str) -> bool:
    return word == word.lower()  # unlike `islower`, true in scripts that have no capitals


def _left_behind(pair: Pair, target: str) -> Faults:
    """A fault for each run of the source's words in the translation: "Cliquez to open the file again"."""
    common = common_words(pair.source_lang)
    if common and common.isdisjoint(pair.target_prose.lower().split()):
        return
    source = _WORD.findall(pair.source_prose)
    uncited = strip_tags(_CITED.sub(" ¦ ", target))
    sentences = [" ".join(_WORD.findall(text)) for text in _SENTENCE_BREAK.split(pair.source_prose)]
    for run in _shared_runs(source, _WORD.findall(_HAN_AND_KANA.sub(" ", uncited))):
        if sum(map(_is_lower, run)) >= 4 and (not common or any(word.lower() in common for word in run)):
            text = " ".join(run)
            holds_a_sentence = any(each.count(" ") >= _RUN - 1 and each in text for each in sentences)
            sure = len(run) > len(source) / 2 or holds_a_sentence
            yield Fault("critical" if sure else "major", "Part of the text is not translated.", text)


def _shared_runs(source: list[str], target: list[str]) -> Iterator[list[str]]:
    known = {tuple(source[n : n + _RUN]) for n in range(len(source) - _RUN + 1)}
    start = None
    for n in range(len(target) + 1):
        if tuple(target[n : n + _RUN]) in known:
            start = n if start is None else start
        elif start is not None:
            yield target[start : n + _RUN - 1]
            start = None


def glossary(pair: Pair) -> Faults:
    for term in pair.terms.find(pair.source):
        if wrong := term.forbidden_in(pair.target):
            right = f' Use "{term.target}".' if term.target else ""
            yield Fault("major", f'"{term.source}" must not be translated as "{wrong}".{right}', term.source)
        elif term.used_in(pair.target):
            continue
        elif term.target == term.source:
            yield Fault("major", f'"{term.source}" must stay as it is.', term.source)
        else:
            yield Fault("major", f'"{term.source}" must be translated as "{term.target}".', term.source)

"""Rules on how much text came back: none, part of it, too much, or the same again."""

import re

from para_bot.languages import common_words, is_dense, profile
from para_bot.quality.rules.pair import Fault, Faults, Pair
from para_bot.results import Severity

_WORD = re.compile(r"[^\W_]+")
_CLOSERS = "\"'”“’»«)]」』） *"
_STOPS = tuple(".!?。！？．…؟۔।॥։።။។")
_OTHER_ENDS = tuple(":;：；")
_SENTENCE_END = re.compile(r"\w\w[.!?] (?=[^a-z])|[。！？](?=.)")
_WORD_LOOP = re.compile(r"(?<!\S)((?:[^\W\d]\S{0,30} ){1,6}?)\1{3}")
_CHARACTER_LOOP = re.compile(r"([^\W\d].{0,9}?)\1{4}")
_SIGN_LOOP = re.compile(r"(.)\1\1{13}")  # twice as fast as with one repeat
_JUDGED_SIZE = 40  # a shorter source may rightly shrink to anything


def empty(pair: Pair) -> Faults:
    if _WORD.search(pair.target_prose):
        return
    # "The <x1/>" is only "<x1/>" in a language that has no articles.
    words = set(_WORD.findall(pair.source_prose.lower()))
    needed = len(words) > 1 or words - common_words(pair.source_lang)
    if needed or (pair.source.strip() and not pair.target.strip()):
        yield Fault("critical", "The translation has no text.")


def cut_off(pair: Pair) -> Faults:
    tail = pair.target_prose[-30:]
    if not pair.complete:
        yield Fault("critical", "The model was stopped before the end of the translation.", tail)
    elif pair.proportion < 0.8 and pair.source_size >= _JUDGED_SIZE and _is_unfinished(pair):
        severity: Severity = "critical" if pair.proportion < _surely_cut_below(pair) else "major"
        yield Fault(severity, "The translation stops in the middle of a sentence.", tail)


def _surely_cut_below(pair: Pair) -> float:
    """The share of the usual length under which an unfinished translation has surely been cut off."""
    if pair.source_size >= 70:
        return 0.68
    # A short list item is often terse and has no full stop, above all in Chinese and Japanese.
    return 0.45 if is_dense(pair.target_lang) else 0.6


def _is_unfinished(pair: Pair) -> bool:
    """Whether the source ends with a stop or a colon and the translation does not, as "Ouvrez le"."""
    return (
        profile(pair.target_lang).full_stop
        # A translation that reaches the source's last tag has only dropped the full stop.
        and not (pair.target.endswith(">") and pair.source[:-1].endswith(pair.target[-4:]))
        and pair.source_prose.rstrip(_CLOSERS).endswith(_STOPS + _OTHER_ENDS)
        and not pair.target_prose.rstrip(_CLOSERS).endswith(_STOPS + _OTHER_ENDS)
    )


def repetition(pair: Pair) -> Faults:
    loop = _loop(pair.target_prose, pair.target_lang)
    suspect = pair.proportion > 1.4 or (
        pair.proportion > 1 and pair.target_prose.count(pair.target_prose[:12]) > 1
    )
    if loop and not _loop(pair.source_prose, pair.source_lang):
        yield Fault("critical", "The translation repeats the same words over and over.", loop)
    elif suspect and _repeated(pair.target_prose) > _repeated(pair.source_prose) + 0.25:
        yield Fault("critical", "The translation says the same thing more than once.")


def _loop(prose: str, lang: str) -> str:
    """The words or characters that the text repeats over and over; empty if it does not."""
    if is_dense(lang):
        found = _CHARACTER_LOOP.search(prose)
    else:
        words = prose.split()
        found = _WORD_LOOP.search(prose + " ") if len(words) - len(set(words)) > 2 else None
    found = found or _SIGN_LOOP.search(prose)
    return found[0].strip() if found else ""


def _repeated(prose: str) -> float:
    """The share of the text that occurred earlier in it: nearly half, for a long sentence said twice."""
    pieces = [prose[start : start + 12] for start in range(len(prose) - 11)]
    return 1 - len(set(pieces)) / len(pieces) if pieces else 0


def length(pair: Pair) -> Faults:
    source, target, share = pair.source_size, pair.target_size, pair.proportion
    if target > 1.7 * source + 30:
        message = f"The translation is {share:.1f} times the usual length. Add nothing to the source."
        yield Fault("critical" if target > 2.4 * source + 40 else "major", message)
    elif source >= _JUDGED_SIZE and share < 0.8:
        message = f"The translation has {share:.0%} of the usual length. Leave nothing out."
        if share < 0.4:
            yield Fault("critical", message)
        elif _lacks_a_sentence(pair):
            yield Fault("critical" if share < 0.6 else "major", message)
        elif share < 0.5:
            yield Fault("major", message)


def _lacks_a_sentence(pair: Pair) -> bool:
    fewer = len(_SENTENCE_END.findall(pair.target_prose)) < len(_SENTENCE_END.findall(pair.source_prose))
    return fewer and profile(pair.target_lang).full_stop

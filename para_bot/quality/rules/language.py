"""The rule that the translation is in the target language: by its script, then by a detector."""

import re
import threading
import unicodedata
from collections import Counter
from functools import cache
from typing import Any

from para_bot.languages import base_language, language_name, profile
from para_bot.quality.rules.pair import Fault, Faults, Pair

# ISO 15924 codes, and the first word of the Unicode names of their letters.
_SCRIPTS = {
    "Latn": {"LATIN"}, "Cyrl": {"CYRILLIC"}, "Grek": {"GREEK"}, "Arab": {"ARABIC"}, "Hebr": {"HEBREW"},
    "Deva": {"DEVANAGARI"}, "Beng": {"BENGALI"}, "Taml": {"TAMIL"}, "Telu": {"TELUGU"}, "Thai": {"THAI"},
    "Khmr": {"KHMER"}, "Laoo": {"LAO"}, "Mymr": {"MYANMAR"}, "Geor": {"GEORGIAN"}, "Armn": {"ARMENIAN"},
    "Ethi": {"ETHIOPIC"}, "Gujr": {"GUJARATI"}, "Guru": {"GURMUKHI"}, "Knda": {"KANNADA"},
    "Mlym": {"MALAYALAM"}, "Sinh": {"SINHALA"}, "Hans": {"CJK"}, "Hant": {"CJK"},
    "Jpan": {"CJK", "HIRAGANA", "KATAKANA"}, "Kore": {"HANGUL", "CJK"},
}  # fmt: skip
_KNOWN = set().union(*_SCRIPTS.values())
_SHARED_SCRIPTS = ("Latn", "Cyrl", "Arab", "Deva")  # where the script does not tell the language
_WORD = re.compile(r"[^\s\d.,:;!?()\"«»“”„/]+")
_LATIN_WORD = re.compile(r"\b[a-zß-ɏ]{2,}\b")
# Leads in the detector's log-likelihood. On human translations the target never trails by this much.
_SOURCE_LEAD = 25
_OTHER_LEAD = 40
_SISTER_LEAD = 25
_MIN_LETTERS = 30
# How many accented letters a text of its length usually has, before it is wrong to have none.
_ACCENTS_DUE = 6
_STUMP = 5  # what one word that lacks its accented letter counts for
_LOADING = threading.Lock()


def language(pair: Pair) -> Faults:
    script = profile(pair.target_lang).script
    if script not in _SCRIPTS:
        return
    fault = _wrong_script(pair, script)
    if not fault and script in ("Hans", "Hant", "Jpan"):
        fault = _wrong_han(pair, script)
    if not fault and script in _SHARED_SCRIPTS:
        fault = _without_accents(pair) or _wrong_language(pair)
    if fault:
        yield fault


def _not_in(lang: str, detail: str, quote: str = "") -> Fault:
    return Fault("critical", f"The translation is not in {language_name(lang)}: {detail}.", quote)


@cache
def _script_of(character: str) -> str:
    name = unicodedata.name(character, "").partition(" ")[0]
    return name if character.isalpha() and name in _KNOWN else ""


def _wrong_script(pair: Pair, script: str) -> Fault | None:
    own, prose = _SCRIPTS[script], pair.target_prose
    used = set(map(_script_of, set(prose)))
    # Latin is in every language's names, and Greek in its symbols.
    if foreign := used - own - {"", "LATIN"}:
        letters = [c for c in prose if _script_of(c) in foreign]
        new = [c for c in letters if c not in pair.source_prose]
        if len(new) > (3 if foreign == {"GREEK"} else 0) or len(letters) > max(10, len(prose) / 2):
            return _not_in(pair.target_lang, "it has letters of another script", "".join(new or letters))
    if not used & own:
        words = _LATIN_WORD.findall(prose)
        if len(words) > 2 and not set(words) <= set(_LATIN_WORD.findall(pair.source_prose.lower())):
            return _not_in(pair.target_lang, "it has no letter of that script")
    return None


@cache
def han_form(character: str) -> str:
    """Hans or Hant for a character that only one of the two standard character sets has."""
    if _script_of(character) != "CJK":
        return ""
    if character in "着裏":  # Hong Kong writes these, though Big5 lacks them
        return ""
    simplified, traditional = (bool(character.encode(codec, "ignore")) for codec in ("gb2312", "big5"))
    if simplified == traditional:
        return ""
    return "Hans" if simplified else "Hant"


def _wrong_han(pair: Pair, script: str) -> Fault | None:
    """A fault for Chinese in place of Japanese, or for 设置 where Traditional Chinese has 設置."""
    prose = pair.target_prose
    if script == "Jpan":
        if re.search("[\u3040-\u30ff]", prose):
            return None
        han = [c for c in prose if _script_of(c) == "CJK"]
        chinese = len(han) >= 20 or sum(not c.encode("cp932", "ignore") for c in han) >= 2
        return _not_in(pair.target_lang, "it is Chinese") if chinese else None
    forms = Counter(map(han_form, set(prose)))
    other = "Hant" if script == "Hans" else "Hans"
    if forms[other] < 2:  # one may be a name, or a rare character
        return None
    quote = "".join(dict.fromkeys(c for c in prose if han_form(c) == other))
    fault = _not_in(pair.target_lang, f"it has {language_name(f'zh-{other}')} characters", quote)
    return fault if forms[other] > forms[script] else fault._replace(severity="major")


def _without_accents(pair: Pair) -> Fault | None:
    """A fault if the text has lost its accented letters, as "création" does in "cration".

    A server that drops what is not ASCII leaves a long text without accents, or such stumps of words.
    """
    facts = profile(pair.target_lang)
    if not facts.accents or any(char.isalpha() and not char.isascii() for char in set(pair.target_prose)):
        return None
    kept = set(_WORD.findall(pair.source_prose.lower()))
    words = [word for word in _WORD.findall(pair.target_prose.lower()) if word not in kept]
    stump = re.compile(facts.accented.encode("ascii", "ignore").decode() or "(?!)")
    stumps = {word for word in words if stump.search(word)}
    if facts.accents * sum(map(len, words)) + len(stumps) * _STUMP < _ACCENTS_DUE:
        return None
    return Fault("critical", "The translation has lost its accented letters.", min(stumps, default=""))


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _wrong_language(pair: Pair) -> Fault | None:
    # Names, and terms kept from the source, say nothing about the language around them.
    kept = set(_WORD.findall(pair.source_prose))
    text = " ".join(word for word in _WORD.findall(pair.target_prose) if word not in kept)
    if len(text) < _MIN_LETTERS:
        return None
    with _LOADING:
        detector = _detector()
    ranking: list[tuple[str, float]] = detector.rank(text)
    scores, (best, top) = dict(ranking), ranking[0]
    source, target = base_language(pair.source_lang), base_language(pair.target_lang)
    own = [scores[code] for code in (target, *profile(target).kin) if code in scores]
    if not own or best == "zxx":  # a language that the detector lacks, or no language at all
        return None
    if top - max(own) > (_SOURCE_LEAD if best == source else _OTHER_LEAD):
        return _not_in(pair.target_lang, f"it reads as {language_name(best)}")
    # The detector knows Serbian in one script only. For a language that it lacks, the first kin stands in.
    is_comparable = profile(pair.target_lang).script == profile(target).script
    if is_comparable and top - own[0] > _SISTER_LEAD and best in profile(target).kin:
        return _not_in(pair.target_lang, f"it reads as {language_name(best)}")._replace(severity="major")
    return None

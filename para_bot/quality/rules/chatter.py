"""The rule that a model only translates, and neither refuses nor talks to the reader."""

import re
from functools import cache, partial

from para_bot.languages import profile
from para_bot.quality.remarks import count_sentences, translates_label
from para_bot.quality.rules.pair import Fault, Faults, Pair
from para_bot.quality.size import size
from para_bot.tags import strip_tags

_EXCLAIMED = re.compile(r"^([^.!?。！？]{1,25}[!！])(.+)$|^(.+[.。])([^.!?。！？]{1,70}[!！?？])$")
_LEAD_IN = re.compile(r"[^\s,，、:：]{2,12}(?: \S{2,8})?[,，、][^.:：。]{3,30}(?:: |：)(?=\w)(.+)")
_LONG_LEAD_IN = re.compile(r"(?:[^\s.:]+ ){3,8}[^\s.:]* ?: (.+)")
_caseless = cache(partial(re.compile, flags=re.IGNORECASE))


def chatter(pair: Pair) -> Faults:
    message = "The reply talks to the reader instead of only translating."
    if talk := _refusal(pair) or _spare_sentence(pair):
        yield Fault("critical", message, talk)
    elif talk := _known_phrase(pair):
        # Without the source language's topics, the source may well say the same.
        yield Fault("critical" if profile(pair.source_lang).topics else "major", message, talk)


def _refusal(pair: Pair) -> str:
    """An apology or an "I cannot" that nothing in the source accounts for."""
    refusal, excuses = profile(pair.target_lang).refusal, profile(pair.source_lang).excuses
    found = refusal and excuses and _caseless(refusal).search(pair.target_prose.replace("’", "'"))
    if not found or _caseless(excuses).search(pair.source_prose.replace("’", "'")):
        return ""
    return pair.target_prose[found.start() :]


def _spare_sentence(pair: Pair) -> str:
    """What the model added to a whole translation: a line, "Voilà !", or a "Sure, here it is:"."""
    if "\n" in pair.target and "\n" not in pair.source:
        return strip_tags(min(pair.target.split("\n"), key=len)) or pair.target_prose
    source, target = pair.source_prose, pair.target_prose
    if pair.proportion < 1 or not re.search("[!?:！？：]", target) or re.search('[!?！？"“]', source):
        return ""
    talk, rest, share = "", "", 0.7
    if (found := _EXCLAIMED.match(target)) and not (found[1] and re.match(r"\w+,", source)):
        talk, rest = found[1] or found[4], found[2] or found[3]
    elif (found := _LEAD_IN.match(target)) and not re.search("[,:;，：—–]", source[:60]):
        talk, rest = target[: found.start(1)], found[1]
    elif (
        (found := _LONG_LEAD_IN.match(target))
        and found[1][0].isupper()
        and pair.proportion > 1.2
        and not re.search("[:;：—–]", source)
    ):
        talk, rest, share = target[: found.start(1)], found[1], 0.85
    whole = size(rest, pair.target_lang) >= share * pair.source_size
    return talk.strip() if whole and count_sentences(rest) >= count_sentences(source) else ""


def _known_phrase(pair: Pair) -> str:
    """The translation from the first phrase that models are known to add; empty if it has none."""
    said = pair.target_prose.lower().replace("’", "'")
    for phrase in filter(said.__contains__, _known_phrases(pair.target_lang, pair.source_lang)):
        if _may_say(pair.source_prose, pair.source_lang, phrase):
            continue
        start = said.find(phrase)
        # "Übersetzung:" also translates "Compilation:".
        if phrase[-1] not in ":：" or not translates_label(pair.source_prose, said, start + len(phrase)):
            return pair.target_prose[start:]
    return ""


@cache
def _known_phrases(*langs: str) -> list[str]:
    return [phrase for lang in dict.fromkeys((*langs, "en")) for phrase in profile(lang).chatter]


def _may_say(source: str, lang: str, phrase: str) -> bool:
    """Whether the source may itself say such a phrase, as a page about translating says "Translation:"."""
    lowered = source.lower().replace("’", "'")
    return phrase in lowered or any(topic in lowered for topic in profile(lang).topics)

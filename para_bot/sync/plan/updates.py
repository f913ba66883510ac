"""A person's edit of a unit whose source changed too. It counts as their update, and is only checked."""

from collections.abc import Callable

from para_bot.document.format import Comparable, Prose
from para_bot.document.phrase import Phrase, unwrap
from para_bot.results import Finding
from para_bot.sentences import split_sentences
from para_bot.similarity import changed_words, is_touch_up, without_numbers
from para_bot.sync.align.copies import is_pasted
from para_bot.sync.phrases import in_source_tags
from para_bot.sync.plan.segments import Revision, Segment, segment_of
from para_bot.tags import count_words, strip_tags

Check = Callable[[str, str], tuple[Finding, ...]]  # the rules, on a tagged source and its translation

_OWN_BUSINESS = ("tags", "markup", "glossary")  # translators drop emphasis and choose links of their own
_LONGEST_NAME = 3  # words that a person may have left in the source language on purpose
_LARGE_CHANGE = 6  # words of the source
_LEAST_ANSWER = 0.2  # of those, that an update changes in the translation
_LEAD = "A person changed this along with its source, so it stays, but"


def spares(revision: Revision, before: str, now: Phrase, lang: str) -> bool:
    """Return whether a revision keeps all that a person wrote in `now`, whose wording was `before`.

    It does if they reworded the first sentence and the source changed the second. It does not if the source
    gained a sentence and their text has grown too: they may have worked it in already.
    """
    before, kept = _bare(before), _bare(revision.kept)
    fresh = [each for each in map(_bare, split_sentences(now.text, lang)) if each not in before]
    if not (before and fresh and all(each in kept for each in fresh)):
        return False
    inserted = sum(len(segment.text) for segment in revision.segments if not segment.earlier)
    return not inserted or len(_bare(now.text)) - len(before) < inserted / 3


def of_pasted_sentences(
    old: Phrase, new: Phrase, now: Phrase, languages: tuple[str, str], prose: Prose
) -> Revision | None:
    """Return the revision that translates the new source's sentences in `now`; None if it has none."""
    known = set(map(_bare, split_sentences(old.text, languages[0])))
    sentences = (each.strip() for each in split_sentences(new.text, languages[0]))
    gained = [each for each in sentences if count_words(each) > _LONGEST_NAME and _bare(each) not in known]
    own = in_source_tags(now, new)
    parts: list[Segment | str] = []
    for sentence in split_sentences(own.text, languages[1]):
        text = sentence.rstrip()
        source = next((x for x in gained if is_pasted(_plain(text), _plain(x), is_sentence=True)), None)
        parts += [segment_of(new.part(source), prose) if source else text, sentence[len(text) :]]
    kept = "".join(part for part in parts if isinstance(part, str)).strip()
    revision = Revision(tuple(parts), {**new.tags, **own.tags}, kept=kept)
    return revision if revision.segments else None


def mismatch_of_update(old: Phrase, pair: Comparable, before: str, now: Phrase, check: Check) -> str:
    """Return why a person's update does not seem to translate the new source of `pair`; empty if it does."""
    new = pair.phrase
    for finding in check(pair.source, pair.translation):
        if finding.severity != "minor" and finding.check not in _OWN_BUSINESS:
            return f"{_LEAD} it breaks the rule `{finding.check}`. {finding.message}"
    was, wanted, written = (_addresses(phrase) for phrase in (old, new, now))
    spelt = now.unmasked()
    gained = (code.strip("` ") for code in new.code.values() if code not in old.code.values())
    if (was - wanted) & written or any(code not in spelt for code in gained):
        return f"{_LEAD} its code or links are not those of the new source."
    before, after = strip_tags(before), strip_tags(now.plain)
    asked = changed_words(strip_tags(old.plain), strip_tags(new.plain))
    is_slight = asked >= _LARGE_CHANGE and changed_words(before, after) < _LEAST_ANSWER * asked
    is_reworded = not is_touch_up(*(without_numbers(strip_tags(each.plain)) for each in (old, new)))
    is_slight |= is_reworded and is_touch_up(without_numbers(before), without_numbers(after))
    if before and asked and (is_touch_up(before, after) or is_slight):
        return f"{_LEAD} their edit is too small for the source's change."
    return ""


def _addresses(phrase: Phrase) -> set[str]:
    """Return the code and the links of a phrase."""
    return {tag.key for tag in phrase.tags.values() if tag.kind.endswith(("code", "link", "image"))}


def _plain(text: str) -> str:
    return strip_tags(unwrap(text))


def _bare(text: str) -> str:
    return "".join(_plain(text).split())

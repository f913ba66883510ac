"""Which tags and sentences of a translated phrase stand for which of its source."""

import re
from collections import Counter

from msgspec import structs

from para_bot.document.digest import digest
from para_bot.document.phrase import Phrase, has_prose, match_tags, numbered, tag_names
from para_bot.sentences import split_sentences
from para_bot.similarity import stems
from para_bot.state.model import UnitRecord
from para_bot.tags import is_balanced, strip_tags

OWN_TAGS = 1000  # tags that only the translation has are numbered from here
_NUMBER = re.compile(r"\d+")
_PADDING = 12  # characters added to both lengths, as those of short sentences vary more
_LENGTH_FACTOR = 2  # how much longer or shorter than expected a translated sentence may be


def in_source_tags(translation: Phrase, source: Phrase) -> Phrase:
    """Return the translation with each tag named as in the source, or from `OWN_TAGS` if that lacks it."""
    return translation.renamed(numbered(translation, OWN_TAGS) | match_tags(translation, source))


def record_of(source: Phrase, translation: Phrase | None) -> UnitRecord:
    """Return the record of a unit that is up to date. It has a text to reuse if the tags are the source's."""
    renamed = translation and in_source_tags(translation, source)
    reusable = renamed.plain if renamed and renamed.tags.keys() == source.tags.keys() else ""
    return UnitRecord(digest(source.plain), reusable)


def as_correction(edited: UnitRecord, recorded: UnitRecord) -> UnitRecord:
    """Return the record of a unit that a person `edited`, with the text from before all edits.

    If the bot wrote "dossier", and people made it "répertoire" and then "dépôt", `corrected` stays "dossier".
    """
    first = recorded.corrected or recorded.text
    is_correction = edited.text and edited.key == recorded.key and edited.text != first
    return structs.replace(edited, corrected=first) if is_correction else edited


def paired_sentences(
    source: Phrase, translation: Phrase, languages: tuple[str, str]
) -> list[tuple[str, str]]:
    """Return each sentence with its translation, or nothing if one pair is in doubt.

    `translation` must have the source's names for its tags.
    """
    sentences = split_sentences(source.text, languages[0])
    translated = split_sentences(translation.text, languages[1])
    if len(sentences) != len(translated) or _are_crossed(sentences, translated):
        return []
    ratio = len(strip_tags(translation.text)) / max(1, len(strip_tags(source.text)))
    numbers = set(_NUMBER.findall(strip_tags(translation.text)))
    pairs = list(zip(sentences, translated, strict=True))
    sound = all(_same_tags(a, b, translation) and _same_prose(a, b, numbers, ratio) for a, b in pairs)
    return pairs if sound else []


def _are_crossed(sentences: list[str], translated: list[str]) -> bool:
    """Return whether the translation has the sentences in another order, going by names and cognates.

    It has if "Docker" is only in the source's first sentence, and only in the translation's second.
    """
    in_source, in_translation = _unique_stems(sentences), _unique_stems(translated)
    votes: list[Counter[int]] = [Counter() for _ in sentences]
    for stem in in_source.keys() & in_translation.keys():
        votes[in_source[stem]][in_translation[stem]] += 1
    return any(each[n] < max(each.values(), default=0) for n, each in enumerate(votes))


def _unique_stems(sentences: list[str]) -> dict[str, int]:
    """Return the stems that only one sentence has, each with that sentence's index."""
    places: dict[str, list[int]] = {}
    for n, sentence in enumerate(sentences):
        for stem in stems(strip_tags(sentence)):
            places.setdefault(stem, []).append(n)
    return {stem: found[0] for stem, found in places.items() if len(found) == 1}


def _same_tags(sentence: str, translated: str, whole: Phrase) -> bool:
    """Return whether `translated` has the tags of `sentence`, less those that the `whole` text dropped.

    It has not if a translator moved a link into the next sentence.
    """
    from_source = {name for name in tag_names(translated) if int(name[1:]) < OWN_TAGS}
    return from_source == set(tag_names(sentence)) & whole.tags.keys() and is_balanced(translated)


def _same_prose(sentence: str, translated: str, numbers: set[str], ratio: float) -> bool:
    """Return whether `translated` is about as long as `sentence`, and has its numbers.

    Only those in `numbers` count, which the whole translation has in digits: "3" may have become "trois".
    """
    if has_prose(sentence) != has_prose(translated):
        return False
    a, b = strip_tags(sentence), strip_tags(translated)
    if not set(_NUMBER.findall(a)) & numbers <= set(_NUMBER.findall(b)):
        return False
    relative_length = (len(b) + _PADDING * ratio) / ((len(a) + _PADDING) * ratio or 1)
    return 1 / _LENGTH_FACTOR <= relative_length <= _LENGTH_FACTOR
